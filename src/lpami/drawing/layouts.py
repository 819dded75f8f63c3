"""Where the nodes of a small graph go, in units of one column and one row."""

import math
from collections import defaultdict
from collections.abc import Sequence

Point = tuple[float, float]


def in_columns(nodes: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """A place for each of `nodes` nodes, so that the edges run from left to right, except those that close a cycle.

    >>> in_columns(3, [(0, 1), (0, 2)])
    [(0, 0.0), (1, -0.5), (1, 0.5)]
    """
    successors, predecessors = defaultdict(list), defaultdict(list)
    for source, target in edges:
        if source != target:
            successors[source].append(target)
            predecessors[target].append(source)
    finished, seen = [], set[int]()
    for root in sorted(range(nodes), key=lambda node: bool(predecessors[node])):
        stack = [(root, False)]
        while stack:
            node, leaving = stack.pop()
            if leaving:
                finished.append(node)
            elif node not in seen:
                seen.add(node)
                stack += [(node, True), *((each, False) for each in successors[node])]
    column: dict[int, int] = {}
    for node in reversed(finished):
        column[node] = 1 + max((column[each] for each in predecessors[node] if each in column), default=-1)
    members, row = defaultdict(list), dict[int, float]()
    for node in range(nodes):
        members[column[node]].append(node)
    for _, together in sorted(members.items()):
        above = {node: [row[each] for each in predecessors[node] if each in row] or [0] for node in together}
        for rank, node in enumerate(sorted(together, key=lambda node: sum(above[node]) / len(above[node]))):
            row[node] = rank - (len(together) - 1) / 2
    return [(column[node], row[node]) for node in range(nodes)]


def in_a_ring(nodes: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """A place on a ring for each of `nodes` nodes. Those that the earlier edges join are neighbours if they can be."""
    chains = {node: [node] for node in range(nodes)}
    for source, target in edges:
        first, second = chains[source], chains[target]
        if first is not second and source in (first[0], first[-1]) and target in (second[0], second[-1]):
            joined = first[:: 1 if first[-1] == source else -1] + second[:: 1 if second[0] == target else -1]
            chains |= dict.fromkeys(joined, joined)
    order = list(dict.fromkeys(node for chain in chains.values() for node in chain))
    angles = [2 * math.pi * order.index(node) / nodes for node in range(nodes)]
    return [(-math.cos(angle) * max(0.7, nodes / 7), -math.sin(angle) * max(1.2, nodes / 4)) for angle in angles]
