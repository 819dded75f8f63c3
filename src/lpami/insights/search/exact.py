"""Finds the exact occurrences of a query. They are given as positions in the index, in the order of their windows."""

import numpy as np

from lpami.insights.search.index import ABSENT, SearchIndex
from lpami.insights.search.networks import EdgeSteps, Occurrences, occasions_of
from lpami.model.arrays import Flags, Ints, joined, spans
from lpami.model.errors import LimitError
from lpami.model.graphs.queries import Query

MOST_CELLS = 30_000_000
_TOO_OPEN = "The query has too many * for windows this large. Name more of its labels."


def occurrences(index: SearchIndex, query: Query) -> Occurrences:
    """Every time that the query happens."""
    if query.shape == "merged":
        return _of_network(index, query, _in_merged(index, query))
    rows = _in_sequence(index, query)
    return Occurrences(rows, [rows[:, edge[:2]] for edge in query.edges])


def _in_sequence(index: SearchIndex, query: Query) -> Ints:
    """A row for each match of a sequence query, with a column for each node.

    From each position at which a match could open, each run goes to its first match after those that it must follow. Of
    the matches that end together only the tightest counts, so `a a b b` has one `a ~> b`.
    """
    starts = [_run_starts(index, query, run) for run in query.runs]
    openings = _by_moment(index, np.unique(joined(starts)))
    found = np.repeat(openings[:, None], len(query.nodes) + 1, axis=1)  # the last column keeps the opening
    for run, own in zip(query.runs, starts, strict=True):
        found = _with_run(index, query, run, own, found)
    found = found[:, :-1]
    return np.asarray(found[np.diff(index.moment[found].max(axis=1), append=-1) != 0])


def _run_starts(index: SearchIndex, query: Query, run: list[int]) -> Ints:
    """The positions at which one of the query's runs of neighbouring nodes matches, in order of time."""
    starts = np.flatnonzero(index.has(query.nodes[run[0]], slice(None)))
    for step, node in enumerate(run[1:], start=1):
        starts = starts[index.linked[starts + step - 1]]
        starts = starts[index.has(query.nodes[node], starts + step)]
    for source, target, later in query.edges:
        if later and source in run and target in run:
            starts = starts[
                index.latest_at_second[starts + run.index(source)] < index.at_second[starts + run.index(target)]
            ]
    return _by_moment(index, starts)


def _by_moment(index: SearchIndex, positions: Ints) -> Ints:
    return positions[np.argsort(index.moment[positions], kind="stable")]


def _with_run(index: SearchIndex, query: Query, run: list[int], starts: Ints, found: Ints) -> Ints:
    """The rows of `found` in whose window the run fits, with its positions filled in."""
    window, earliest = index.window[found[:, -1]], index.at_second.min(initial=0)
    choice = np.searchsorted(index.moment[starts], index.moment[found[:, -1]])
    for source, target, later in query.edges:
        if later and target in run and source not in run:
            keys = index.window[starts] << 40 | index.at_second[starts + run.index(target)] - earliest
            after = np.searchsorted(
                keys, window << 40 | index.latest_at_second[found[:, source]] - earliest, side="right"
            )
            choice = np.maximum(choice, after)
    fits = np.append(index.window[starts], ABSENT)[choice] == window
    kept: Ints = found[fits]
    kept[:, run] = starts[choice[fits], None] + np.arange(len(run))
    return kept


def _in_merged(index: SearchIndex, query: Query) -> Ints:
    """A row for each match of a merged query, with the index's node for each of the query's.

    The table is built a column at a time, and each edge filters it as soon as both of its ends are there.
    """
    window, table = np.arange(index.windows), np.empty((index.windows, 0), np.int64)
    placed: list[int] = []
    for node in _joining_order(query):
        if (label := query.nodes[node]) is None:
            counts = np.diff(index.node_start)[window]
            if counts.sum() * (len(placed) + 2) > MOST_CELLS:
                raise LimitError(_TOO_OPEN)
            column = spans(index.node_start[window], counts)
            window, table = np.repeat(window, counts), np.repeat(table, counts, axis=0)
            fits = (table != column[:, None]).all(axis=1)
        else:
            fits = (column := index.node_of(window, label)) != ABSENT
        window, table = window[fits], np.column_stack((table[fits], column[fits]))
        placed.append(node)
        for source, target, later in query.edges:
            if node in (source, target) and source in placed and target in placed:
                a, b = table[:, placed.index(source)], table[:, placed.index(target)]
                fits = comes_later(index, a, b) if later else index.step_between(a, b) != ABSENT
                window, table = window[fits], table[fits]
    return table[:, np.argsort(placed)]


def comes_later(index: SearchIndex, first: Ints, second: Ints) -> Flags:
    """Whether some visit to the second node starts after some visit to the first."""
    return index.first_started[first] < index.last_start[second]


def _joining_order(query: Query) -> list[int]:
    """The order in which to match the nodes: the named ones, and then always that with most edges to those before."""
    order = [node for node, label in enumerate(query.nodes) if label is not None]
    while rest := [node for node in range(len(query.nodes)) if node not in order]:
        ends = [{source, target} for source, target, later in query.edges if not later]
        order.append(max(rest, key=lambda node: sum(node in pair and pair <= {*order, node} for pair in ends)))
    return order


def _of_network(index: SearchIndex, query: Query, matches: Ints) -> Occurrences:
    """The occurrences behind the matches of a merged query.

    A node with no edge counts as a step from a visit to itself.
    """
    node, steps, positions = index.node, np.flatnonzero(index.linked), np.arange(len(index.node))
    linked = EdgeSteps.of(steps[:0], node[steps] << 32 | node[steps + 1], steps, steps + 1)
    visits = EdgeSteps.of(steps[:0], node, positions, positions)
    parts = []
    for source, target, later in query.edges:
        pairs = matches[:, source] << 32 | matches[:, target]
        parts.append(_later_steps(index, pairs) if later else linked._replace(wanted=pairs))
    with_edges = {end for edge in query.edges for end in edge[:2]}
    alone = [visits._replace(wanted=column) for number, column in enumerate(matches.T) if number not in with_edges]
    return Occurrences(occasions_of(parts + alone), [part.steps_with(np.unique(part.wanted)) for part in parts])


def _later_steps(index: SearchIndex, pairs: Ints) -> EdgeSteps:
    """The steps for a `~>` edge between pairs of nodes.

    Each visit to the second node is paired with the latest visit to the first, if there was one since its own last.
    """
    keys, positions, times = np.unique(pairs), np.lexsort((index.at_second, index.node)), np.unique(index.at_second)
    visits = EdgeSteps(keys, index.node[positions], positions[:, None])
    first, count = visits.ranges(keys >> 32)
    if count.sum() > MOST_CELLS // 8:
        raise LimitError(_TOO_OPEN)
    key, earlier = np.repeat(keys, count), np.lexsort((index.latest_at_second, index.node))[spans(first, count)]
    target, after = key & 0xFFFFFFFF, times.searchsorted(index.latest_at_second[earlier], "right")
    following = np.searchsorted(
        visits.keys << 32 | times.searchsorted(index.at_second[positions]), target << 32 | after
    )
    is_last = (np.diff(key, append=-1) != 0) | (np.diff(following, append=-1) != 0)
    kept = is_last & (np.append(visits.keys, ABSENT)[following] == target)
    return EdgeSteps.of(pairs, key[kept], earlier[kept], positions[following[kept]])
