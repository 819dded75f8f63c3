"""The engine for graphs whose labels are unique within each graph, as in the merged view.

An edge is then known by its kind, a pattern is a connected set of kinds, and its support is the size of an
intersection of bitsets. Each pattern is found once, from its rarest edge. A pattern's children add one of its
later siblings' edges, or an edge that touches only the node that it added.

A closed pattern has every touching edge that is in all its graphs. So a search for closed or maximal patterns
takes such an edge at once, or turns back if the edge is banned, and skips the patterns in between.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lpami.miners.criteria import ALL, MAXIMAL, NEVER, Criteria, eclipsing_support, is_wanted, needed
from lpami.miners.engines.bitsets import (
    Items,
    Projection,
    bitset,
    frequent_items,
    is_subset,
    project,
    release,
    shared_support,
)
from lpami.miners.kinds import Edges, Kinds
from lpami.miners.output import Output, Space, Table, add_row, new_space, next_task, report, reserve, stopped
from lpami.model.arrays import Ids, Ints
from lpami.runtime.compiled import kernel, popcount

FREE, BANNED, USED = 0, 1, 2  # what `Projection.banned` holds for a member
NONE, LOW = -1, 0xFFFFFFFF
MANY = 4  # children, for which it pays to shorten the list of members that might eclipse them


class SearchState(NamedTuple):
    """What a search from one root reads: the graphs, their frequent items, and the projection for that root."""

    edges: Edges
    kinds: Kinds
    items: Items
    projection: Projection


class Stack(NamedTuple):
    """The pattern in hand. Level d has its first d edges, and in the space a bitset and a list of children.

    A child is one word: its support in the high half, and the member that it adds in the low half.
    """

    space: Space
    bits: Ints  # where each level's bitset starts
    first: Ints  # its first child
    cursor: Ints  # the child in hand
    last: Ints  # past the children to visit
    end: Ints  # past all its children
    near_start: Ints  # a list that has all the members that are frequent with it, and perhaps others
    near_end: Ints
    top: Ints  # the space above this is free
    row: Ints
    marks: Ints
    degree: Ids  # per label
    spare: Ids  # per item


class EdgeSetEngine:
    """An `Engine` that intersects bitsets. `if_suited` gives one if no graph repeats a label."""

    slows_with_size = False

    def __init__(self, edges: Edges, kinds: Kinds, labels: int) -> None:
        self._edges = edges
        self._kinds = kinds
        self._labels = labels

    @classmethod
    def if_suited(cls, edges: Edges, kinds: Kinds, labels: int) -> "EdgeSetEngine | None":
        return cls(edges, kinds, labels) if _has_unique_labels(edges, np.full(labels, -1, np.int32)) else None

    def prepare(self, criteria: Criteria, first: Output) -> Callable[[Output], Callable[[], object]]:
        items = frequent_items(self._edges, self._kinds, self._labels, criteria)

        def work(output: Output) -> Callable[[], object]:
            by_level = np.zeros((10, len(items.kind) + 16), np.int64)
            by_label = (np.zeros(length + 16, np.int32) for length in (self._labels, len(items.kind)))
            stack = Stack._make((new_space(output), *by_level, *by_label))
            return partial(_search, self._edges, self._kinds, items, criteria, stack, output)

        return work

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        _write_edges(self._kinds, table, rows, edges, np.full(self._labels, NONE, np.int32))


@kernel
def _has_unique_labels(edges: Edges, last_graph: Ids) -> bool:
    for graph in range(len(edges.owner)):
        for label in edges.node_label[edges.node_start[graph] : edges.node_start[graph + 1]]:
            if last_graph[np.uint32(label)] == graph:
                return False
            last_graph[np.uint32(label)] = graph
    return True


@kernel
def _search(edges: Edges, kinds: Kinds, items: Items, criteria: Criteria, stack: Stack, output: Output) -> None:
    while not stopped(output):
        root = items.first_root + next_task(output)
        if root >= len(items.kind):
            return
        support, least = kinds.support[items.kind[root]], needed(criteria, 2)
        among = 0 if support < least else root if criteria.keep == ALL else len(items.kind)
        projection = project(edges, kinds, items, root, among, least, stack.space, output, stack.spare)
        if support >= needed(criteria, 1) and len(projection.kind) and _begin(projection, stack, output, support):
            _grow(SearchState(edges, kinds, items, projection), criteria, stack, output)
        release(items, projection)


@kernel
def _begin(projection: Projection, stack: Stack, output: Output, support: int) -> bool:
    """Level 0 is in every graph, and its only child is the root. False if memory runs out."""
    words, child = stack.space.words, projection.top + projection.words
    stack.bits[0], stack.first[0], stack.cursor[0] = projection.top, child, child
    stack.last[0] = stack.end[0] = stack.near_start[0] = child + 1
    stack.near_end[0] = stack.top[0] = child + 1 + len(projection.kind)
    if not reserve(output, stack.space, stack.top[0]):
        return False
    words[projection.top : child], words[child] = -1, support << 32
    for member in range(len(projection.kind)):
        words[child + 1 + member] = member
    return True


@kernel
def _grow(state: SearchState, criteria: Criteria, stack: Stack, output: Output) -> None:
    kinds, projection, words, level = state.kinds, state.projection, stack.space.words, 0
    while not stopped(output):
        if stack.cursor[level] < stack.last[level]:
            if not reserve(output, stack.space, stack.top[level] + projection.words + 2 * len(projection.kind)):
                return
            level += 1
            _enter(state, criteria, stack, output, level)
            continue
        if level == 0:
            return
        for child in words[stack.first[level] : stack.last[level]]:
            projection.banned[child & LOW] = FREE
        level -= 1
        member = words[stack.cursor[level]] & LOW
        stack.degree[kinds.source[projection.kind[member]]] -= 1
        stack.degree[kinds.target[projection.kind[member]]] -= 1
        projection.banned[member] = BANNED
        stack.cursor[level] += 1


@kernel
def _enter(state: SearchState, criteria: Criteria, stack: Stack, output: Output, level: int) -> None:
    """Make the child in hand the pattern at this level, and report it if it is wanted."""
    projection, words = state.projection, stack.space.words
    kind, support = projection.kind[words[stack.cursor[level - 1]] & LOW], words[stack.cursor[level - 1]] >> 32
    graphs, children, near = _open_level(state, criteria, stack, level)
    stack.row[level] = add_row(output, level, stack.row[level - 1], 2 * kind)
    stack.marks[level] = stack.marks[level - 1] | criteria.marks[kind]

    eclipsing = eclipsing_support(criteria, level, support)
    counting = eclipsing != NEVER and (criteria.keep == MAXIMAL or len(projection.ends) > 0)
    implied = NONE
    if eclipsing != NEVER and (len(children) > 1 or not counting):
        implied = _implied_member(state, stack.degree, graphs)
    if implied != NONE and criteria.max_edges == NEVER:
        stack.last[level] = stack.first[level] + _move_to_front(children, implied)
    wanted = implied == NONE and is_wanted(criteria, level, stack.marks[level])
    if wanted and not (counting and _extends(state, stack.degree, graphs, children, near, support, eclipsing)):
        report(output, stack.row[level], support)
    if counting and stack.last[level] - stack.first[level] >= MANY:
        stack.near_start[level] = stack.top[level]
        stack.top[level] += _keep_near(projection, graphs, support, criteria.support, near, words[stack.top[level] :])
        stack.near_end[level] = stack.top[level]


@kernel
def _open_level(state: SearchState, criteria: Criteria, stack: Stack, level: int) -> tuple[Ints, Ints, Ints]:
    """Work out the level's bitset and children, and return those and its parent's near members."""
    projection, words, at = state.projection, stack.space.words, stack.top[level - 1]
    member, support = words[stack.cursor[level - 1]] & LOW, words[stack.cursor[level - 1]] >> 32
    graphs, before, added = (
        words[at : at + projection.words],
        words[stack.bits[level - 1] :],
        bitset(projection, member),
    )
    for word in range(len(graphs)):
        graphs[word] = before[word] & added[word]
    first, projection.banned[member] = at + len(graphs), USED
    count = _list_candidates(state.kinds, projection, stack, level, projection.kind[member], words[first:])
    count = _keep_frequent(projection, graphs, support, needed(criteria, level + 1), words[first : first + count])
    stack.bits[level], stack.first[level], stack.cursor[level] = at, first, first
    stack.last[level] = stack.end[level] = stack.top[level] = first + count
    stack.near_start[level], stack.near_end[level] = stack.near_start[level - 1], stack.near_end[level - 1]
    return graphs, words[first : first + count], words[stack.near_start[level] : stack.near_end[level]]


@kernel
def _list_candidates(kinds: Kinds, projection: Projection, stack: Stack, level: int, kind: int, into: Ints) -> int:
    """Add an edge's ends to the pattern, and list the members that might come next."""
    count = 0
    for sibling in stack.space.words[stack.cursor[level - 1] + 1 : stack.end[level - 1]]:
        into[count] = sibling & LOW
        count += 1
    for label in (kinds.source[kind], kinds.target[kind]):
        if stack.degree[label] == 0:
            for member in _touching(projection, label):
                other = projection.kind[member]
                into[count] = member
                count += not (
                    projection.banned[member] | stack.degree[kinds.source[other]] | stack.degree[kinds.target[other]]
                )
        stack.degree[label] += 1
    return count


