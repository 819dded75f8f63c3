"""Converts networkx graphs. It reads their dicts with iterators that run in C, as there may be millions of edges."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, compress, count
from operator import attrgetter, itemgetter, methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from lpami.miners.formats.numbering import IdGraphs, resolve_ends, sort_labels
from lpami.model.arrays import Ids, ids, offsets
from lpami.model.errors import InputError
from lpami.model.graphs.labelled import Graphs, Label

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(
    graphs: "nx.Graph[Any] | Iterable[nx.Graph[Any]]", node_label: Hashable = "label", edge_label: Hashable = "label"
) -> Graphs:
    """One networkx graph or several, in the arrays that the miners read.

    Labels come from these attributes; an edge need not have one. A graph's attribute `person` says whose it is.

    >>> import networkx as nx
    >>> day = nx.DiGraph([(0, 1)])
    >>> nx.set_node_attributes(day, {0: "work", 1: "home"}, "place")
    >>> list(from_networkx(day, node_label="place").labels)
    ['home', 'work']
    """
    listed = _checked(graphs)
    people, names = _people(listed)
    listed = [*map(listed.__getitem__, names)]
    nodes, node_id = [*map(attrgetter("_node"), listed)], _Numbers()
    neighbours = [*_values([*map(attrgetter("_adj"), listed)])]
    node_names = [*chain.from_iterable(nodes)]
    node_start, degrees = offsets(_lengths(nodes)), _lengths(neighbours)
    sources, targets = (
        np.repeat(np.arange(len(degrees), dtype=np.int32), degrees),
        node_id(chain.from_iterable(neighbours)),
    )
    node_ids = node_id(node_names)
    resolve_ends(IdGraphs(ids(node_start), node_ids, ids(offsets(degrees)[node_start]), node_ids[sources], targets))

    directed, data = not listed or listed[0].is_directed(), _values(neighbours)
    if not directed:
        once = sources <= targets
        sources, targets, data = sources[once], targets[once], compress(data, once.tobytes())
    edge_data = [*data]
    if listed and listed[0].is_multigraph():
        repeats, edge_data = _lengths(edge_data), [*_values(edge_data)]
        sources, targets = np.repeat(sources, repeats), np.repeat(targets, repeats)
    edge_labels, edge_numbers = _labels(map(methodcaller("get", edge_label), edge_data) if any(edge_data) else ())
    labelled = edge_labels not in ((), (None,))
    try:
        labels, numbers = _labels(map(itemgetter(node_label), _values(nodes)))
    except KeyError:
        name, node = next(
            (n, v) for n, each in zip(names, nodes, strict=True) for v in each if node_label not in each[v]
        )
        raise InputError(f"Node {node!r} of graph {name} has no attribute {node_label!r} to be its label.") from None
    return Graphs(
        names=names,
        people=people,
        labels=labels,
        node_start=ids(node_start),
        node_label=numbers,
        node_names=node_names,
        edge_start=ids(np.searchsorted(sources, node_start)),
        edge_source=sources,
        edge_target=targets,
        directed=directed,
        edge_labels=edge_labels if labelled else (),
        edge_label=edge_numbers if labelled else None,
    )


class _Numbers:
    """Numbers values as they first appear."""

    def __init__(self) -> None:
        self.known: dict[Any, int] = defaultdict(count().__next__)

    def __call__(self, values: Iterable[Any]) -> Ids:
        return np.fromiter(map(self.known.__getitem__, values), np.int32)


def _checked(graphs: Any) -> "list[nx.Graph[Any]]":
    import networkx as nx

    listed = [*graphs] if isinstance(graphs, Iterable) and not isinstance(graphs, nx.Graph | str) else [graphs]
    examples = dict(zip(map(type, listed), listed, strict=True)).values()
    for graph in examples:
        if not isinstance(graph, nx.Graph):
            raise InputError(f"Give networkx graphs, or those from read_graphs(path); not a {type(graph).__name__}.")
    if len({graph.is_directed() for graph in examples}) > 1:
        raise InputError("Some of the graphs are directed and some are not. Make them all one or the other.")
    if len({graph.is_multigraph() for graph in examples}) > 1:
        return [nx.MultiDiGraph(graph) if graph.is_directed() else nx.MultiGraph(graph) for graph in listed]
    return [graph if type(graph._adj) is dict else graph.copy() for graph in listed]  # a view's lengths may be wrong


def _people(graphs: "list[nx.Graph[Any]]") -> tuple[list[Any] | None, list[int]]:
    """Whose each graph is, if all say; and the graphs' positions, in an order that keeps each person's together."""
    people = [graph.graph.get("person") for graph in graphs]
    if None in people:
        return None, [*range(len(graphs))]
    order = np.argsort(_Numbers()(people), kind="stable").tolist()
    return [*map(people.__getitem__, order)], order


def _labels(values: Iterable[Label]) -> tuple[tuple[Label, ...], Ids]:
    number = _Numbers()
    try:
        numbers = number(values)
    except TypeError as error:
        raise InputError(f"A label must be text, a number or another hashable value ({error}).") from None
    return sort_labels([*number.known], numbers)


def _values(mappings: list[dict[Any, Any]]) -> Iterator[Any]:
    return chain.from_iterable(map(dict.values, mappings))


def _lengths(mappings: list[dict[Any, Any]]) -> Ids:
    return np.fromiter(map(len, mappings), np.int32, len(mappings))
