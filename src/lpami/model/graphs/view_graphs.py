"""A view's graphs: one per window, with the visits behind each node and the gaps behind each edge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Ids, Ints, ids, offsets, run_numbers
from lpami.model.graphs.labelled import Graphs
from lpami.model.selection import Shape
from lpami.model.time.windows import Window

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, kw_only=True)
class ViewGraphs(Graphs):
    """A graph for each window. Edges are sorted by source and target, and cross windows only in a cumulated view.

    Edge `e` stands for the transitions whose gaps, in seconds, are `gaps[gap_start[e]:gap_start[e + 1]]`.
    """

    shape: Shape
    names: Sequence[Window]
    node_visits: Ints
    gap_start: Ints
    gaps: Ints
    node_column: Ids | None = None  # in an aligned view

    @cached_property
    def edge_count(self) -> Ints:
        """How many transitions each edge stands for."""
        return np.diff(self.gap_start)

    @cached_property
    def edge_median_gap(self) -> NDArray[np.float64]:
        """Each edge's median gap, in seconds."""
        ordered = self.gaps[np.lexsort((self.gaps, run_numbers(self.gap_start)))]
        first, count = self.gap_start[:-1], self.edge_count
        return np.asarray((ordered[first + (count - 1) // 2] + ordered[first + count // 2]) / 2)

    def undirected(self) -> "ViewGraphs":
        """The same graphs, in which the edges a → b and b → a are one, with the gaps of both."""
        low, high = np.repeat(np.sort((self.edge_source, self.edge_target), axis=0), self.edge_count, axis=1)
        graphs = view_graphs(
            self.shape,
            self.labels,
            self.names,
            node_window=self.node_graph,
            node_label=self.node_label,
            node_visits=self.node_visits,
            node_column=self.node_column,
            sources=low,
            targets=high,
            gaps=self.gaps,
        )
        return replace(graphs, directed=False)

    def to_dict(self, window: int | None = None) -> dict[str, Any]:
        """One window's graph, or with no window the whole set as a single graph."""
        low, high = (0, len(self)) if window is None else (window, window + 1)
        nodes = slice(self.node_start[low], self.node_start[high])
        edges = slice(self.edge_start[low], self.edge_start[high])
        ends = np.column_stack((self.edge_source[edges], self.edge_target[edges])) - nodes.start
        graph = {
            "nodes": [self.labels[label] for label in self.node_label[nodes].tolist()],
            "visits": self.node_visits[nodes].tolist(),
            "edges": ends.tolist(),
            "counts": self.edge_count[edges].tolist(),
            "median_gaps": self.edge_median_gap[edges].tolist(),
        }
        if self.node_column is not None:
            graph["columns"] = self.node_column[nodes].tolist()
        if window is not None:
            return self.names[window].to_dict() | graph
        names = [each.to_dict() for each in self.names]
        return graph | {"node_windows": [names[number] for number in self.node_graph.tolist()]}


def view_graphs(
    shape: Shape,
    labels: Sequence[str],
    windows: Sequence[Window],
    *,
    node_window: NDArray[Any],
    node_label: NDArray[Any],
    node_visits: Ints,
    node_column: Ids | None = None,
    sources: NDArray[Any],
    targets: NDArray[Any],
    gaps: Ints,
) -> ViewGraphs:
    """Builds a view's graphs from nodes in the order of their windows, and transitions in any order.

    Each transition has a source node, a target node and a gap in seconds. Those between the same nodes become one edge.
    """
    pairs = sources.astype(np.int64) << 32 | targets
    order = np.argsort(pairs, kind="stable")
    gap_start = np.flatnonzero(np.diff(pairs[order], prepend=-1, append=-2))
    edges = order[gap_start[:-1]]
    node_start = offsets(np.bincount(node_window, minlength=len(windows)))
    return ViewGraphs(
        shape=shape,
        names=tuple(windows),
        people=[window.person for window in windows],
        labels=tuple(labels),
        node_start=ids(node_start),
        node_label=ids(node_label),
        node_visits=node_visits,
        node_column=node_column,
        edge_start=ids(np.searchsorted(sources[edges], node_start)),
        edge_source=ids(sources[edges]),
        edge_target=ids(targets[edges]),
        gap_start=gap_start,
        gaps=gaps[order],
    )


def to_networkx(graph: dict[str, Any]) -> "nx.DiGraph[int]":
    """A graph that `ViewGraphs.to_dict` gave, as a networkx DiGraph."""
    import networkx as nx

    result: nx.DiGraph[int] = nx.DiGraph(**{key: graph[key] for key in ("person", "window") if key in graph})
    for node, (label, visits) in enumerate(zip(graph["nodes"], graph["visits"], strict=True)):
        result.add_node(node, label=label, visits=visits)
    for node, window in enumerate(graph.get("node_windows", ())):
        result.nodes[node].update(window)
    for node, column in enumerate(graph.get("columns", ())):
        result.nodes[node]["column"] = column
    for (source, target), count, gap in zip(graph["edges"], graph["counts"], graph["median_gaps"], strict=True):
        result.add_edge(source, target, count=count, median_gap=gap)
    return result
