"""Adjacency lists: each edge once from each end, without duplicates."""

from typing import NamedTuple

import numpy as np

from lpami.miners.kinds import Edges, Kinds, arc_kind
from lpami.miners.sorting import group_by
from lpami.model.arrays import Bytes, Ids
from lpami.runtime.compiled import kernel


class Arcs(NamedTuple):
    """Sorted by source, then kind, then target. A node's arcs are those from start[node] to start[node + 1]."""

    start: Ids
    source: Ids
    target: Ids
    kind: Ids
    edge: Ids
    owner: Ids
    of_kind_start: Ids  # the arcs of kind k are of_kind[of_kind_start[k]:of_kind_start[k + 1]]
    of_kind: Ids


def index_arcs(edges: Edges, kinds: Kinds) -> Arcs:
    """Every edge as seen from each of its ends, sorted so that the arcs of a node or of a kind are found at once."""
    nodes, arc_kinds = len(edges.node_label), 2 * len(kinds.source)
    source, target, kind, edge, owner = columns = np.empty((5, 2 * len(edges.source)), np.int32)
    _both_ways(edges, kinds, source, target, kind, edge, owner)
    order, _ = group_by(target, nodes)
    for keys, bound in ((kind, arc_kinds), (source, nodes)):
        order = order[group_by(keys[order], bound)[0]]
    start = np.zeros(nodes + 1, np.int32)
    order = order[: _drop_duplicates(source, target, kind, order, start)]
    source, target, kind, edge, owner = (column[order] for column in columns)
    of_kind, of_kind_start = group_by(kind, arc_kinds)
    return Arcs(np.cumsum(start, dtype=np.int32), source, target, kind, edge, owner, of_kind_start, of_kind)


def find_twins(arcs: Arcs) -> Bytes:
    """A flag for each arc that leads to a leaf just like the one that the arc before it leads to."""
    to_leaf, twin = np.diff(arcs.start)[arcs.target] == 1, np.zeros(len(arcs.kind), np.uint8)
    twin[1:] = to_leaf[1:] & to_leaf[:-1] & (np.diff(arcs.source) == 0) & (np.diff(arcs.kind) == 0)
    return twin


def find_bridges(arcs: Arcs) -> Bytes:
    """A flag for each arc that is left behind when leaves are plucked until none remain. These lie on no cycle."""
    degree = np.diff(arcs.start)
    _pluck_leaves(arcs, degree)
    return np.asarray((degree[arcs.source] == 0) | (degree[arcs.target] == 0), np.uint8)


@kernel
def _pluck_leaves(arcs: Arcs, degree: Ids) -> None:
    for start in range(len(degree)):
        node = start
        while degree[node] == 1:
            arc = arcs.start[node]
            while degree[arcs.target[arc]] == 0:
                arc += 1
            if arcs.target[arc] == node:
                break
            degree[node], node = 0, arcs.target[arc]
            degree[node] -= 1


@kernel
def first_arc(arcs: Arcs, node: int, kind: int) -> int:
    """Where the node's arcs of this kind begin, or would."""
    low, count = arcs.start[node] + 0, arcs.start[node + 1] - arcs.start[node]
    while count > 8:
        half = count >> 1
        low += half if arcs.kind[np.uint64(low + half - 1)] < kind else 0
        count -= half
    first = low
    for arc in range(low, low + count):
        first += arcs.kind[np.uint64(arc)] < kind
    return int(first)


@kernel
def is_arc(arcs: Arcs, arc: int, node: int, kind: int) -> bool:
    """Whether an arc from `first_arc` on is still one of the node's arcs of this kind."""
    return bool(arc < arcs.start[node + 1] and arcs.kind[np.uint64(arc)] == kind)


@kernel
def find_arc(arcs: Arcs, source: int, kind: int, target: int) -> int:
    """The number of the arc of this kind between two nodes, or -1 if there is none."""
    arc = first_arc(arcs, source, kind)
    while is_arc(arcs, arc, source, kind):
        if arcs.target[arc] == target:
            return arc
        arc += 1
    return -1


@kernel
def _both_ways(edges: Edges, kinds: Kinds, source: Ids, target: Ids, kind: Ids, edge: Ids, owner: Ids) -> None:
    for graph in range(len(edges.owner)):
        for each in range(edges.start[graph], edges.start[graph + 1]):
            ends = edges.source[each], edges.target[each]
            for side in range(2):
                arc = 2 * each + side
                source[arc], target[arc], edge[arc], owner[arc] = ends[side], ends[1 - side], each, edges.owner[graph]
                kind[arc] = arc_kind(edges, kinds, each, ends[side])


@kernel
def _drop_duplicates(source: Ids, target: Ids, kind: Ids, order: Ids, degree: Ids) -> int:
    kept = 0
    for arc in order:
        last = order[kept - 1]
        if kept == 0 or source[arc] != source[last] or kind[arc] != kind[last] or target[arc] != target[last]:
            order[kept] = arc
            degree[source[arc] + 1] += 1
            kept += 1
    return kept
