"""Whether the pattern in hand keeps some support with one more edge, anywhere: the test for closed and maximal."""

from lpami.core.compiled import kernel
from lpami.miners.arcs import first_arc, is_arc
from lpami.miners.engines.codes import NONE
from lpami.miners.engines.growth import Walker
from lpami.miners.engines.occurrences import (
    LEG,
    LOW,
    NEW,
    SUPPORT,
    Occurrences,
    clear_layout,
    clear_tally,
    count_in,
    lay_out,
    leg_for,
    listed,
    preimage_of,
    step_key,
    step_of,
)
from lpami.miners.kinds import reverse
from lpami.miners.output import stopped

IN_THE_PATTERN = -(1 << 40)  # a support that counting never lifts above zero


@kernel
def is_eclipsed(walker: Walker, found: Occurrences, level: int, support: int, needed: int) -> bool:
    """The legs are tried first, then the step that eclipsed the last pattern, and only then every step."""
    for leg in range(found.legs_start[level], found.legs_end[level], LEG):
        if found.legs.words[leg + SUPPORT] >= needed:
            return True
    if _witness_holds(walker, found, level, support - needed, needed):
        return True
    eclipsed = _any_step_holds(walker, found, level, support - needed, needed)
    clear_tally(found.tally)
    return eclipsed


@kernel
def _witness_holds(walker: Walker, found: Occurrences, level: int, slack: int, needed: int) -> bool:
    code, arcs, own = walker.code, found.arcs, listed(found, level)
    tail, head, kind = step_of(found.witness[0])
    if head != NEW or tail >= code.nodes[level] or code.label[tail] != walker.order.tail_label[kind]:
        return False
    owners, last_owner, support, last_hit = 0, NONE, 0, NONE
    for index in range(len(own)):
        owner = arcs.owner[own[index] & LOW]
        if owner == last_hit:
            continue
        if owner != last_owner and owners - support > slack:
            return False
        owners, last_owner = owners + (owner != last_owner), owner
        step, word = level, own[index]
        while code.steps[step, 1] != tail:
            step -= 1
            word = found.lists.words[found.start[step] + (word >> 32)]
        node = arcs.target[word & LOW]
        arc = first_arc(arcs, node, kind)
        while is_arc(arcs, arc, node, kind) and owner != last_hit:
            if preimage_of(found, code, level, index, arcs.target[arc]) == NEW:
                support, last_hit = support + 1, owner
            arc += 1
        if support >= needed:
            return True
    return False


@kernel
def _any_step_holds(walker: Walker, found: Occurrences, level: int, slack: int, needed: int) -> bool:
    """Count all steps owner by owner, until one has enough or each has missed more owners than the `slack`."""
    code, own = walker.code, listed(found, level)
    for step in range(1, level + 1):
        tail, head, kind = code.steps[step, 0], code.steps[step, 1], code.steps[step, 2]
        key = step_key(tail, head, kind) if head <= tail else step_key(head, tail, reverse(walker.kinds, kind))
        leg = leg_for(found.tally, walker.output, key)
        if leg == NONE:
            return False
        found.tally.legs.words[leg + SUPPORT] = IN_THE_PATTERN
    owners, last_owner, best = 0, NONE, 0
    for index in range(len(own)):
        owner = found.arcs.owner[own[index] & LOW]
        if stopped(walker.output) or (owner != last_owner and owners - best > slack):
            return False
        owners, last_owner = owners + (owner != last_owner), owner
        lay_out(found, code, level, index)
        best = max(best, _count_steps(walker, found, code.nodes[level], owner, needed))
        clear_layout(found, code.nodes[level])
        if best >= needed:
            return True
    return False


@kernel
def _count_steps(walker: Walker, found: Occurrences, nodes: int, owner: int, needed: int) -> int:
    """Tally the arcs at the occurrence that is laid out, and return the highest support among them."""
    arcs, best = found.arcs, 0
    for tail in range(nodes):
        for arc in range(arcs.start[found.image[tail]], arcs.start[found.image[tail] + 1]):
            head = found.preimage[arcs.target[arc]] - 1
            if head > tail or walker.order.floor[arcs.kind[arc]] == NONE:
                continue
            key = step_key(tail, NEW if head == NONE else head, arcs.kind[arc])
            leg = leg_for(found.tally, walker.output, key)
            if leg != NONE:
                count_in(found.tally, leg, owner)
                best = max(best, found.tally.legs.words[leg + SUPPORT])
                if best >= needed:
                    found.witness[0] = key
                    return best
    return best
