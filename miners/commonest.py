"""Finds exactly the commonest patterns without listing the rest, which may be countless."""

from bisect import bisect_left

from lpami.miners.criteria import ALL, INDUCED, NEVER, Criteria
from lpami.miners.ranking import Ranking
from lpami.miners.running import Budget, Engine, SearchResult, search
from lpami.model.limits import Limits

FEW = 20_000  # patterns that are quicker to list than to bisect among


def everything(engine: Engine, criteria: Criteria, budget: Budget, at_least: int = 0) -> SearchResult:
    """All the patterns that meet the criteria. More than the limit and than `at_least` raise LimitError."""
    found = search(engine, criteria, max(budget.limits.patterns, at_least), budget)
    if not found.complete:
        raise budget.too_many_patterns()
    return found


def commonest(engine: Engine, criteria: Criteria, count: int, highest: int, budget: Budget) -> SearchResult:
    """A table that holds the first `count` patterns that meet the criteria, in rank order, and few others."""
    by_size = engine.slows_with_size and criteria.keep == ALL
    return (_size_by_size if by_size else _by_support)(engine, criteria, count, highest, budget)


def _by_support(engine: Engine, criteria: Criteria, count: int, highest: int, budget: Budget) -> SearchResult:
    """The support comes down from `highest`, in steps that shorten as the patterns add up, since a search far below
    the right support can be far slower. If a step finds too many, bisection finds the support and then the size
    at which the count is reached, with searches that stop there, and so never walks into a huge family of ties.
    """
    support, above = max(highest, criteria.support), highest + 1

    def at(support: int) -> Criteria:
        return criteria if support == criteria.support else criteria._replace(support=support, tie_size=NEVER)

    while (found := search(engine, at(support), FEW + 2 * count, budget)).complete:
        if len(found.rows) >= count or support == criteria.support:
            return found
        step = 0.65 + 0.33 * len(found.rows) / count
        support, above = max(int(support * step), criteria.support), support

    def has_enough(criteria: Criteria) -> bool:
        return not search(engine, criteria, count - 1, budget).complete

    higher = range(support + 1, above)
    support += bisect_left(higher, True, key=lambda each: not has_enough(at(each)))
    criteria = at(support)
    if criteria.keep in (ALL, INDUCED):  # whether a pattern is closed depends on the larger ones
        size = 1
        while size < NEVER and not has_enough(criteria._replace(tie_size=size)):
            size *= 2
        sizes = range(size // 2 + 1, size)
        size = sizes.start + bisect_left(sizes, True, key=lambda each: has_enough(criteria._replace(tie_size=each)))
        criteria = criteria._replace(tie_size=size)
    return everything(engine, criteria, budget, at_least=Limits.patterns)  # ties that will be cut off


def _size_by_size(engine: Engine, criteria: Criteria, count: int, highest: int, budget: Budget) -> SearchResult:
    """Small patterns set the bar for larger ones."""
    size = criteria.min_edges + 2
    while True:
        found = _by_support(engine, criteria._replace(max_edges=min(size, criteria.max_edges)), count, highest, budget)
        if size >= criteria.max_edges or found.table.size.max(initial=0) < size:
            return found
        if len(found.rows) >= count:
            ranking = Ranking(engine, found)
            criteria = criteria._replace(
                support=int(ranking.supports[count - 1]), tie_size=int(ranking.sizes[count - 1])
            )
        size += 1 + size // 8
