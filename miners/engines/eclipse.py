"""Whether the pattern in hand keeps some support with one more edge, anywhere: the test for closed and maximal."""

import numpy as np

from lpami.miners.engines.codes import NONE, has_edge
from lpami.miners.engines.growth import Walker
from lpami.miners.engines.occurrences import (
    LEG,
    LOW,
    NEW,
    STEP,
    SUPPORT,
    OccurrenceLists,
    clear_layout,
    clear_tally,
    lay_out,
    leg_for,
    listed,
    preimage_of,
    step_key,
    step_of,
)
from lpami.miners.output import stopped
from lpami.runtime.compiled import kernel


@kernel
def is_eclipsed(walker: Walker, found: OccurrenceLists, level: int, support: int, needed: int) -> bool:
    """The legs are tried first, then the step that eclipsed the parent, and only then the others.

    A step may miss `support - needed` owners. So it must show in one of that many first owners and one more.
    """
    for leg in range(found.legs_start[level], found.legs_end[level], LEG):
        if found.legs.words[leg + SUPPORT] >= needed:
            return True
    slack, tally, own = support - needed, found.tally, listed(found, level)
    if found.witness[level] and _step_holds(walker, found, level, found.witness[level], slack, needed):
        return True
    owners, last_owner, tried, eclipsed = 0, NONE, 0, False
    for index in range(len(own)):
        owner = found.arcs.owner[own[index] & LOW]
        owners, last_owner = owners + (owner != last_owner), owner
        if eclipsed or owners > slack + 1 or stopped(walker.output):
            break
        _tally_barred_steps(walker, found, level, index)
        while tried < tally.used[0] and not eclipsed:
            found.witness[level], tried = tally.legs.words[tried + STEP], tried + LEG
            eclipsed = _step_holds(walker, found, level, found.witness[level], slack, needed)
    found.witness[level] *= eclipsed
    clear_tally(tally)
    return eclipsed


@kernel
def _tally_barred_steps(walker: Walker, found: OccurrenceLists, level: int, index: int) -> None:
    """List the steps that one occurrence could take, except forward ones that would be legs if they were frequent."""
    code, arcs = walker.code, found.arcs
    lay_out(found, code, level, index)
    for tail in range(code.nodes[level]):
        first, last = arcs.start[found.image[tail]], arcs.start[found.image[tail] + 1]
        for arc in range(first, last if last - first > code.degree[tail] else first):
            head, kind = found.preimage[arcs.target[arc]] - 1, arcs.kind[arc]
            if walker.order.floor[kind] == NONE or head > tail:
                continue
            if _is_barred(walker, found, level, tail, kind) if head == NONE else not has_edge(code, tail, head, kind):
                leg_for(found.tally, walker.output, step_key(tail, NEW if head == NONE else head, kind))
    clear_layout(found, code.nodes[level])


@kernel
def eclipses_all_below(walker: Walker, found: OccurrenceLists, level: int) -> bool:
    """Whether the pattern and all that grow from it are eclipsed, given no limit on size.

    That is so if every occurrence has a spare bridge for one step that no later code may take. Nothing else
    reaches the far side of a bridge, so it stays spare.
    """
    code, arcs, own = walker.code, found.arcs, listed(found, level)
    lay_out(found, code, level, 0)
    clear_layout(found, code.nodes[level])
    for tail in range(code.nodes[level]):
        first, last = arcs.start[found.image[tail]], arcs.start[found.image[tail] + 1]
        for arc in range(first, last if last - first > code.degree[tail] else first):
            if found.bridge[arc] and _is_barred(walker, found, level, tail, arcs.kind[arc]):
                index, key = len(own) - 1, step_key(tail, NEW, arcs.kind[arc])
                while index >= 0 and _can_take(walker, found, level, index, key, True):
                    index -= 1
                if index < 0:
                    return True
    return False


@kernel
def _is_barred(walker: Walker, found: OccurrenceLists, level: int, tail: int, kind: int) -> bool:
    """Whether no least code that begins with this one goes forwards from `tail` by this kind of arc."""
    code, order = walker.code, walker.order
    if not found.on_path[tail] or order.floor[kind] < code.floor[level]:
        return True
    half = code.first_half[tail]
    while half != NONE and (half % 2 or code.half_target[half] <= tail):  # to the latest step forwards from it
        half = code.next_half[half]
    return bool(half != NONE and order.rank[kind] < order.rank[code.half_kind[half]])


@kernel
def _step_holds(walker: Walker, found: OccurrenceLists, level: int, key: int, slack: int, needed: int) -> bool:
    """From the last owner, since the steps that are tried come from the first."""
    own, owners, last_owner, support, last_hit = listed(found, level), 0, NONE, 0, NONE
    for index in range(len(own) - 1, -1, -1):
        owner = found.arcs.owner[own[index] & LOW]
        if owner != last_owner and owners - support > slack:
            return False
        owners, last_owner = owners + (owner != last_owner), owner
        if owner != last_hit and _can_take(walker, found, level, index, key, False):
            support, last_hit = support + 1, owner
            if support >= needed:
                return True
    return False


@kernel
def _can_take(walker: Walker, found: OccurrenceLists, level: int, index: int, key: int, by_bridge: bool) -> bool:
    """Whether one occurrence could take this step."""
    code, arcs, (tail, head, kind) = walker.code, found.arcs, step_of(key)
    step, word = level, listed(found, level)[index]
    while code.steps[step, 1] != tail:
        step -= 1
        word = found.lists.words[np.uint64(found.start[step] + (word >> 32))]
    node = arcs.target[word & LOW]
    for arc in range(np.uint32(arcs.start[node]), np.uint32(arcs.start[node + 1])):
        usable = arcs.kind[arc] == kind and (found.bridge[arc] or not by_bridge)
        if usable and preimage_of(found, code, level, index, arcs.target[arc]) == head:
            return True
    return False
