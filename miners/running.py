"""Runs a kernel on all cores, within the limits, showing progress and heeding Ctrl-C."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from lpami.miners import output
from lpami.miners.criteria import Criteria
from lpami.miners.output import Output, Table
from lpami.model.arrays import Ids, Ints
from lpami.model.errors import LimitError, Message, Option
from lpami.model.limits import Limits
from lpami.runtime.compiled import compiling_seconds
from lpami.runtime.progress import Progress, silent

ADVICE = Message(
    "Raise ", Option("support"), ", set ", Option("max_edges"), ", or ask for only the commonest with ", Option("limit")
)
QUIET_SECONDS = 0.5


class Engine(Protocol):
    """Some graphs, indexed for any number of searches."""

    slows_with_size: bool  # whether one large pattern can cost more than all the small ones

    def prepare(self, criteria: Criteria, first: Output) -> Callable[[Output], Callable[[], object]]:
        """Set up one search. The result gives each thread its work."""

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        """Fill in the rows' edges, one pattern after another, as (tail node, head node, arc kind)."""


class SearchResult(NamedTuple):
    """The patterns that one search found. It is not `complete` if it stopped at too many."""

    table: Table
    rows: Ids  # those that are results
    complete: bool


class Budget:
    """The limits of one request, which may take several searches."""

    def __init__(self, limits: Limits, progress: Progress = silent, advice: str = ADVICE) -> None:
        self.limits = limits
        self.bytes = min(
            int(limits.megabytes * (1 << 20)), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        )
        self._progress = progress
        self._advice = advice
        self._started = time.monotonic() - compiling_seconds()

    def too_many_patterns(self) -> LimitError:
        return self._error(f"There are more than {self.limits.patterns:,} patterns, which is the limit", "patterns")

    def out_of_memory(self) -> LimitError:
        return self._error(f"The search needs more than its memory limit of {self.bytes >> 20:,} MB", "megabytes")

    def check_time(self, stage: str, done: int, total: int | None = None) -> None:
        """Raise LimitError once the time is up. A search that is no longer quick reports its progress here."""
        seconds = time.monotonic() - compiling_seconds() - self._started
        if seconds > self.limits.seconds:
            raise self._error(f"The search reached its time limit of {self.limits.seconds:g} s", "seconds")
        if seconds > QUIET_SECONDS:
            self._progress(stage, done, total)

    def _error(self, cause: str, limit: str) -> LimitError:
        return LimitError(f"{cause}. ", self._advice, "; or raise ", Option(f"limits.{limit}"), ".")


def search(engine: Engine, criteria: Criteria, most: int, budget: Budget) -> SearchResult:
    """Find the patterns that meet the criteria, on all cores. The result is complete if there are at most `most`."""
    outputs = output.new_outputs(budget.bytes, most)
    table, shared, _ = outputs[0]
    work = engine.prepare(criteria, outputs[0])
    run_together([*map(work, outputs)], shared, budget, "Mining patterns", output.PATTERNS)
    table = Table(*(column[: shared[output.ROWS]] for column in table))
    rows = np.flatnonzero(table.support != 0).astype(np.int32)
    return SearchResult(table, rows, not shared[output.STOP] and len(rows) <= most)


def run_together(
    jobs: Sequence[Callable[[], object]],
    shared: Ints,
    budget: Budget,
    stage: str,
    counter: int,
    total: int | None = None,
) -> None:
    """Each job gets a thread, and is told to stop at the time limit or on Ctrl-C. `shared[counter]` is the progress."""
    errors: list[BaseException] = []

    def run(job: Callable[[], object]) -> None:
        try:
            job()
        except BaseException as error:
            errors.append(error)
            shared[output.STOP] = output.CANCELLED

    threads = [threading.Thread(target=partial(run, job), daemon=True) for job in jobs]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                budget.check_time(stage, int(shared[counter]), total)
                thread.join(0.05)
    except BaseException:
        shared[output.STOP] = output.CANCELLED
        raise
    if errors:
        raise errors[0]
    if shared[output.STOP] == output.OUT_OF_MEMORY:
        raise budget.out_of_memory()
