"""Turns the engines' arcs into edges that read well: each along its kind, and in a few long chains."""

import numpy as np

from lpami.miners.kinds import Kinds
from lpami.model.arrays import Ids
from lpami.runtime.compiled import kernel

NONE = -1


def node_labels(kinds: Kinds, sizes: Ids, edges: Ids) -> tuple[Ids, Ids]:
    """How many nodes each pattern has, and all their labels, one pattern after another."""
    counts, labels = np.empty_like(sizes), np.empty(len(edges) + len(sizes), np.int32)
    return counts, labels[: _label_nodes(kinds, sizes, edges, counts, labels)]


def chain(kinds: Kinds, directed: bool, sizes: Ids, edges: Ids) -> None:
    """Reorder each pattern's edges, and renumber its nodes as they then appear. Directed arcs end up as 2k."""
    _chain_all(kinds, directed, sizes, edges, np.empty((3, sizes.max(initial=0) + 1), np.int32))


@kernel
def _label_nodes(kinds: Kinds, sizes: Ids, edges: Ids, counts: Ids, labels: Ids) -> int:
    first_edge, first_node = 0, 0
    for pattern in range(len(sizes)):
        count = 0
        for edge in range(first_edge, first_edge + sizes[pattern]):
            kind, against = edges[edge, 2] >> 1, edges[edge, 2] & 1
            source, target = edges[edge, against], edges[edge, 1 - against]
            labels[first_node + source], labels[first_node + target] = kinds.source[kind], kinds.target[kind]
            count = max(count, source + 1, target + 1)
        counts[pattern], first_edge, first_node = count, first_edge + sizes[pattern], first_node + count
    return first_node


@kernel
def _chain_all(kinds: Kinds, directed: int, sizes: Ids, edges: Ids, by_node: Ids) -> None:
    first, leaving, arriving, number = 0, by_node[0], by_node[1], by_node[2]
    for size in sizes:
        own, first = edges[first : first + size], first + size
        leaving[: size + 1], arriving[: size + 1], number[: size + 1] = 0, 0, NONE
        for edge in range(size):
            if own[edge, 2] & 1:
                _turn(kinds, own, edge)
            leaving[own[edge, 0]] += 1
            arriving[own[edge, 1]] += 1
        _chain(kinds, directed, own, leaving, arriving)
        nodes = 0
        for edge in range(size):
            for end in range(2):
                if number[own[edge, end]] == NONE:
                    number[own[edge, end]], nodes = nodes, nodes + 1
                own[edge, end] = number[own[edge, end]]


@kernel
def _turn(kinds: Kinds, edges: Ids, edge: int) -> None:
    edges[edge, 0], edges[edge, 1] = edges[edge, 1], edges[edge, 0]
    edges[edge, 2] ^= 1 - kinds.symmetric[edges[edge, 2] >> 1]


@kernel
def _chain(kinds: Kinds, directed: int, edges: Ids, leaving: Ids, arriving: Ids) -> None:
    """A selection sort by appeal, with the earlier kind first among equals. An undirected edge may be turned."""
    here = NONE
    for step in range(len(edges)):
        best, best_end, best_appeal = step, 0, -(1 << 62)
        for edge in range(step, len(edges)):
            for end in range(2 - directed):
                source, target = edges[edge, end], edges[edge, 1 - end]
                appeal = (_appeal(directed, leaving, arriving, source, target, here) << 32) - edges[edge, 2] - end
                if appeal > best_appeal:
                    best, best_end, best_appeal = edge, end, appeal
        for column in range(3):
            edges[step, column], edges[best, column] = edges[best, column], edges[step, column]
        leaving[edges[step, 0]] -= 1
        arriving[edges[step, 1]] -= 1
        if best_end:
            _turn(kinds, edges, step)
        here = edges[step, 1]


@kernel
def _appeal(directed: int, leaving: Ids, arriving: Ids, source: int, target: int, here: int) -> int:
    """Go on from `here` if possible, or else start where a chain has to. Avoid dead ends."""
    if directed:
        start, onward = 2 * (leaving[source] - arriving[source]) + (arriving[source] == 0), leaving[target] > 0
    else:
        degree = leaving[source] + arriving[source]
        start, onward = degree % 2 + (degree == 1), leaving[target] + arriving[target] > 1
    return int(4 * (1 << 24 if source == here else start) + onward + (source == target))
