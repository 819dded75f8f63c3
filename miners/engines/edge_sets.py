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

from lpami.core.arrays import Ids, Ints
from lpami.core.compiled import kernel
from lpami.miners.engines.bitsets import Items, Projection, bitset, frequent_items, project, shared_support
from lpami.miners.kinds import Edges, Kinds
from lpami.miners.output import Output, Space, Table, add_row, new_space, next_task, report, reserve, stopped
from lpami.miners.query import ALL, CLOSED, NEVER, Query, eclipsing_support, is_wanted, needed

FREE, BANNED, USED = 0, 1, 2  # what `Projection.banned` holds for a member
NONE = -1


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
    row: Ints
    marks: Ints
    nodes: Ints  # how many of `labels` it has
    labels: Ints
    degree: Ids  # per label
    tally: Ids


class EdgeSetEngine:
    def __init__(self, edges: Edges, kinds: Kinds, labels: int) -> None:
        self._edges = edges
        self._kinds = kinds
        self._labels = labels

    @classmethod
    def if_suited(cls, edges: Edges, kinds: Kinds, labels: int) -> "EdgeSetEngine | None":
        return cls(edges, kinds, labels) if _has_unique_labels(edges, np.full(labels, -1, np.int32)) else None

    def prepare(self, query: Query, first: Output) -> Callable[[Output], Callable[[], object]]:
        items = frequent_items(self._edges, self._kinds, query)

        def work(output: Output) -> Callable[[], object]:
            by_level = np.zeros((9, len(items.kind) + 16), np.int64)
            by_label = (np.zeros(self._labels + extra, np.int32) for extra in (16, len(items.kind) + 1))
            stack = Stack._make((new_space(output), *by_level, *by_label))
            return partial(_search, self._edges, self._kinds, items, query, stack, output)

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
def _search(edges: Edges, kinds: Kinds, items: Items, query: Query, stack: Stack, output: Output) -> None:
    while not stopped(output):
        root = items.first_root + next_task(output)
        if root >= len(items.kind):
            return
        support, least = kinds.support[items.kind[root]], needed(query, 2)
        among = 0 if support < least else root if query.keep == ALL else len(items.kind)
        projection = project(edges, kinds, items, root, among, least, stack.space, output, stack.tally)
        top = projection.top
        if (
            support >= needed(query, 1)
            and len(projection.kind)
            and reserve(output, stack.space, top + projection.words + 1)
        ):
            stack.space.words[top : top + projection.words] = -1
            stack.bits[0], top = top, top + projection.words
            stack.space.words[top] = support << 32
            stack.first[0], stack.cursor[0], stack.last[0], stack.end[0] = top, top, top + 1, top + 1
            _grow(kinds, projection, query, stack, output)


@kernel
def _grow(kinds: Kinds, projection: Projection, query: Query, stack: Stack, output: Output) -> None:
    """Depth first from level 0, whose only child is the root."""
    words, level = stack.space.words, 0
    while not stopped(output):
        if stack.cursor[level] < stack.last[level]:
            if not reserve(output, stack.space, stack.end[level] + projection.words + len(projection.kind)):
                return
            level += 1
            _enter(kinds, projection, query, stack, output, level)
            continue
        if level == 0:
            return
        for child in words[stack.first[level] : stack.last[level]]:
            projection.banned[child & 0xFFFFFFFF] = FREE
        level -= 1
        member = words[stack.cursor[level]] & 0xFFFFFFFF
        stack.degree[kinds.source[projection.kind[member]]] -= 1
        stack.degree[kinds.target[projection.kind[member]]] -= 1
        projection.banned[member] = BANNED
        stack.cursor[level] += 1