@kernel
def _touching(projection: Projection, label: int) -> Ints:
    return projection.touching[projection.touching_start[label] : projection.touching_start[label + 1]]


@kernel
def _keep_frequent(projection: Projection, graphs: Ints, support: int, least: int, candidates: Ints) -> int:
    """Turn candidates into children, the rarest first: those that inherit most siblings then keep fewest."""
    count = 0
    for member in candidates[: len(candidates) if support >= least else 0]:
        its_support = shared_support(graphs, bitset(projection, member), projection.ends)
        if its_support >= least:
            child, place = its_support << 32 | member, count
            while place and candidates[place - 1] > child:
                candidates[place], place = candidates[place - 1], place - 1
            candidates[place], count = child, count + 1
    return count


@kernel
def _implied_member(state: SearchState, degree: Ids, graphs: Ints) -> int:
    """A touching member that is in all of the pattern's graphs, a banned one for choice; or NONE."""
    edges, projection, start, implied = state.edges, state.projection, 0, NONE
    while graphs[start] == 0:
        start += 1
    graph = 64 * start + popcount((graphs[start] - 1) & ~graphs[start])
    graph = projection.graphs[graph] if len(projection.graphs) else graph
    for kind in state.kinds.of_edge[edges.start[graph] : edges.start[graph + 1]]:
        member = max(projection.member_of[np.uint32(state.items.of_kind[np.uint32(kind)])] - 1, 0)
        missed = graphs[start] & ~projection.bits[np.uint64(projection.row[member] + start)]
        if missed | (projection.banned[member] & USED) or not _touches(state.kinds, degree, kind):
            continue  # an edge that is no member stands as the root, which is USED
        if is_subset(graphs[start:], bitset(projection, member)[start:]):
            if projection.banned[member]:
                return int(member)
            implied = member
    return implied


