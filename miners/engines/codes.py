"""DFS codes, as in gSpan (Yan and Han, 2002): the pattern in hand, and whether it is written the least way.

A code lists a pattern's edges as a depth-first walk meets them. A step goes forwards to a new node, or backwards
from the newest node to itself or an ancestor. Backward steps sort before forward ones, and nearer tails before
farther ones; then arc kinds decide, by their rank. Of a pattern's many codes only the least is grown further.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.criteria import INDUCED, Criteria
from lpami.miners.kinds import Kinds, reverse
from lpami.miners.output import Output, Table, stopped
from lpami.model.arrays import Ids, ids
from lpami.runtime.compiled import kernel

NONE = -1
FRESH = -2
MOST_EDGES = (1 << 15) - 2  # in a pattern; so its nodes are numbered in 16 bits


class Order(NamedTuple):
    """Arc kinds are ranked by their tail's label, with loops first, and then the rarest first."""

    rank: Ids
    floor: Ids  # the lower of its rank and its reverse's; NONE if it is too rare to use
    tail_label: Ids
    roots: Ids  # the labels at which a code may start
    first_rank: Ids  # per label


class Code(NamedTuple):
    """Step 0 only places node 0. Step s also gives the half-edges 2s, from its tail, and 2s + 1, from its head."""

    steps: Ids  # rows of (tail, head, arc kind)
    nodes: Ids  # per step: how many there are after it
    floor: Ids  # per step: no arc kind with a lower floor may follow
    label: Ids  # per node
    parent: Ids
    first_half: Ids
    degree: Ids  # its half-edges
    next_half: Ids  # per half-edge: the next from the same node
    half_target: Ids
    half_kind: Ids


class Trial(NamedTuple):
    """An attempt to walk the pattern another way."""

    image: Ids  # of each of the code's nodes
    preimage: Ids
    unwalked: Ids  # per node, its half-edges not yet walked
    walked: Ids  # per edge
    choice: Ids  # per step, the half-edge taken


def order_kinds(kinds: Kinds, labels: int, criteria: Criteria) -> Order:
    """The ranks by which codes are compared, and the labels at which a search starts."""
    usable = kinds.support >= criteria.support
    tail_label = np.column_stack((kinds.source, kinds.target)).ravel()
    weight = np.bincount(tail_label, np.repeat(kinds.graphs, 2), labels)
    label_rank = np.argsort(np.lexsort((weight, np.arange(labels) != criteria.first_label)))
    rank = np.argsort(np.lexsort((np.repeat(kinds.support, 2), 1 - np.repeat(kinds.loop, 2), label_rank[tail_label])))
    along, against = rank[::2], rank[1::2]
    floor = np.where(usable, np.where(kinds.symmetric, along, np.minimum(along, against)), NONE)
    first_rank = np.full(labels, len(rank))
    np.minimum.at(first_rank, tail_label, rank)
    in_use = np.bincount(tail_label, np.repeat(usable, 2), labels) > 0
    roots = np.flatnonzero(in_use & ((np.arange(labels) == criteria.first_label) | (criteria.first_label < 0)))
    return Order(*map(ids, (rank, np.repeat(floor, 2), tail_label, roots[np.argsort(label_rank[roots])], first_rank)))


def new_code(edges: int) -> tuple[Code, Trial]:
    """An empty code with room for patterns of up to this many edges."""
    by_step, by_half = np.empty((11, edges + 3), np.int32), np.empty((3, 2 * edges + 6), np.int32)
    return Code._make((np.empty((edges + 3, 3), np.int32), *by_step[:6], *by_half)), Trial._make(by_step[6:])


def largest_size(edges: int, criteria: Criteria) -> int:
    """The most edges that a pattern can have, where the largest graph has `edges`."""
    return min(edges, criteria.max_edges, MOST_EDGES)


@kernel
def start(code: Code, order: Order, label: int) -> None:
    """Make the code that of a single node with this label."""
    code.steps[0, 0], code.steps[0, 1], code.steps[0, 2] = NONE, 0, NONE
    code.nodes[0], code.floor[0] = 1, order.first_rank[label]
    code.label[0], code.parent[0], code.first_half[0], code.degree[0] = label, NONE, NONE, 0


@kernel
def push(code: Code, kinds: Kinds, order: Order, step: int, tail: int, head: int, arc: int) -> None:
    """Add an arc from `tail` to `head` as this step. A head that is not in the code yet becomes a new node."""
    code.steps[step, 0], code.steps[step, 1], code.steps[step, 2] = tail, head, arc
    code.nodes[step] = max(code.nodes[step - 1], head + 1)
    code.floor[step] = order.rank[arc] if step == 1 else code.floor[step - 1]
    if head == code.nodes[step - 1]:
        code.label[head], code.parent[head] = order.tail_label[arc ^ 1], tail
        code.first_half[head], code.degree[head] = NONE, 0
    _link(code, 2 * step, tail, head, arc)
    if head != tail:
        _link(code, 2 * step + 1, head, tail, reverse(kinds, arc))


@kernel
def _link(code: Code, half: int, node: int, target: int, kind: int) -> None:
    code.next_half[half], code.half_target[half], code.half_kind[half] = code.first_half[node], target, kind
    code.first_half[node] = half
    code.degree[node] += 1


