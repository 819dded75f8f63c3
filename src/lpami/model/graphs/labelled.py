"""Many labelled graphs, held in a few flat arrays."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lpami.model.arrays import Ids, run_numbers

Label = Any  # text, except where the caller's networkx graphs have other values


def number_alphabetically(labels: Iterable[Label]) -> dict[Label, int]:
    """A number for each distinct label, in the order of their text.

    >>> number_alphabetically("cab")
    {'a': 0, 'b': 1, 'c': 2}
    """
    ordered = sorted(set(labels), key=lambda label: (str(label), type(label).__name__))
    return {label: number for number, label in enumerate(ordered)}


def gspan_word(label: Label) -> str:
    """A label as gSpan's text format has it: as it is if it is one plain word, and otherwise as a JSON string.

    >>> print(gspan_word("gym"), gspan_word("city park"))
    gym "city park"
    """
    text = "" if label is None else str(label)
    is_plain = re.fullmatch(r'[^\s"#%][^\s"]*', text) and text.isprintable()
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


@dataclass(frozen=True, eq=False, kw_only=True)
class Graphs:
    """Nodes and edges are numbered across the whole set. Graph g has those from `start[g]` to `start[g + 1]`.

    An edge may be listed twice, and still counts once.
    """

    names: Sequence[Any]  # one per graph
    labels: tuple[Label, ...]  # sorted, so that label numbers compare as the labels do
    node_start: Ids
    node_label: Ids
    edge_start: Ids
    edge_source: Ids
    edge_target: Ids
    directed: bool = True
    edge_labels: tuple[Label, ...] = ()  # sorted; none if edges have no labels
    edge_label: Ids | None = None
    node_names: Sequence[Any] | None = None  # by default, a node's position in its graph
    people: Sequence[Any] | None = None  # one per graph; a person's graphs are together

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def node_graph(self) -> Ids:
        """For each node, the number of its graph."""
        return run_numbers(self.node_start)

    def node_name(self, node: int) -> Any:
        """What the caller calls a node, or else its position in its graph."""
        if self.node_names is None:
            return node - int(self.node_start[self.node_graph[node]])
        return self.node_names[node]
