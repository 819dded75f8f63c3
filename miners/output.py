"""Where a search's threads put their patterns, and how they keep within the limits together."""

import mmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Ids, Ints
from lpami.runtime.compiled import fetch_and_add, kernel, peek
from lpami.runtime.machine import cores

# The counters that the threads share. Those that change often are a cache line apart.
STOP, MOST_PATTERNS, MOST_BYTES, ROWS, PATTERNS, BYTES, TAKEN, OFFERED, FINISHED = 0, 1, 2, 8, 9, 10, 16, 17, 24
COUNTERS = 32
TOO_MANY, OUT_OF_MEMORY, CANCELLED = 1, 2, 3  # why to STOP
NEXT_ROW, UNCOUNTED = 0, 1  # a thread's own counters

BLOCK = 256  # the rows that a thread takes at a time
BYTES_PER_ROW = 64  # in the table, and in ranking it
BYTES_AT_A_TIME = 1 << 16


class Table(NamedTuple):
    """A row is a pattern, or with no support a step towards one. The first block is never read.

    The engines that grow patterns edge by edge add an arc, from node `tail` to node `head`, to a `parent` row.
    """

    support: Ids
    size: Ids  # edges
    parent: Ids
    arc: Ids
    tail: Ids
    head: Ids


class Output(NamedTuple):
    """One thread's access to the table."""

    table: Table
    shared: Ints
    own: Ints


class Space(NamedTuple):
    """A thread's working memory. It is as long as the memory limit, zero at first, and reserved before use."""

    words: Ints
    reserved: Ints  # one number


def lazy_zeros(length: int, dtype: Any) -> NDArray[Any]:
    """Costs only the pages that are written. numpy's own would take them two megabytes at a time."""
    return np.frombuffer(mmap.mmap(-1, length * np.dtype(dtype).itemsize, mmap.MAP_PRIVATE), dtype)


def new_outputs(most_bytes: int, most_patterns: int = 0) -> list[Output]:
    """One for each core. The table is as long as the memory limit allows."""
    shared = np.zeros(COUNTERS, np.int64)
    shared[[MOST_PATTERNS, MOST_BYTES, ROWS]] = min(most_patterns, 1 << 62), most_bytes, BLOCK
    capacity = most_bytes // BYTES_PER_ROW + BLOCK
    table = Table(*(lazy_zeros(capacity, np.int32) for _ in Table._fields))
    return [Output(table, shared, np.zeros(16, np.int64)) for _ in range(cores())]


def new_space(output: Output) -> Space:
    """Working memory for one thread. It takes no real memory until it is used."""
    return Space(lazy_zeros(output.shared[MOST_BYTES] // 8, np.int64), np.zeros(1, np.int64))


@kernel
def stopped(output: Output) -> bool:
    """Whether the search has been told to stop, by a limit or by Ctrl-C."""
    return peek(output.shared, STOP) != 0


@kernel
def next_task(output: Output) -> int:
    """The lowest number that no thread has taken yet."""
    return fetch_and_add(output.shared, TAKEN, 1)


@kernel
def add_row(output: Output, size: int, parent: int, arc: int) -> int:
    """Past the memory limit, this stops the search and gives a row of the first block."""
    row = output.own[NEXT_ROW]
    if row % BLOCK == 0:
        row = fetch_and_add(output.shared, ROWS, BLOCK) if _spend(output, BLOCK * BYTES_PER_ROW) else 0
    output.own[NEXT_ROW] = row + 1
    output.table.size[row], output.table.parent[row], output.table.arc[row] = size, parent, arc
    return int(row)


@kernel
def report(output: Output, row: int, support: int) -> None:
    """Make a row a result. The threads add up their results only now and then, so they overshoot a little."""
    output.table.support[row] = support
    output.own[UNCOUNTED] += 1
    if output.own[UNCOUNTED] == BLOCK:
        output.own[UNCOUNTED] = 0
        if fetch_and_add(output.shared, PATTERNS, BLOCK) + BLOCK > output.shared[MOST_PATTERNS]:
            output.shared[STOP] = TOO_MANY


@kernel
def reserve(output: Output, space: Space, end: int) -> bool:
    """Whether the words up to `end` may be used. If not, the search stops."""
    if end <= space.reserved[0]:
        return True
    more = max(8 * (end - space.reserved[0]), BYTES_AT_A_TIME)
    if not _spend(output, more):
        return False
    space.reserved[0] += more // 8
    return True


@kernel
def _spend(output: Output, count: int) -> bool:
    if fetch_and_add(output.shared, BYTES, count) + count > output.shared[MOST_BYTES]:
        output.shared[STOP] = OUT_OF_MEMORY
        return False
    return True
