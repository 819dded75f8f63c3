"""The kinds of edge in some graphs. Edges are of one kind if their labels, and those of their ends, are the same.

An *arc* is an edge as seen from one of its ends. Kind k has the arc kinds 2k, along it, and 2k + 1, against it.
A self-loop, or an undirected edge between equal labels, looks the same both ways, and has only 2k.
"""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ids, Ints, ids
from lpami.model.graphs.labelled import Graphs
from lpami.runtime.compiled import kernel

SCRAMBLE = 0x2545F4914F6CDD1D


class Edges(NamedTuple):
    """Graphs, as kernels read them. Support counts owners: the graphs themselves, or their people."""

    owner: Ids  # per graph; never decreases
    node_start: Ids
    node_label: Ids
    start: Ids
    source: Ids
    target: Ids
    label: Ids  # empty if edges have no labels
    directed: int


class Kinds(NamedTuple):
    """Numbered alphabetically. An undirected kind has the earlier label as its source."""

    of_edge: Ids
    source: Ids
    target: Ids
    label: Ids
    loop: Ids
    symmetric: Ids
    graphs: Ids  # how many have it
    support: Ids


def edges_of(graphs: Graphs, owner: Ids) -> Edges:
    """The graphs as kernels read them. `owner` has the number that each graph counts as in a support."""
    return Edges(
        owner,
        graphs.node_start,
        graphs.node_label,
        graphs.edge_start,
        graphs.edge_source,
        graphs.edge_target,
        ids([]) if graphs.edge_label is None else graphs.edge_label,
        graphs.directed,
    )


def find_kinds(edges: Edges, node_labels: int, edge_labels: int) -> Kinds:
    """Sort the edges into kinds, and count the support of each. The last two arguments are numbers of labels."""
    edge_labels = max(edge_labels, 1)
    most = min(len(edges.source), 2 * node_labels**2 * edge_labels)
    of_edge, keys = np.empty_like(edges.source), np.empty(most, np.int64)
    slots = np.zeros(2 << most.bit_length(), np.int32)
    keys = keys[: _number_keys(edges, node_labels, edge_labels, slots, keys, of_edge)]
    order = np.argsort(keys)
    counts = np.zeros((len(keys), 3), np.int32)
    _renumber_and_count(edges, ids(np.argsort(order)), of_edge, counts)
    rest, loop = np.divmod(keys[order], 2)
    ends, label = np.divmod(rest, edge_labels)
    source, target = np.divmod(ends, max(node_labels, 1))
    symmetric = loop if edges.directed else source == target
    return Kinds(of_edge, *map(ids, (source, target, label, loop, symmetric, counts[:, 0], counts[:, 1])))


@kernel
def arc_kind(edges: Edges, kinds: Kinds, edge: int, node: int) -> int:
    """That of an edge as seen from `node`, one of its ends."""
    kind = kinds.of_edge[edge]
    if edges.directed:
        return int(2 * kind + (node != edges.source[edge]))
    return int(2 * kind + (edges.node_label[node] != kinds.source[kind]))


@kernel
def reverse(kinds: Kinds, arc: int) -> int:
    """The arc kind of the same edge as seen from its other end."""
    return int(arc ^ (1 - kinds.symmetric[arc >> 1]))


@kernel
def _number_keys(edges: Edges, node_labels: int, edge_labels: int, slots: Ids, keys: Ints, of_edge: Ids) -> int:
    """Number the kinds as they appear. `slots` is an open hash table of those numbers plus one."""
    count, mask = 0, len(slots) - 1
    for edge in range(len(of_edge)):
        source, target = np.uint32(edges.source[edge]), np.uint32(edges.target[edge])
        first, second = edges.node_label[source], edges.node_label[target]
        if not edges.directed:
            first, second = min(first, second), max(first, second)
        label = edges.label[edge] if len(edges.label) else 0
        key = ((first * node_labels + second) * edge_labels + label) * 2 + (source == target)
        slot = (key * SCRAMBLE >> 32) & mask
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & mask
        if not slots[slot]:
            keys[count] = key
            count += 1
            slots[slot] = count
        of_edge[edge] = slots[slot] - 1
    return count


@kernel
def _renumber_and_count(edges: Edges, number: Ids, of_edge: Ids, counts: Ids) -> None:
    """A row of `counts` holds a kind's graphs, its owners, and one more than the last graph that had it."""
    owner_begins = 0
    for graph in range(len(edges.owner)):
        if graph and edges.owner[graph] != edges.owner[graph - 1]:
            owner_begins = graph
        its_kinds = of_edge[edges.start[graph] : edges.start[graph + 1]]
        for edge in range(len(its_kinds)):
            kind = np.uint32(number[np.uint32(its_kinds[edge])])
            its_kinds[edge] = kind
            counts[kind, 0] += counts[kind, 2] <= graph
            counts[kind, 1] += counts[kind, 2] <= owner_begins
            counts[kind, 2] = graph + 1
