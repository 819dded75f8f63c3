"""Finds every frequent pattern, or exactly the commonest, with the engine that fits the graphs."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from lpami.core.compiled import announcing_compilation
from lpami.core.errors import InputError
from lpami.core.graphs import GraphSet, Ints
from lpami.core.limits import Limits
from lpami.core.progress import Progress, silent
from lpami.core.wording import counted
from lpami.miners import paths
from lpami.miners.edge_sets import EdgeSetEngine
from lpami.miners.engine import NEVER, Budget, Engine, Found, load_kernel, run_search
from lpami.miners.results import Patterns
from lpami.miners.support import Support, resolve_support

DEFAULT_COUNT = 30
FEW = 20_000  # patterns that are quicker to list than to bisect among


class Miner:
    """Indexes graphs that are either all paths, or each have unique labels."""

    def __init__(self, graphs: GraphSet, progress: Progress = silent) -> None:
        self.graphs = graphs
        with announcing_compilation(progress):
            self._engine: Engine = paths.PathEngine(graphs) if paths.fits(graphs) else EdgeSetEngine(graphs)
            load_kernel(self._engine)

    def mine(
        self,
        support: Support | None = None,
        *,
        max_edges: int | None = None,
        limit: int | None = None,
        limits: Limits | None = None,
    ) -> Patterns:
        """The patterns in at least `support` windows, or with `limit` only that many of the commonest.

        With no support: the `limit` (by default 30) commonest patterns that have two or more labels.
        """
        for name, value in (("--max-edges", max_edges), ("--limit", limit)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be at least 1.")
        least = None if support is None else resolve_support(support, len(self.graphs))
        request = _Request(
            self._engine,
            Budget(limits or Limits()),
            largest=min(self._engine.largest_size, max_edges or NEVER),
            two_labels=least is None,
        )
        count = limit or (DEFAULT_COUNT if least is None else None)
        if count is None:
            found = request.everything(request.needed(least or 1))
        else:
            found = request.commonest(count + 1, range(least or 1, len(self.graphs) + 1))
        rows = found.search.ranking(found.table)
        rows = rows[found.search.has_two_labels(found.table)[rows]] if request.two_labels else rows
        patterns = Patterns(self.graphs, found, rows[:count], least, has_more=len(rows[:count]) < len(rows))
        return patterns if len(rows) else replace(patterns, hint=self._hint(least))

    def highest_support(self) -> int:
        """That of the commonest pattern; 0 if the graphs have no edges."""
        request = _Request(self._engine, Budget(Limits()), largest=1, two_labels=False)
        found = request.commonest(1, range(1, len(self.graphs) + 1))
        return int(found.table.support.max(initial=0))

    def _hint(self, least: int | None) -> str:
        if not len(self.graphs):
            return "No visit passes the view's filters. Widen them."
        if not (highest := self.highest_support()):
            return "No window has two linked visits, so no support gives a pattern. Try a longer --granularity."
        if least is None:
            return f"No pattern has two labels. Those of one label start at --support {highest}."
        return (
            f"No pattern is in {least:,} or more of the {counted(len(self.graphs), 'window')}. "
            f"The commonest is in {highest:,}: try --support {highest} or lower."
        )


@dataclass
class _Request:
    engine: Engine
    budget: Budget
    largest: int
    two_labels: bool

    def needed(self, support: int, up_to_size: int = NEVER) -> Ints:
        """Ask for `support` of patterns up to a size, and for one more of larger patterns."""
        sizes = np.arange(self.largest + 3)
        return np.where(sizes > self.largest, NEVER, support + (sizes > up_to_size))

    def everything(self, needed: Ints) -> Found:
        found = run_search(self.engine, needed, self.budget.rows, self.budget)
        if not found.complete:
            raise self.budget.too_many_patterns()
        return found

    def commonest(self, count: int, supports: range) -> Found:
        """A table that holds the first `count` patterns in rank order, and few others.

        A pattern ranks after each of its parts, so the patterns down to any (support, size) are the
        result of one search. Where a first try finds too many, bisection finds that boundary with
        searches that stop at `count`, and so never walks into a huge family of ties.
        """
        supports = range(max(supports.start, self._edge_support(count)), supports.stop)
        found = run_search(
            self.engine, self.needed(supports.start), min(FEW + 2 * count, self.budget.rows), self.budget
        )
        if found.complete:
            return found
        too_high = bisect_left(supports, True, key=lambda support: not self._has(count, self.needed(support)))
        support = supports[max(too_high - 1, 0)]
        size = bisect_left(range(self.largest), True, key=lambda size: self._has(count, self.needed(support, size)))
        return self.everything(self.needed(support, size))

    def _edge_support(self, count: int) -> int:
        """A support that `count` single edges reach, so the commonest patterns do too; 0 if there is none."""
        search, table, _ = run_search(self.engine, replace(self, largest=1).needed(1), self.budget.rows, self.budget)
        supports = table.support[search.has_two_labels(table)] if self.two_labels else table.support
        return int(np.sort(supports)[-count]) if len(supports) >= count else 0

    def _has(self, count: int, needed: Ints) -> bool:
        rows = 2 * count
        while True:
            search, table, complete = run_search(self.engine, needed, min(rows, self.budget.rows), self.budget)
            eligible = search.has_two_labels(table).sum() if self.two_labels else len(table.support)
            if eligible >= count or complete:
                return bool(eligible >= count)
            if rows >= self.budget.rows:
                raise self.budget.too_many_patterns()
            rows *= 4
