"""What every search engine provides, and how its kernel is run on all cores within the limits."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lpami.core.compiled import fetch_and_add, kernel
from lpami.core.errors import LimitError
from lpami.core.graphs import Ints
from lpami.core.limits import Limits
from lpami.core.machine import cores

NEVER = 1 << 62  # a support that no pattern has
BYTES_PER_PATTERN = 80  # its row in a Table, and ranking it
ADVICE = "Raise --support, set --max-edges, or ask for only the commonest with --limit"

# The counters that a search's threads share, a cache line apart.
NEXT_TASK, ROWS, STOP = 0, 8, 16
TABLE_FULL, OUT_OF_MEMORY, CANCELLED = 1, 2, 3


class Table(NamedTuple):
    """One row per pattern found. What `anchor` and `extent` mean is up to the engine."""

    support: Ints
    size: Ints  # edges
    anchor: Ints
    extent: Ints


class Structure(NamedTuple):
    """One pattern, with each of its occurrences as a row that holds a graph edge per pattern edge."""

    labels: Ints
    edges: Ints  # [edges, 2], positions in `labels`
    occurrences: Ints  # [occurrences, edges], in the order of their windows


@dataclass
class Budget:
    """The limits of one request, which may take several searches."""

    limits: Limits
    started: float = field(default_factory=time.monotonic)

    @property
    def bytes(self) -> int:
        return self.limits.megabytes << 20

    @property
    def rows(self) -> int:
        return min(self.limits.patterns, self.bytes // 2 // BYTES_PER_PATTERN)

    def too_many_patterns(self) -> LimitError:
        if self.rows < self.limits.patterns:
            return self.out_of_memory()
        return LimitError(
            f"There are more than {self.rows:,} patterns, which is the limit. {ADVICE}; or raise --max-patterns."
        )

    def out_of_memory(self) -> LimitError:
        return LimitError(
            f"Mining needs more than its memory limit of {self.limits.megabytes:,} MB. {ADVICE}; or raise --max-memory."
        )

    def check_time(self) -> None:
        if time.monotonic() - self.started > self.limits.seconds:
            raise LimitError(
                f"Mining reached its time limit of {self.limits.seconds:g} s. {ADVICE}; or raise --max-seconds."
            )


class Search(Protocol):
    """One run of an engine, and the meaning of the table that it fills."""

    def run(self, needed: Ints, table: Table, counters: Ints, spare_bytes: int) -> None:
        """One thread's share of finding the patterns whose support is at least `needed[edges]`.

        `needed` never decreases, and is NEVER for two sizes past the largest.
        """

    def has_two_labels(self, table: Table) -> NDArray[np.bool_]: ...

    def ranking(self, table: Table) -> Ints:
        """The rows by falling support, then rising size, then alphabetically."""

    def structure(self, table: Table, row: int) -> Structure: ...


class Engine(Protocol):
    """Some graphs, indexed for any number of searches."""

    largest_size: int  # no pattern has more edges

    def prepare(self) -> Search: ...


class Found(NamedTuple):
    search: Search
    table: Table
    complete: bool


@kernel
def claim_rows(table: Table, counters: Ints, count: int) -> tuple[int, int]:
    """Reserve up to `count` rows, all of which the caller must fill. Too few left stops the search."""
    first = fetch_and_add(counters, ROWS, count)
    if first + count > len(table.support):
        counters[STOP] = TABLE_FULL
    return first, min(first + count, len(table.support))


@kernel
def next_task(counters: Ints) -> int:
    """The lowest number that no thread has taken yet; NEVER once the search has stopped."""
    return NEVER if counters[STOP] else fetch_and_add(counters, NEXT_TASK, 1)


def run_search(engine: Engine, needed: Ints, rows: int, budget: Budget) -> Found:
    """Find up to `rows` patterns."""
    search, table = engine.prepare(), Table(*np.empty((4, rows), np.int64))
    counters = np.zeros(STOP + 1, np.int64)
    threads = cores()
    spare_bytes = budget.bytes // 2 // threads
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = [pool.submit(search.run, needed, table, counters, spare_bytes) for _ in range(threads)]
            while wait(running, timeout=0.05).not_done:
                budget.check_time()
        except BaseException:  # the time limit, or Ctrl-C
            counters[STOP] = CANCELLED
            raise
    for thread in running:
        thread.result()
    if counters[STOP] == OUT_OF_MEMORY:
        raise budget.out_of_memory()
    return Found(search, Table(*(column[: counters[ROWS]] for column in table)), not counters[STOP])


def load_kernel(engine: Engine) -> None:
    """An empty search, so that compiling never counts against a time limit."""
    engine.prepare().run(np.full(3, NEVER), Table(*np.empty((4, 0), np.int64)), np.full(STOP + 1, CANCELLED), 0)
