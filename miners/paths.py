"""The engine for graphs made of directed paths, as in the sequence view.

A connected pattern in a path is a run of neighbouring labels. The paths are laid end to end as one
text, and its positions are radix-sorted by what follows them, as deep as the runs stay frequent.
Each pattern is then one stretch of the sorted positions: rows `anchor` to `anchor + extent`.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.core.compiled import kernel
from lpami.core.graphs import GraphSet, Ints, offsets
from lpami.miners.engine import STOP, Structure, Table, claim_rows, next_task
from lpami.miners.ranking import group_by_key, rank

END = -1


class Text(NamedTuple):
    """One entry per node. A position is a node that has an outgoing edge."""

    next_label: Ints  # the label that the node leads to, or END
    window: Ints
    positions: Ints  # grouped by the node's label; the search sorts each group further, in place
    group_start: Ints


class Tally(NamedTuple):
    """One thread's counts by label. Between splits, `hits` is all zero."""

    hits: Ints
    support: Ints
    last_window: Ints
    seen: Ints  # the labels with a hit
    moved: Ints


def fits(graphs: GraphSet) -> bool:
    return bool(np.array_equal(graphs.edge_target, graphs.edge_source + 1))


class PathEngine:
    def __init__(self, graphs: GraphSet) -> None:
        self.graphs = graphs
        labels, sources = graphs.node_label, graphs.edge_source
        self._next_label = np.full(len(labels), END)
        self._next_label[sources] = labels[sources + 1]
        self._group_start = offsets(np.bincount(labels[sources], minlength=len(graphs.labels)))
        self._grouped = sources[group_by_key(labels[sources], self._group_start)]
        self.largest_size = int(np.diff(np.flatnonzero(self._next_label == END), prepend=-1).max(initial=1)) - 1

    def prepare(self) -> "PathSearch":
        text = Text(self._next_label, self.graphs.node_window, self._grouped.copy(), self._group_start)
        return PathSearch(self, text)

    @cached_property
    def repeats(self) -> Ints:
        """For each node, how many steps its path takes before the label changes."""
        nodes = np.arange(len(self._next_label))
        changes = np.flatnonzero(self._next_label != self.graphs.node_label)
        return changes[np.searchsorted(changes, nodes)] - nodes


class PathSearch:
    def __init__(self, engine: PathEngine, text: Text) -> None:
        self._engine = engine
        self._graphs = engine.graphs
        self._text = text

    def run(self, needed: Ints, table: Table, counters: Ints, spare_bytes: int) -> None:
        _search(self._text, needed, table, counters)

    def has_two_labels(self, table: Table) -> NDArray[np.bool_]:
        return np.asarray(self._engine.repeats[self._text.positions[table.anchor]] < table.size)

    def ranking(self, table: Table) -> Ints:
        return rank(table, table.anchor)

    def structure(self, table: Table, row: int) -> Structure:
        size, first = table.size[row], table.anchor[row]
        starts = np.sort(self._text.positions[first : first + table.extent[row]])
        steps = np.arange(size)
        return Structure(
            self._graphs.node_label[starts[0] : starts[0] + size + 1],
            np.column_stack((steps, steps + 1)),
            np.searchsorted(self._graphs.edge_source, starts)[:, None] + steps,
        )


@kernel
def _search(text: Text, needed: Ints, table: Table, counters: Ints) -> None:
    labels = len(text.group_start) - 1
    by_label = np.zeros((4, labels + 1), np.int64)
    largest_group = np.diff(text.group_start).max() if labels else 0
    tally = Tally(by_label[0], by_label[1], by_label[2], by_label[3], np.empty(largest_group, np.int64))
    pending = np.empty(largest_group + 1, np.int64)  # rows yet to split; their stretches never overlap
    while True:
        label = next_task(counters)
        if label >= labels:
            return
        low, high, size, waiting = text.group_start[label], text.group_start[label + 1], 0, 0
        while True:
            first, last = _extend(text, tally, low, high, size, needed[size + 1], table, counters)
            for row in range(first, last):
                if table.support[row] >= needed[size + 2]:
                    pending[waiting] = row
                    waiting += 1
            if waiting == 0 or counters[STOP]:
                break
            waiting -= 1
            row = pending[waiting]
            low, high, size = table.anchor[row], table.anchor[row] + table.extent[row], table.size[row]


@kernel
def _extend(
    text: Text, tally: Tally, low: int, high: int, size: int, needed: int, table: Table, counters: Ints
) -> tuple[int, int]:
    """Sort a pattern's stretch by the next label, and add a row for each frequent extension."""
    kinds = _count(text, tally, low, high, size)
    frequent = 0
    for slot in tally.seen[:kinds]:
        frequent += slot != 0 and tally.support[slot] >= needed
    first, last = claim_rows(table, counters, frequent) if frequent else (0, 0)
    if frequent and kinds > 1:
        tally.seen[:kinds].sort()
    row, cursor = first, low
    for slot in tally.seen[:kinds]:
        if row < last and slot != 0 and tally.support[slot] >= needed:
            table.support[row], table.size[row] = tally.support[slot], size + 1
            table.anchor[row], table.extent[row] = cursor, tally.hits[slot]
            row += 1
        tally.hits[slot], cursor = cursor, cursor + tally.hits[slot]
    if frequent and kinds > 1:
        _scatter(text, tally, low, high, size)
    for slot in tally.seen[:kinds]:
        tally.hits[slot] = 0
    return first, last


@kernel
def _count(text: Text, tally: Tally, low: int, high: int, size: int) -> int:
    """Count positions and windows by next label; slot 0 is END. A stretch is in window order."""
    kinds = 0
    for position in text.positions[low:high]:
        slot, window = text.next_label[position + size] + 1, text.window[position]
        if tally.hits[slot] == 0:
            tally.seen[kinds], tally.support[slot], tally.last_window[slot] = slot, 0, -1
            kinds += 1
        tally.hits[slot] += 1
        tally.support[slot] += tally.last_window[slot] != window
        tally.last_window[slot] = window
    return kinds


@kernel
def _scatter(text: Text, tally: Tally, low: int, high: int, size: int) -> None:
    """A stable counting sort; `tally.hits` holds where each slot's stretch begins."""
    for index in range(low, high):
        tally.moved[index - low] = text.positions[index]
    for position in tally.moved[: high - low]:
        slot = text.next_label[position + size] + 1
        text.positions[tally.hits[slot]] = position
        tally.hits[slot] += 1