@kernel
def pop(code: Code, step: int) -> None:
    """Take back this step, which must be the last."""
    tail, head = code.steps[step, 0], code.steps[step, 1]
    code.first_half[tail] = code.next_half[2 * step]
    code.degree[tail] -= 1
    if head != tail:
        code.first_half[head] = code.next_half[2 * step + 1]
        code.degree[head] -= 1


@kernel
def is_forward(code: Code, step: int) -> bool:
    """Whether this step added a node."""
    return bool(step == 0 or code.nodes[step] > code.nodes[step - 1])


@kernel
def has_edge(code: Code, tail: int, head: int, arc: int) -> bool:
    """Whether the pattern has an arc of this kind from `tail` to `head` already."""
    half = code.first_half[tail]
    while half != NONE and not (code.half_target[half] == head and code.half_kind[half] == arc):
        half = code.next_half[half]
    return bool(half != NONE)


@kernel
def may_add_node(code: Code, criteria: Criteria, size: int) -> bool:
    """Whether the pattern of `size` steps may get another node. Only induced patterns have a limit on nodes."""
    return bool(criteria.keep != INDUCED or code.nodes[size] < criteria.nodes)


@kernel
def is_least(code: Code, order: Order, trial: Trial, size: int, output: Output) -> bool:
    """Whether no other walk of the pattern of `size` steps gives a lesser code."""
    for node in range(code.nodes[size]):
        trial.preimage[node], trial.unwalked[node] = NONE, code.degree[node]
    for step in range(size + 1):
        trial.walked[step] = False
    for node in range(code.nodes[size]):
        if code.label[node] == code.label[0]:
            trial.image[0], trial.preimage[node] = node, 0
            if _has_lesser_walk(code, order, trial, size, output):
                return False
            trial.preimage[node] = NONE
    return True


@kernel
def _has_lesser_walk(code: Code, order: Order, trial: Trial, size: int, output: Output) -> bool:
    """Follow the code from `image[0]` in every possible way, looking for a lesser step. If none, undo all."""
    step, tried = 1, FRESH
    while step > 0:
        half = NONE
        if step <= size:
            if tried == FRESH and _has_lesser_step(code, order, trial, step):
                return True
            half = _next_equal_step(code, trial, step, tried)
        elif stopped(output):
            return True
        if half == NONE:
            step -= 1
            tried = trial.choice[step]
            if step:
                _walk(code, trial, step, tried, False)
        else:
            _walk(code, trial, step, half, True)
            step, tried = step + 1, FRESH
    return False


@kernel
def _has_lesser_step(code: Code, order: Order, trial: Trial, step: int) -> bool:
    tail, head, rank = code.steps[step, 0], code.steps[step, 1], order.rank[code.steps[step, 2]]
    deeper = code.nodes[step - 1] - 1
    while deeper != tail:
        if trial.unwalked[trial.image[deeper]]:
            return True
        deeper = code.parent[deeper]
    half = code.first_half[trial.image[tail]]
    while half != NONE:
        if not trial.walked[half >> 1]:
            its_head = trial.preimage[code.half_target[half]]
            its_head = code.nodes[step - 1] if its_head == NONE else its_head
            if its_head < head or (its_head == head and order.rank[code.half_kind[half]] < rank):
                return True
        half = code.next_half[half]
    return False


@kernel
def _next_equal_step(code: Code, trial: Trial, step: int, tried: int) -> int:
    """The next half-edge that this step could be. Of equal leaves, one stands for all."""
    tail, arc = code.steps[step, 0], code.steps[step, 2]
    head = NONE if is_forward(code, step) else code.steps[step, 1]
    half = code.first_half[trial.image[tail]] if tried == FRESH else code.next_half[tried]
    after_leaf = tried != FRESH and code.degree[code.half_target[tried]] == 1
    while half != NONE:
        target = code.half_target[half]
        equal = code.half_kind[half] == arc and trial.preimage[target] == head and not trial.walked[half >> 1]
        if equal and not (after_leaf and code.degree[target] == 1):
            break
        half = code.next_half[half]
    return int(half)


@kernel
def _walk(code: Code, trial: Trial, step: int, half: int, taking: bool) -> None:
    """Take a half-edge as this step, or undo that."""
    source, target, change = trial.image[code.steps[step, 0]], code.half_target[half], -1 if taking else 1
    trial.choice[step], trial.walked[half >> 1] = half, taking
    trial.unwalked[source] += change
    trial.unwalked[target] += change if target != source else 0
    if is_forward(code, step):
        head = code.steps[step, 1]
        trial.image[head], trial.preimage[target] = target, head if taking else NONE


@kernel
def write_codes(table: Table, rows: Ids, edges: Ids) -> None:
    """Fill `edges` with these rows' patterns, one after another, as (tail node, head node, arc kind)."""
    end = 0
    for row in rows:
        size = table.size[row]
        end += size
        for edge in range(end - 1, end - size - 1, -1):
            edges[edge, 0], edges[edge, 1], edges[edge, 2] = table.tail[row], table.head[row], table.arc[row]
            row = table.parent[row]