@kernel
def _touches(kinds: Kinds, degree: Ids, kind: int) -> bool:
    return bool(degree[kinds.source[kind]] | degree[kinds.target[kind]])


@kernel
def _move_to_front(children: Ints, member: int) -> bool:
    """Whether the member is among the children."""
    for index in range(len(children)):
        if children[index] & LOW == member:
            children[0], children[index] = children[index], children[0]
            return True
    return False


@kernel
def _extends(
    state: SearchState, degree: Ids, graphs: Ints, children: Ints, near: Ints, support: int, least: int
) -> bool:
    """Whether the pattern and one more edge have a support of `least`."""
    for child in children:
        if child >> 32 >= least:
            return True
    projection = state.projection
    sample, sample_least = _sample(projection, graphs, support, least)
    for member in near:
        if projection.banned[member] == BANNED and _touches(state.kinds, degree, projection.kind[member]):
            bits = bitset(projection, member)
            if _has(projection, sample, bits, sample_least) and _has(projection, graphs, bits, least):
                return True
    return False


@kernel
def _keep_near(projection: Projection, graphs: Ints, support: int, least: int, near: Ints, into: Ints) -> int:
    (sample, sample_least), count = _sample(projection, graphs, support, least), 0
    for member in near:
        into[count] = member
        bits = bitset(projection, member)
        count += _has(projection, sample, bits, sample_least) and _has(projection, graphs, bits, least)
    return count


@kernel
def _sample(projection: Projection, graphs: Ints, support: int, least: int) -> tuple[Ints, int]:
    """The pattern's first graphs, and how many of them an edge needs if it is to reach `least`. Most fail there."""
    slack = support - least
    sample = graphs[: 8 + 3 * (slack + 1) * len(graphs) // (2 * support)]
    return sample, shared_support(sample, sample, projection.ends) - slack


@kernel
def _has(projection: Projection, graphs: Ints, bits: Ints, least: int) -> bool:
    return shared_support(graphs, bits, projection.ends) >= least


@kernel
def _write_edges(kinds: Kinds, table: Table, rows: Ids, edges: Ids, node_of_label: Ids) -> None:
    first = 0
    for row in rows:
        its_edges, nodes = edges[first : first + table.size[row]], 0
        first += len(its_edges)
        for edge in range(len(its_edges) - 1, -1, -1):
            its_edges[edge, 2], row = table.arc[row], table.parent[row]
        for edge in range(len(its_edges)):
            kind = its_edges[edge, 2] >> 1
            for end, label in enumerate((kinds.source[kind], kinds.target[kind])):
                if node_of_label[label] == NONE:
                    node_of_label[label] = nodes
                    nodes += 1
                its_edges[edge, end] = node_of_label[label]
        for edge in range(len(its_edges)):
            kind = its_edges[edge, 2] >> 1
            node_of_label[kinds.source[kind]] = node_of_label[kinds.target[kind]] = NONE
