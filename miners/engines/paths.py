"""The engine for graphs made of paths, as in the sequence view.

A connected pattern in a path is a run of neighbouring arcs. The paths are laid end to end as one text, both
ways if they are undirected. Its positions are radix-sorted by what follows them, as deep as the runs stay
frequent, so that each pattern is one stretch of the sorted positions. A row's `parent` is one of those positions.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lpami.core.arrays import Ids, Ints
from lpami.core.compiled import kernel
from lpami.miners.kinds import Edges, Kinds, arc_kind, reverse
from lpami.miners.output import Output, Table, add_row, next_task, report, stopped
from lpami.miners.query import INDUCED, NEVER, Query, eclipsing_support, is_wanted, needed
from lpami.miners.sorting import group_by

NO_EDGE = -1


class Text(NamedTuple):
    symbol: Ids  # an arc kind plus one; 0 stands before and after each path
    owner: Ids
    positions: Ids  # grouped by symbol, each group in the text's order; a search sorts them further
    group_start: Ids
    directed: int


class Tally(NamedTuple):
    """One thread's counts by symbol. Between uses, `hits` is all zero."""

    hits: Ids
    support: Ids
    last_owner: Ids
    seen: Ids  # the symbols with a hit
    moved: Ids
    pending: Ints  # rows of (low, high, size, support, marks): stretches that never overlap


class PathEngine:
    def __init__(self, kinds: Kinds, text: Text) -> None:
        self._kinds = kinds
        self._text = text

    @classmethod
    def if_suited(cls, edges: Edges, kinds: Kinds) -> "PathEngine | None":
        if len(edges.source) > len(edges.node_label):
            return None
        symbol, owner = np.empty((2, (2 if edges.directed else 4) * len(edges.source) + 1), np.int32)
        length = _lay_out(edges, kinds, np.full((len(edges.node_label), 2), NO_EDGE, np.int32), symbol, owner)
        if length == 0:
            return None
        positions, group_start = group_by(symbol[:length], 2 * len(kinds.source) + 1)
        return cls(kinds, Text(symbol, owner, positions, group_start, edges.directed))

    def prepare(self, query: Query, first: Output) -> Callable[[Output], Callable[[], object]]:
        if query.keep == INDUCED:  # every run is
            size = query.nodes - 1
            query = query._replace(min_edges=max(query.min_edges, size), max_edges=min(query.max_edges, size))
        text = self._text._replace(positions=self._text.positions.copy())
        largest = int(np.diff(text.group_start[1:]).max(initial=0))

        def work(output: Output) -> Callable[[], object]:
            by_symbol = np.zeros((4, len(text.group_start) + 16), np.int32)
            tally = Tally._make((*by_symbol, np.empty(largest, np.int32), np.empty((largest + 1, 5), np.int64)))
            return partial(_search, text, self._kinds, query, tally, output)

        return work

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        _write_edges(self._text.symbol, table, rows, edges)


@kernel
def _lay_out(edges: Edges, kinds: Kinds, links: Ids, symbol: Ids, owner: Ids) -> int:
    """Write the text and return its length; 0 if the graphs are not paths. `links` holds two edges per node."""
    for edge in range(len(edges.source)):
        source, target = edges.source[edge], edges.target[edge]
        leaving = 0 if edges.directed else int(links[source, 0] != NO_EDGE)
        arriving = 1 if edges.directed else int(links[target, 0] != NO_EDGE)
        if source == target or links[source, leaving] != NO_EDGE or links[target, arriving] != NO_EDGE:
            return 0
        links[source, leaving] = links[target, arriving] = edge
    symbol[0], length, walked = 0, 1, 0
    for graph in range(len(edges.owner)):
        for first in range(edges.node_start[graph], edges.node_start[graph + 1]):
            if links[first, 0] == NO_EDGE or links[first, 1] != NO_EDGE:
                continue
            node, edge = first, links[first, 0]
            while edge != NO_EDGE:
                symbol[length], owner[length] = arc_kind(edges, kinds, edge, node) + 1, edges.owner[graph]
                node = edges.source[edge] + edges.target[edge] - node
                edge = links[node, 0] + links[node, 1] - edge
                length += 1
                walked += 1
            symbol[length] = 0
            length += 1
    return length if walked == len(edges.source) * (1 if edges.directed else 2) else 0  # else there is a ring


@kernel
def _search(text: Text, kinds: Kinds, query: Query, tally: Tally, output: Output) -> None:
    while not stopped(output):
        arc = next_task(output)
        if arc >= 2 * len(kinds.source):
            return
        low, high, support = text.group_start[arc + 1], text.group_start[arc + 2], kinds.support[arc >> 1]
        waiting = 0
        if low < high and support >= needed(query, 1):
            waiting = _push(tally, 0, low, high, 1, support, query.marks[arc >> 1])
        while waiting and not stopped(output):
            waiting = _visit(text, kinds, query, tally, output, waiting - 1)