@kernel
def _enter(kinds: Kinds, projection: Projection, query: Query, stack: Stack, output: Output, level: int) -> None:
    """Make the child in hand the pattern at this level, list its own children, and report it if it is wanted."""
    words, at = stack.space.words, stack.end[level - 1]
    member, support = words[stack.cursor[level - 1]] & 0xFFFFFFFF, words[stack.cursor[level - 1]] >> 32
    kind, graphs = projection.kind[member], words[at : at + projection.words]
    before, added = words[stack.bits[level - 1] :], bitset(projection, member)
    for word in range(len(graphs)):
        graphs[word] = before[word] & added[word]
    first, projection.banned[member] = at + len(graphs), USED
    stack.bits[level], stack.marks[level] = at, stack.marks[level - 1] | query.marks[kind]
    stack.first[level] = stack.cursor[level] = stack.last[level] = stack.end[level] = first
    children = words[first : first + _list_candidates(kinds, projection, stack, level, kind, words[first:])]

    eclipsing, labels = eclipsing_support(query, level, support), stack.labels[: stack.nodes[level]]
    implied = NONE if eclipsing == NEVER else _implied_member(projection, labels, graphs)
    skipping = implied != NONE and query.max_edges == NEVER
    if skipping and projection.banned[implied]:
        return
    children = children[: _keep_frequent(projection, graphs, support, needed(query, level + 1), children)]
    stack.last[level] = stack.end[level] = first + len(children)
    if skipping:
        _move_to_front(children, implied)
        stack.last[level] = first + 1
    stack.row[level] = add_row(output, level, stack.row[level - 1], 2 * kind)
    if implied == NONE and is_wanted(query, level, stack.marks[level]):
        settled = eclipsing == NEVER or (query.keep == CLOSED and len(projection.ends) == 0)
        if settled or not _extends(projection, labels, graphs, children, eclipsing):
            report(output, stack.row[level], support)


@kernel
def _list_candidates(kinds: Kinds, projection: Projection, stack: Stack, level: int, kind: int, into: Ints) -> int:
    """Add an edge's ends to the pattern, and list the members that might come next."""
    count, nodes = 0, stack.nodes[level - 1]
    for sibling in stack.space.words[stack.cursor[level - 1] + 1 : stack.end[level - 1]]:
        into[count] = sibling & 0xFFFFFFFF
        count += 1
    for label in (kinds.source[kind], kinds.target[kind]):
        if stack.degree[label] == 0:
            for member in _touching(projection, label):
                other = projection.kind[member]
                into[count] = member
                count += not (
                    projection.banned[member] | stack.degree[kinds.source[other]] | stack.degree[kinds.target[other]]
                )
            stack.labels[nodes] = label
            nodes += 1
        stack.degree[label] += 1
    stack.nodes[level] = nodes
    return count


@kernel
def _touching(projection: Projection, label: int) -> Ints:
    return projection.touching[projection.touching_start[label] : projection.touching_start[label + 1]]


@kernel
def _keep_frequent(projection: Projection, graphs: Ints, support: int, least: int, candidates: Ints) -> int:
    count = 0
    for member in candidates[: len(candidates) if support >= least else 0]:
        its_support = shared_support(graphs, bitset(projection, member), projection.ends)
        candidates[count] = its_support << 32 | member
        count += its_support >= least
    return count


@kernel
def _implied_member(projection: Projection, labels: Ints, graphs: Ints) -> int:
    """A touching member that is in all of the pattern's graphs, a banned one for choice; or NONE."""
    start, implied = 0, NONE
    while graphs[start] == 0:
        start += 1
    for label in labels:
        for member in _touching(projection, label):
            row = projection.row[np.uint64(member)]
            if graphs[start] & ~projection.bits[np.uint64(row + start)] or projection.banned[member] == USED:
                continue
            word = start + 1
            while word < len(graphs) and not graphs[word] & ~projection.bits[row + word]:
                word += 1
            if word == len(graphs):
                if projection.banned[member]:
                    return int(member)
                implied = member
    return implied


@kernel
def _move_to_front(children: Ints, member: int) -> None:
    for index in range(len(children)):
        if children[index] & 0xFFFFFFFF == member:
            children[0], children[index] = children[index], children[0]
            return


@kernel
def _extends(projection: Projection, labels: Ints, graphs: Ints, children: Ints, support: int) -> bool:
    """Whether the pattern and one more edge have this support."""
    for child in children:
        if child >> 32 >= support:
            return True
    for label in labels:
        for member in _touching(projection, label):
            if (
                projection.banned[member] == BANNED
                and shared_support(graphs, bitset(projection, member), projection.ends) >= support
            ):
                return True
    return False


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
