"""Many small labelled, directed graphs, held in a few flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lpami.core.windows import Window

if TYPE_CHECKING:
    import networkx as nx

Ints = NDArray[np.int64]


def offsets(lengths: Ints | Sequence[int]) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def number_alphabetically(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(names)))}


@dataclass(frozen=True, eq=False)
class GraphSet:
    """One graph per window. Nodes are numbered across the whole set, in the order of their windows.

    Edges are sorted by source and then target. Only in a cumulated view do they cross windows.
    Edge `e` stands for the transitions whose gaps, in seconds, are `gaps[gap_start[e]:gap_start[e + 1]]`.
    """

    labels: tuple[str, ...]  # sorted, so that label numbers compare as the labels do
    windows: tuple[Window, ...]
    node_window: Ints
    node_label: Ints
    node_visits: Ints
    edge_source: Ints
    edge_target: Ints
    gap_start: Ints
    gaps: Ints

    def __len__(self) -> int:
        return len(self.windows)

    @cached_property
    def edge_window(self) -> Ints:
        return self.node_window[self.edge_source]

    @cached_property
    def edge_count(self) -> Ints:
        return np.diff(self.gap_start)

    @cached_property
    def edge_median_gap(self) -> NDArray[np.float64]:
        edge = np.repeat(np.arange(len(self.edge_source)), self.edge_count)
        ordered = self.gaps[np.lexsort((self.gaps, edge))]
        first, count = self.gap_start[:-1], self.edge_count
        return np.asarray((ordered[first + (count - 1) // 2] + ordered[first + count // 2]) / 2)

    def to_dict(self, window: int | None = None) -> dict[str, Any]:
        """One window's graph, or with no window the whole set as a single graph."""
        low, high = (0, len(self)) if window is None else (window, window + 1)
        nodes = slice(*np.searchsorted(self.node_window, (low, high)))
        edges = slice(*np.searchsorted(self.edge_window, (low, high)))
        ends = np.column_stack((self.edge_source[edges], self.edge_target[edges])) - nodes.start
        graph = {
            "nodes": [self.labels[label] for label in self.node_label[nodes].tolist()],
            "visits": self.node_visits[nodes].tolist(),
            "edges": ends.tolist(),
            "counts": self.edge_count[edges].tolist(),
            "median_gaps": self.edge_median_gap[edges].tolist(),
        }
        if window is not None:
            return self.windows[window].to_dict() | graph
        names = [each.to_dict() for each in self.windows]
        return graph | {"node_windows": [names[number] for number in self.node_window.tolist()]}


def to_networkx(graph: dict[str, Any]) -> "nx.DiGraph[int]":
    """Convert what `GraphSet.to_dict` gives."""
    import networkx as nx

    result: nx.DiGraph[int] = nx.DiGraph(**{key: graph[key] for key in ("person", "window") if key in graph})
    for node, (label, visits) in enumerate(zip(graph["nodes"], graph["visits"], strict=True)):
        result.add_node(node, label=label, visits=visits)
    for node, window in enumerate(graph.get("node_windows", ())):
        result.nodes[node].update(window)
    for (source, target), count, gap in zip(graph["edges"], graph["counts"], graph["median_gaps"], strict=True):
        result.add_edge(source, target, count=count, median_gap=gap)
    return result
