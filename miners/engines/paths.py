"""The engine for graphs made of paths, as in the sequence view.

A connected pattern in a path is a run of neighbouring arcs. The paths are laid end to end as one text, both
ways if they are undirected. Its positions are radix-sorted by what follows them, as deep as the runs stay
frequent, so that each pattern is one stretch of the sorted positions. A row's `parent` is one of those positions.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lpami.miners.criteria import INDUCED, NEVER, Criteria, eclipsing_support, is_wanted, needed
from lpami.miners.engines.path_text import path_text
from lpami.miners.kinds import Edges, Kinds, reverse
from lpami.miners.output import Output, Table, add_row, next_task, report, stopped
from lpami.miners.sorting import group_by
from lpami.model.arrays import Ids, Ints
from lpami.runtime.compiled import kernel


class Text(NamedTuple):
    """All the paths laid end to end, with a symbol for each arc."""

    symbol: Ids  # an arc kind plus one; 0 stands before and after each path
    owner: Ids
    positions: Ids  # grouped by symbol, each group in the text's order; a search sorts them further
    group_start: Ids
    directed: int


class SymbolCounts(NamedTuple):
    """One thread's counts by symbol. Between uses, `hits` is all zero."""

    hits: Ids
    support: Ids
    last_owner: Ids
    seen: Ids  # the symbols with a hit
    moved: Ids
    pending: Ints  # rows of (low, high, size, support, marks): stretches that never overlap


class PathEngine:
    """An `Engine` that sorts the runs of a text. `if_suited` gives one if the graphs are made of paths."""

    slows_with_size = False

    def __init__(self, kinds: Kinds, symbol: Ids, owner: Ids, directed: int) -> None:
        self._kinds, self._symbol, self._owner, self._directed = kinds, symbol, owner, directed

    @classmethod
    def if_suited(cls, edges: Edges, kinds: Kinds) -> "PathEngine | None":
        text = path_text(edges, kinds)
        return text and cls(kinds, *text, edges.directed)

    def prepare(self, criteria: Criteria, first: Output) -> Callable[[Output], Callable[[], object]]:
        if criteria.keep == INDUCED:  # every run is
            size = criteria.nodes - 1
            criteria = criteria._replace(
                min_edges=max(criteria.min_edges, size), max_edges=min(criteria.max_edges, size)
            )
        groups = group_by(self._symbol, 2 * len(self._kinds.source) + 1)
        text = Text(self._symbol, self._owner, *groups, self._directed)
        largest = int(np.diff(text.group_start[1:]).max(initial=0))

        def work(output: Output) -> Callable[[], object]:
            by_symbol = np.zeros((4, len(text.group_start) + 16), np.int32)
            tally = SymbolCounts._make((*by_symbol, np.empty(largest, np.int32), np.empty((largest + 1, 5), np.int64)))
            return partial(_search, text, self._kinds, criteria, tally, output)

        return work

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        _write_edges(self._symbol, table, rows, edges)


@kernel
def _search(text: Text, kinds: Kinds, criteria: Criteria, tally: SymbolCounts, output: Output) -> None:
    while not stopped(output):
        arc = next_task(output)
        if arc >= 2 * len(kinds.source):
            return
        low, high, support = text.group_start[arc + 1], text.group_start[arc + 2], kinds.support[arc >> 1]
        waiting = 0
        if low < high and support >= needed(criteria, 1):
            waiting = _push(tally, 0, low, high, 1, support, criteria.marks[arc >> 1])
        while waiting and not stopped(output):
            waiting = _visit(text, kinds, criteria, tally, output, waiting - 1)


@kernel
def _push(tally: SymbolCounts, waiting: int, low: int, high: int, size: int, support: int, marks: int) -> int:
    stretch = tally.pending[waiting]
    stretch[0], stretch[1], stretch[2], stretch[3], stretch[4] = low, high, size, support, marks
    return waiting + 1


@kernel
def _visit(text: Text, kinds: Kinds, criteria: Criteria, tally: SymbolCounts, output: Output, waiting: int) -> int:
    """Report the last pending pattern if it is wanted, and put its frequent extensions in its place."""
    stretch = tally.pending[waiting]
    low, high, size, support, marks = stretch[0], stretch[1], stretch[2], stretch[3], stretch[4]
    positions, least = text.positions[low:high], needed(criteria, size + 1)
    if len(positions) == 1 and eclipsing_support(criteria, size, support) == NEVER:
        _follow(text, kinds, criteria, output, positions[0], size, marks)
        return waiting
    if is_wanted(criteria, size, marks) and _reads_forwards(text, kinds, positions[0], size):
        eclipsing = eclipsing_support(criteria, size, support)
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
            its_marks = marks | criteria.marks[(symbol - 1) >> 1]
            waiting = _push(tally, waiting, low + cursor, low + end, size + 1, tally.support[symbol], its_marks)
        tally.hits[symbol], cursor = cursor, end
    if waiting > before and len(symbols) > 1:
        _scatter(text, tally, positions, size)
    for symbol in symbols:
        tally.hits[symbol] = 0
    return waiting


@kernel
def _follow(text: Text, kinds: Kinds, criteria: Criteria, output: Output, position: int, size: int, marks: int) -> None:
    """Report a run that occurs once, and the longer ones that it begins."""
    while True:
        if is_wanted(criteria, size, marks) and _reads_forwards(text, kinds, position, size):
            report(output, add_row(output, size, position, 0), 1)
        if not text.symbol[position + size] or needed(criteria, size + 1) > 1:
            return
        marks |= criteria.marks[(text.symbol[position + size] - 1) >> 1]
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
def _extends(text: Text, tally: SymbolCounts, positions: Ids, offset: int, support: int) -> bool:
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
def _count(text: Text, tally: SymbolCounts, positions: Ids, offset: int) -> int:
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
def _scatter(text: Text, tally: SymbolCounts, positions: Ids, offset: int) -> None:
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
