"""Finds exactly the commonest patterns without listing the rest, which may be countless."""

from bisect import bisect_left

from lpami.miners.query import ALL, INDUCED, NEVER, Query
from lpami.miners.ranking import Ranking
from lpami.miners.running import Budget, Engine, Found, search
from lpami.model.limits import Limits

FEW = 20_000  # patterns that are quicker to list than to bisect among


def everything(engine: Engine, query: Query, budget: Budget, at_least: int = 0) -> Found:
    found = search(engine, query, max(budget.limits.patterns, at_least), budget)
    if not found.complete:
        raise budget.too_many_patterns()
    return found


def commonest(engine: Engine, query: Query, count: int, highest: int, budget: Budget) -> Found:
    """A table that holds the query's first `count` patterns in rank order, and few others."""
    by_size = engine.slows_with_size and query.keep == ALL
    return (_size_by_size if by_size else _by_support)(engine, query, count, highest, budget)


def _by_support(engine: Engine, query: Query, count: int, highest: int, budget: Budget) -> Found:
    """The support comes down from `highest`, in steps that shorten as the patterns add up, since a search far below
    the right support can be far slower. If a step finds too many, bisection finds the support and then the size
    at which the count is reached, with searches that stop there, and so never walks into a huge family of ties.
    """
    support, above = max(highest, query.support), highest + 1

    def at(support: int) -> Query:
        return query if support == query.support else query._replace(support=support, tie_size=NEVER)

    while (found := search(engine, at(support), FEW + 2 * count, budget)).complete:
        if len(found.rows) >= count or support == query.support:
            return found
        step = 0.65 + 0.33 * len(found.rows) / count
        support, above = max(int(support * step), query.support), support

    def has_enough(query: Query) -> bool:
        return not search(engine, query, count - 1, budget).complete

    higher = range(support + 1, above)
    support += bisect_left(higher, True, key=lambda each: not has_enough(at(each)))
    query = at(support)
    if query.keep in (ALL, INDUCED):  # whether a pattern is closed depends on the larger ones
        size = 1
        while size < NEVER and not has_enough(query._replace(tie_size=size)):
            size *= 2
        sizes = range(size // 2 + 1, size)
        size = sizes.start + bisect_left(sizes, True, key=lambda each: has_enough(query._replace(tie_size=each)))
        query = query._replace(tie_size=size)
    return everything(engine, query, budget, at_least=Limits.patterns)  # ties that will be cut off


def _size_by_size(engine: Engine, query: Query, count: int, highest: int, budget: Budget) -> Found:
    """Small patterns set the bar for larger ones."""
    size = query.min_edges + 2
    while True:
        found = _by_support(engine, query._replace(max_edges=min(size, query.max_edges)), count, highest, budget)
        if size >= query.max_edges or found.table.size.max(initial=0) < size:
            return found
        if len(found.rows) >= count:
            ranking = Ranking(engine, found)
            query = query._replace(support=int(ranking.supports[count - 1]), tie_size=int(ranking.sizes[count - 1]))
        size += 1 + size // 8
