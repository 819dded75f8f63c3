"""The exact occurrences of a query, as rows of places in the index, in the order of their windows."""

import numpy as np

from lpami.core.arrays import Flags, Ints, spans
from lpami.core.errors import LimitError
from lpami.core.queries import Query
from lpami.insights.search.index import ABSENT, Index

MOST_CELLS = 30_000_000


def occurrences(index: Index, query: Query) -> Ints:
    """Every occurrence of a plain sequence; of any other query, the earliest in each window."""
    return _in_sequence(index, query) if query.shape == "sequence" else _in_merged(index, query)


def _in_sequence(index: Index, query: Query) -> Ints:
    """Each run goes to its first match after those that it must follow, which leaves most room for the rest."""
    found = None
    for run in query.runs:
        starts = _run_starts(index, query, run)
        if found is None:
            firsts = starts if len(query.runs) == 1 else starts[np.diff(index.window[starts], prepend=-1) != 0]
            found = np.repeat(firsts[:, None], len(query.nodes), axis=1)
        else:
            found = _after_earlier_runs(index, query, run, starts, found)
            firsts = found[:, run[0]]
        found[:, run] = firsts[:, None] + np.arange(len(run))
    assert found is not None
    return found


def _run_starts(index: Index, query: Query, run: list[int]) -> Ints:
    starts = np.flatnonzero(index.has(query.nodes[run[0]], slice(None)))
    for step, node in enumerate(run[1:], start=1):
        starts = starts[index.linked[starts + step - 1]]
        starts = starts[index.has(query.nodes[node], starts + step)]
    for source, target, later in query.edges:
        if later and source in run and target in run:
            starts = starts[index.at[starts + run.index(source)] < index.at[starts + run.index(target)]]
    return starts


def _after_earlier_runs(index: Index, query: Query, run: list[int], starts: Ints, found: Ints) -> Ints:
    window, earliest = index.window[found[:, query.runs[0][0]]], index.at.min(initial=0)
    choice = np.searchsorted(index.window[starts], window)
    for source, target, later in query.edges:
        if later and target in run and source not in run:
            keys = index.window[starts] << 40 | index.at[starts + run.index(target)] - earliest
            after = np.searchsorted(keys, window << 40 | index.at[found[:, source]] - earliest, side="right")
            choice = np.maximum(choice, after)
    fits = np.append(index.window[starts], ABSENT)[choice] == window
    kept: Ints = found[fits]
    kept[:, run[0]] = starts[choice[fits]]
    return kept


def _in_merged(index: Index, query: Query) -> Ints:
    """A table of nodes, one column per query node, that each further node joins and each edge filters."""
    window, table = np.arange(index.windows), np.empty((index.windows, 0), np.int64)
    placed: list[int] = []
    for node in _joining_order(query):
        if (label := query.nodes[node]) is None:
            counts = np.diff(index.node_start)[window]
            if counts.sum() * (len(placed) + 2) > MOST_CELLS:
                raise LimitError("The query has too many * for windows this large. Name more of its labels.")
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
    nodes = table[np.diff(window, prepend=-1) != 0][:, np.argsort(placed)]
    return _witnesses(index, query, nodes)


def comes_later(index: Index, first: Ints, second: Ints) -> Flags:
    """Whether some visit to the second node starts after some visit to the first."""
    return index.at[index.first_place[first]] < index.at[index.last_place[second]]


def _joining_order(query: Query) -> list[int]:
    """Named nodes first, and then always the node with most edges to those placed."""
    order = [node for node, label in enumerate(query.nodes) if label is not None]
    while rest := [node for node in range(len(query.nodes)) if node not in order]:
        ends = [{source, target} for source, target, later in query.edges if not later]
        order.append(max(rest, key=lambda node: sum(node in pair and pair <= {*order, node} for pair in ends)))
    return order


def _witnesses(index: Index, query: Query, nodes: Ints) -> Ints:
    """Two places for each edge, and one for each node that has none."""
    linked = {node for edge in query.edges for node in edge[:2]}
    columns = [index.first_place[nodes[:, node]] for node in range(len(query.nodes)) if node not in linked]
    for source, target, later in query.edges:
        if later:
            columns += [index.first_place[nodes[:, source]], index.last_place[nodes[:, target]]]
        else:
            columns += [step := index.step_between(nodes[:, source], nodes[:, target]), step + 1]
    return np.column_stack(columns)
