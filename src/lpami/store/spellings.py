"""Chooses the label that is shown for each stored one. Spellings that differ only in letter case are one label."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import id_numbers, with_labels
from lpami.store.batches import IS_EVENT
from lpami.store.stored_tables import StoredTable

ShownLabels = dict[tuple[str, str], str]  # by kind and stored label, where the two differ


def shown_labels(tables: Sequence[StoredTable], renames: Mapping[str, str]) -> ShownLabels:
    """A label is shown under the user's name for it, or else in its commonest spelling."""
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for table in tables:
        for kind, label in table.summary.labels:
            spellings[kind, label.upper().lower()].add(label)
    rivals = {(kind, label) for (kind, _), group in spellings.items() if len(group) > 1 for label in group}
    votes, shown = _votes(tables, rivals), ShownLabels()
    for (kind, _), group in spellings.items():
        # A tie goes to the spelling with the fewest capitals.
        ranked = sorted(group, key=lambda label: (votes[kind, label], label), reverse=True)
        name = next((renames[label] for label in ranked if label in renames), ranked[0])
        shown |= {(kind, label): name for label in group if label != name}
    return shown


def as_shown(events: pa.Table, shown: ShownLabels) -> pa.Table:
    """Under their shown labels. Photos are left alone: they were renamed before their occasions voted on a label."""
    if not shown:
        return events
    pairs = pc.binary_join_element_wise(events["kind"], events["label"], " ")
    which = pc.if_else(events["photo"].is_null(), pc.index_in(pairs, pa.array(map(" ".join, shown))), None)
    return with_labels(events, list(shown.values()), which)


def _votes(tables: Sequence[StoredTable], rivals: set[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """How many events have each spelling. The photos' spelling always wins, as their catalogue has it too."""
    ids, votes = list[pa.Table](), Counter[tuple[str, str]]()
    for table in tables:
        if held := rivals.intersection((kind, label) for kind, label in table.summary.labels):
            votes.update(dict.fromkeys(held, table.is_media << 60))
            parts = table.scan(["kind", "label", "id"], IS_EVENT & pc.field("label").isin([label for _, label in held]))
            ids += (events.set_column(2, "id", [id_numbers(events)]) for events in parts)
    if ids:
        counts = pa.concat_tables(ids).group_by(["kind", "label"]).aggregate([("id", "count_distinct")])
        votes.update({(row["kind"], row["label"]): row["id_count_distinct"] for row in counts.to_pylist()})
    return votes