@kernel
def _push(tally: Tally, waiting: int, low: int, high: int, size: int, support: int, marks: int) -> int:
    stretch = tally.pending[waiting]
    stretch[0], stretch[1], stretch[2], stretch[3], stretch[4] = low, high, size, support, marks
    return waiting + 1


@kernel
def _visit(text: Text, kinds: Kinds, query: Query, tally: Tally, output: Output, waiting: int) -> int:
    """Report the last pending pattern if it is wanted, and put its frequent extensions in its place."""
    stretch = tally.pending[waiting]
    low, high, size, support, marks = stretch[0], stretch[1], stretch[2], stretch[3], stretch[4]
    positions, least = text.positions[low:high], needed(query, size + 1)
    if len(positions) == 1 and eclipsing_support(query, size, support) == NEVER:
        _follow(text, kinds, query, output, positions[0], size, marks)
        return waiting
    if is_wanted(query, size, marks) and _reads_forwards(text, kinds, positions[0], size):
        eclipsing = eclipsing_support(query, size, support)
        if eclipsing == NEVER or not (
            _extends(text, tally, positions, size, eclipsing) or _extends(text, tally, positions, -1, eclipsing)
        ):
            report(output, add_row(output, size, positions[0], 0), support)
    if support < least:
        return waiting
    symbols, before, cursor = tally.seen[: _count(text, tally, positions, size)], waiting, 0
    for symbol in symbols:
        end = cursor + tally.hits[symbol]
        if symbol and tally.support[symbol] >= least:
            its_marks = marks | query.marks[(symbol - 1) >> 1]
            waiting = _push(tally, waiting, low + cursor, low + end, size + 1, tally.support[symbol], its_marks)
        tally.hits[symbol], cursor = cursor, end
    if waiting > before and len(symbols) > 1:
        _scatter(text, tally, positions, size)
    for symbol in symbols:
        tally.hits[symbol] = 0
    return waiting


@kernel
def _follow(text: Text, kinds: Kinds, query: Query, output: Output, position: int, size: int, marks: int) -> None:
    """Report a run that occurs once, and the longer ones that it begins."""
    while True:
        if is_wanted(query, size, marks) and _reads_forwards(text, kinds, position, size):
            report(output, add_row(output, size, position, 0), 1)
        if not text.symbol[position + size] or needed(query, size + 1) > 1:
            return
        marks |= query.marks[(text.symbol[position + size] - 1) >> 1]
        size += 1


@kernel
def _reads_forwards(text: Text, kinds: Kinds, position: int, size: int) -> bool:
    """An undirected run is found both ways, and is reported the way that sorts first."""
    if not text.directed:
        for step in range((size + 1) // 2):
            forwards = text.symbol[position + step] - 1
            backwards = reverse(kinds, text.symbol[position + size - 1 - step] - 1)
            if forwards != backwards:
                return bool(forwards < backwards)
    return True


@kernel
def _extends(text: Text, tally: Tally, positions: Ids, offset: int, support: int) -> bool:
    """Whether some arc at this offset from the positions has this support."""
    if support == 1 or len(positions) == support:
        return _extends_without_counting(text, positions, offset, support)
    found = False
    for symbol in tally.seen[: _count(text, tally, positions, offset)]:
        found |= symbol != 0 and tally.support[symbol] >= support
        tally.hits[symbol] = 0
    return found


@kernel
def _extends_without_counting(text: Text, positions: Ids, offset: int, support: int) -> bool:
    """Where any one position will do, or else all must agree."""
    first = text.symbol[positions[0] + offset]
    for position in positions:
        symbol = text.symbol[position + offset]
        if support == 1 and symbol:
            return True
        if support > 1 and symbol != first:
            return False
    return bool(first != 0)


@kernel
def _count(text: Text, tally: Tally, positions: Ids, offset: int) -> int:
    """Count positions and owners by the symbol at an offset, and return how many symbols there are."""
    symbols = 0
    for position in positions:
        symbol, owner = np.uint32(text.symbol[np.uint32(position + offset)]), text.owner[np.uint32(position)]
        if tally.hits[symbol] == 0:
            tally.seen[symbols], tally.support[symbol], tally.last_owner[symbol] = symbol, 0, -1
            symbols += 1
        tally.hits[symbol] += 1
        tally.support[symbol] += tally.last_owner[symbol] != owner
        tally.last_owner[symbol] = owner
    return symbols


@kernel
def _scatter(text: Text, tally: Tally, positions: Ids, offset: int) -> None:
    """A stable counting sort; `tally.hits` holds where each symbol's stretch begins."""
    for index in range(len(positions)):
        tally.moved[index] = positions[index]
    for position in tally.moved[: len(positions)]:
        symbol = np.uint32(text.symbol[np.uint32(position + offset)])
        positions[np.uint32(tally.hits[symbol])] = position
        tally.hits[symbol] += 1


@kernel
def _write_edges(symbol: Ids, table: Table, rows: Ids, edges: Ids) -> None:
    edge = 0
    for row in rows:
        for step in range(table.size[row]):
            edges[edge, 0], edges[edge, 1], edges[edge, 2] = step, step + 1, symbol[table.parent[row] + step] - 1
            edge += 1
