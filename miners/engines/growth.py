"""Walks the tree of least DFS codes on all cores.

Each thread goes depth first. When another is idle, it is offered the shallowest row that is still pending, and
rebuilds that row's ancestors for itself.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lpami.miners.criteria import Criteria
from lpami.miners.engines import codes
from lpami.miners.engines.codes import NONE, Code, Order, Trial, is_least, pop, push, start
from lpami.miners.kinds import Kinds
from lpami.miners.output import (
    FINISHED,
    OFFERED,
    OUT_OF_MEMORY,
    STOP,
    TAKEN,
    Output,
    add_row,
    lazy_zeros,
    next_task,
    stopped,
)
from lpami.model.arrays import Ids, Ints
from lpami.runtime.compiled import fetch_and_add, kernel, peek, yield_core

SIZE, BOTTOM, TOP = 0, 1, 2  # what `Walker.state` holds: the code's edges, and the two ends of `pending`


class Walker(NamedTuple):
    """One thread's place in the tree."""

    kinds: Kinds
    order: Order
    criteria: Criteria
    output: Output
    offers: Ints  # rows for any thread to take; 0 where none has been offered yet
    code: Code
    trial: Trial
    state: Ints
    pending: Ids
    row: Ids  # per step of the code
    lineage: Ids
    marks: Ints


def walkers(kinds: Kinds, labels: int, edges: int, criteria: Criteria, first: Output) -> Callable[[Output], Walker]:
    """Offer a row for each label at which a code may start. No graph has more than `edges` edges."""
    order, offers = codes.order_kinds(kinds, labels, criteria), lazy_zeros(len(first.table.size), np.int64)
    _offer_roots(order.roots, first, offers)
    size = codes.largest_size(edges, criteria)

    def walker(output: Output) -> Walker:
        state, marks = np.zeros((2, size + 16), np.int64)
        row, lineage = np.full((2, size + 16), NONE, np.int32)
        pending = lazy_zeros(len(offers), np.int32)
        return Walker(
            kinds, order, criteria, output, offers, *codes.new_code(size), state, pending, row, lineage, marks
        )

    return walker


@kernel
def walk(walker: Walker, enter: Callable[[Walker, Any, int, bool], None], engine: Any) -> None:
    """`enter(walker, engine, size, is_new)` works out the pattern in hand; a new one is reported and proposes more."""
    table, state = walker.output.table, walker.state
    while True:
        task = _wait_for_task(walker)
        if task == 0:
            return
        ancestors = _list_missing_ancestors(walker, task)
        state[BOTTOM], state[TOP], walker.pending[0] = 0, 1, task
        while state[BOTTOM] < state[TOP] and not stopped(walker.output):
            is_new = ancestors == 0
            if is_new:
                _share(walker)
                state[TOP] -= 1
            else:
                ancestors -= 1
            row = walker.pending[state[TOP]] if is_new else walker.lineage[ancestors]
            _go_to(walker, row)
            enter(walker, engine, table.size[row] + 0, is_new)
        fetch_and_add(walker.output.shared, FINISHED, 1)


@kernel
def propose(walker: Walker, tail: int, head: int, arc: int) -> None:
    """Visit the pattern in hand with this step added, if that is a least code."""
    step, table = walker.state[SIZE] + 1, walker.output.table
    if step > codes.MOST_EDGES:
        walker.output.shared[STOP] = OUT_OF_MEMORY
        return
    push(walker.code, walker.kinds, walker.order, step, tail, head, arc)
    if is_least(walker.code, walker.order, walker.trial, step, walker.output):
        row = add_row(walker.output, step, walker.row[step - 1], arc)
        table.tail[row], table.head[row], walker.pending[walker.state[TOP]] = tail, head, row
        walker.state[TOP] += not stopped(walker.output)
    pop(walker.code, step)


@kernel
def _offer_roots(labels: Ids, output: Output, offers: Ints) -> None:
    for label in labels:
        row = add_row(output, 0, 0, label)
        if stopped(output):
            return
        _offer(output, offers, row)


@kernel
def _offer(output: Output, offers: Ints, row: int) -> None:
    fetch_and_add(offers, fetch_and_add(output.shared, OFFERED, 1), row)


@kernel
def _share(walker: Walker) -> None:
    shared, state = walker.output.shared, walker.state
    if state[TOP] - state[BOTTOM] > 1 and peek(shared, TAKEN) > peek(shared, OFFERED):
        _offer(walker.output, walker.offers, walker.pending[state[BOTTOM]])
        state[BOTTOM] += 1


@kernel
def _wait_for_task(walker: Walker) -> int:
    """A row; or 0 once every offer has been worked through, for then no more can come."""
    shared, ticket = walker.output.shared, next_task(walker.output)
    while not stopped(walker.output):
        row = peek(walker.offers, ticket) if ticket < len(walker.offers) else 0
        if row or peek(shared, FINISHED) == peek(shared, OFFERED):
            return row
        yield_core()
    return 0


@kernel
def _list_missing_ancestors(walker: Walker, row: int) -> int:
    """Put in `lineage`, deepest first, the row's ancestors that are not in hand, and return how many."""
    table, count = walker.output.table, 0
    while table.size[row]:
        row = table.parent[row]
        if table.size[row] <= walker.state[SIZE] and walker.row[table.size[row]] == row:
            break
        walker.lineage[count] = row
        count += 1
    return count


@kernel
def _go_to(walker: Walker, row: int) -> None:
    """Make a row the pattern in hand. Its parent must be that, or one of its ancestors."""
    table = walker.output.table
    size, arc = table.size[row], table.arc[row]
    for step in range(walker.state[SIZE], max(size - 1, 0), -1):
        pop(walker.code, step)
    if size:
        push(walker.code, walker.kinds, walker.order, size, table.tail[row], table.head[row], arc)
        walker.marks[size] = walker.marks[size - 1] | walker.criteria.marks[arc >> 1]
    else:
        start(walker.code, walker.order, arc)
    walker.state[SIZE], walker.row[size] = size, row
