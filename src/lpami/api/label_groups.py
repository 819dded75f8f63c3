"""Which group each label belongs to, for colouring."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lpami.recognition.scenes.vocabulary import built_in

MOST_GROUPS = 20
_NAME = re.compile("group|categor|class|type|parent")


def label_groups(examples: Mapping[str, Sequence[Mapping[str, Any]]]) -> dict[str, str]:
    """From a column that is named as a grouping and sorts labels into a few; or else from the photos' vocabulary.

    `examples` has some events of each label.
    """
    columns = {name for events in examples.values() for event in events for name in event if _NAME.search(name)}
    for column in sorted(columns, key=lambda name: (name != "group", name)):
        values = {label: {str(e[column]) for e in events if column in e} for label, events in examples.items()}
        groups = {label: min(held) for label, held in values.items() if held}
        is_consistent = 10 * sum(len(held) > 1 for held in values.values()) <= len(groups)
        if column == "group" or (is_consistent and 1 < len({*groups.values()}) < min(len(groups), MOST_GROUPS + 1)):
            return groups
    known = {term.label: term.group for term in built_in() if term.group}
    groups = {label: known[label.lower()] for label in examples if label.lower() in known}
    return groups if 2 * len(groups) > len(examples) else {}
