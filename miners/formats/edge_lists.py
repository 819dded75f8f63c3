"""Converts rows that each give one edge of one graph."""

from collections.abc import Hashable, Iterable

import numpy as np

from lpami.model.arrays import ids, offsets
from lpami.model.errors import InputError
from lpami.model.graphs.labelled import Graphs, Label, number_alphabetically

End = tuple[Hashable, Label]  # a node, and its label


def from_edges(edges: Iterable[tuple[Hashable, Hashable, End, End]], directed: bool = True) -> Graphs:
    """Each row is a graph's name, its person or None, and two ends. An end whose node is None gives no edge."""
    graphs: dict[Hashable, tuple[dict[Hashable, tuple[int, Label]], dict[tuple[int, ...], None], set[Hashable]]] = {}
    for name, person, *ends in edges:
        if name not in graphs:
            graphs[name] = {}, {}, set()
        nodes, pairs, people = graphs[name]
        people.add(person)
        pair = []
        for node, label in ends:
            if node is not None:
                number, known = nodes.setdefault(node, (len(nodes), label))
                if known != label or label is None:
                    raise InputError(
                        f"Node {node!r} of group {name!r} needs one label, and has {known!r} and {label!r}."
                    )
                pair.append(number)
        if len(pair) == 2:
            pairs[tuple(pair if directed else sorted(pair))] = None
    owners = {name: next(iter(people)) if len(people) == 1 else None for name, (_, _, people) in graphs.items()}
    owned = None not in owners.values()
    names = sorted(graphs, key=lambda name: repr(owners[name])) if owned else list(graphs)
    labels = [label for name in names for _, label in graphs[name][0].values()]
    number_of, node_start = number_alphabetically(labels), offsets([len(graphs[name][0]) for name in names])
    sizes = [len(graphs[name][1]) for name in names]
    pairs_in_order = np.array([pair for name in names for pair in sorted(graphs[name][1])], np.int64).reshape(-1, 2)
    sources, targets = pairs_in_order.T + np.repeat(node_start[:-1], sizes)
    return Graphs(
        names=names,
        people=[owners[name] for name in names] if owned else None,
        labels=tuple(number_of),
        node_start=ids(node_start),
        node_label=ids([number_of[label] for label in labels]),
        node_names=[node for name in names for node in graphs[name][0]],
        edge_start=ids(offsets(sizes)),
        edge_source=ids(sources),
        edge_target=ids(targets),
        directed=directed,
    )
