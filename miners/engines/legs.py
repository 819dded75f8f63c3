"""Works out a pattern's frequent legs: those that it inherits, by joining lists, and those at its newest node."""

import numpy as np

from lpami.miners.arcs import find_arc
from lpami.miners.engines.codes import NONE, is_forward, may_add_node
from lpami.miners.engines.growth import Walker
from lpami.miners.engines.occurrences import (
    COUNT,
    LEG,
    LOW,
    NEW,
    START,
    STEP,
    SUPPORT,
    OccurrenceLists,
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
from lpami.miners.output import reserve, stopped
from lpami.model.arrays import Ints
from lpami.runtime.compiled import kernel

FINISHED = -1


@kernel
def inherit_legs(walker: Walker, found: OccurrenceLists, level: int, least: int) -> None:
    """Join the last step's list with those of the parent's legs that may still follow it."""
    own, parents = listed(found, level), found.length[level - 1]
    if not reserve(walker.output, found.scratch, parents + len(own)):
        return
    first_child, next_child = found.scratch.words[:parents], found.scratch.words[parents:]
    first_child[:] = NONE
    for index in range(len(own) - 1, -1, -1):
        parent = np.uint64(own[index] >> 32)
        next_child[index], first_child[parent] = first_child[parent], index
    for leg in range(found.legs_start[level - 1], found.legs_end[level - 1], LEG):
        words = found.legs.words[leg:]
        if words[SUPPORT] >= least and _may_follow(walker, level, words[STEP]):
            other = found.lists.words[words[START] : words[START] + words[COUNT]]
            count, support = _join(walker, found, level, other, first_child, next_child)
            if support >= least:
                _add_leg(walker, found, level, words[STEP], count, support)


@kernel
def _may_follow(walker: Walker, level: int, key: int) -> bool:
    code, order = walker.code, walker.order
    tail, head, arc = step_of(key)
    last_tail, last_head = int(code.steps[level, 0]), int(code.steps[level, 1])
    rank, last_rank = int(order.rank[arc]), int(order.rank[code.steps[level, 2]])
    if order.floor[arc] < code.floor[level]:
        return False
    if is_forward(code, level):
        return head == NEW and (tail < last_tail or (tail == last_tail and rank >= last_rank))
    return head > last_head or (head == last_head and rank > last_rank)


@kernel
def _join(
    walker: Walker, found: OccurrenceLists, level: int, other: Ints, first_child: Ints, next_child: Ints
) -> tuple[int, int]:
    """Write the joined list on top of the stack, and return its length and support."""
    own, arcs, words, start = listed(found, level), found.arcs, found.lists.words, found.lists_end[level]
    forward, end, support, last_owner = is_forward(walker.code, level), start, 0, NONE
    for word in other:
        index, arc = first_child[np.uint64(word >> 32)], word & LOW
        while index != NONE:
            if not (forward and arcs.target[own[np.uint64(index)] & LOW] == arcs.target[arc]):
                if not reserve(walker.output, found.lists, end + 1):
                    return 0, 0
                words[np.uint64(end)] = index << 32 | arc
                end += 1
                support += arcs.owner[arc] != last_owner
                last_owner = arcs.owner[arc]
            index = next_child[np.uint64(index)]
    return end - start, support


@kernel
def _add_leg(walker: Walker, found: OccurrenceLists, level: int, key: int, count: int, support: int) -> bool:
    """Give a leg the next `count` words of the stack of lists."""
    leg, start = found.legs_end[level], found.lists_end[level]
    if not (reserve(walker.output, found.legs, leg + LEG) and reserve(walker.output, found.lists, start + count)):
        return False
    words = found.legs.words[leg:]
    words[STEP], words[START], words[COUNT], words[SUPPORT] = key, start, count, support
    found.legs_end[level], found.lists_end[level] = leg + LEG, start + count
    return True


@kernel
def note_new_legs(walker: Walker, found: OccurrenceLists, level: int) -> int:
    """Note the arcs at the node that the last step added. Return how many words of notes there are."""
    code, arcs, own, notes = walker.code, found.arcs, listed(found, level), 0
    newest, floor = code.steps[level, 1], code.floor[level]
    way_back = reverse(walker.kinds, code.steps[level, 2]) if level else NONE
    for index in range(len(own)):
        came_by = own[index] & LOW
        node = np.uint32(arcs.target[came_by])
        for arc in range(np.uint32(arcs.start[node]), np.uint32(arcs.start[node + 1])):
            kind, target = arcs.kind[arc], arcs.target[arc]
            if walker.order.floor[np.uint32(kind)] < floor or (kind == way_back and target == arcs.source[came_by]):
                continue
            head = preimage_of(found, code, level, index, target)
            if head == NEW or found.on_path[head]:
                notes = _note(walker, found, notes, step_key(newest, head, kind), index, arc)
        if index & 0xFFF == 0xFFF and stopped(walker.output):
            break
    return notes


@kernel
def note_induced_legs(walker: Walker, found: OccurrenceLists, level: int, growing: bool) -> tuple[int, int]:
    """An occurrence must take its newest node's other edges, in order, before it is induced and may go forwards.

    Return how many words of notes there are, and the support of the occurrences that are induced.
    """
    code, own, notes, support, last_owner = walker.code, listed(found, level), 0, 0, NONE
    for index in range(len(own)):
        lay_out(found, code, level, index)
        arc, owner = _next_arc_back(walker, found, level), found.arcs.owner[own[index] & LOW]
        if arc == FINISHED:
            support, last_owner = support + (owner != last_owner), owner
            if growing and may_add_node(code, walker.criteria, level):
                notes = _note_arcs_forwards(walker, found, level, index, notes)
        else:
            head, kind = found.preimage[found.arcs.target[arc]] - 1, found.arcs.kind[arc]
            if growing and found.on_path[head] and walker.order.floor[kind] >= code.floor[level]:
                notes = _note(walker, found, notes, step_key(code.nodes[level] - 1, head, kind), index, arc)
        clear_layout(found, code.nodes[level])
        if stopped(walker.output):
            break
    return notes, support


@kernel
def _next_arc_back(walker: Walker, found: OccurrenceLists, level: int) -> int:
    """The least arc from the newest node to a laid-out one that the code lacks; FINISHED if there is none."""
    code, arcs, rank = walker.code, found.arcs, walker.order.rank
    newest = code.nodes[level] - 1
    node, way_back = found.image[newest], NONE
    if newest:
        half = code.first_half[newest]
        while code.next_half[half] != NONE:
            half = code.next_half[half]
        way_back = find_arc(arcs, node, code.half_kind[half], found.image[code.parent[newest]])
    taken = NONE if is_forward(code, level) else (code.steps[level, 1] + 1) << 32 | rank[code.steps[level, 2]]
    best, least = FINISHED, 1 << 62
    for arc in range(arcs.start[node], arcs.start[node + 1]):
        place = found.preimage[arcs.target[arc]] << 32 | rank[arcs.kind[arc]]
        if place >> 32 and arc != way_back and taken < place < least:
            best, least = arc, place
    return best


@kernel
def _note_arcs_forwards(walker: Walker, found: OccurrenceLists, level: int, index: int, notes: int) -> int:
    code, arcs, order = walker.code, found.arcs, walker.order
    tail = code.nodes[level] - 1
    while tail != NONE:
        for arc in range(arcs.start[found.image[tail]], arcs.start[found.image[tail] + 1]):
            if order.floor[arcs.kind[arc]] >= code.floor[level] and not found.preimage[arcs.target[arc]]:
                notes = _note(walker, found, notes, step_key(tail, NEW, arcs.kind[arc]), index, arc)
        tail = code.parent[tail]
    return notes


@kernel
def _note(walker: Walker, found: OccurrenceLists, notes: int, key: int, index: int, arc: int) -> int:
    """A note is two words of scratch: a leg of the tally, and an entry for its list."""
    leg = leg_for(found.tally, walker.output, key)
    if leg == NONE or not reserve(walker.output, found.scratch, notes + 2):
        return notes
    count_in(found.tally, leg, found.arcs.owner[arc])
    found.scratch.words[np.uint64(notes)], found.scratch.words[np.uint64(notes + 1)] = leg, index << 32 | arc
    return notes + 2


@kernel
def file_notes(walker: Walker, found: OccurrenceLists, level: int, notes: int, least: int) -> None:
    """Make legs of the frequent steps in the tally, and clear it."""
    tallied = found.tally.legs.words
    for leg in range(0, found.tally.used[0], LEG):
        words, start = tallied[leg:], found.lists_end[level]
        kept = words[SUPPORT] >= least and _add_leg(walker, found, level, words[STEP], words[COUNT], words[SUPPORT])
        words[START] = start if kept else NONE
    for note in range(0, notes, 2):
        cursor = np.uint64(found.scratch.words[note] + START)
        if tallied[cursor] != NONE:
            found.lists.words[np.uint64(tallied[cursor])] = found.scratch.words[note + 1]
            tallied[cursor] += 1
    clear_tally(found.tally)
