"""The engine for any set of graphs: gSpan's tree of least codes, with Gaston's joined lists of occurrences."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from lpami.miners.arcs import Arcs, find_bridges, find_twins
from lpami.miners.criteria import CLOSED, INDUCED, MAXIMAL, NEVER, Criteria, eclipsing_support, is_wanted, needed
from lpami.miners.engines.codes import NONE, is_forward, write_codes
from lpami.miners.engines.eclipse import eclipses_all_below, is_eclipsed
from lpami.miners.engines.growth import Walker, propose, walk, walkers
from lpami.miners.engines.legs import file_notes, inherit_legs, note_induced_legs, note_new_legs
from lpami.miners.engines.occurrences import (
    COUNT,
    LEG,
    LOW,
    NEW,
    START,
    STEP,
    SUPPORT,
    OccurrenceLists,
    bit_of,
    new_occurrences,
    preimage_of,
    step_key,
    step_of,
)
from lpami.miners.kinds import Edges, Kinds
from lpami.miners.output import Output, Table, report, reserve
from lpami.miners.sorting import group_by
from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled import kernel


class GeneralEngine:
    """An `Engine` for any graphs. It is used where neither of the quicker ones is suited."""

    slows_with_size = True

    def __init__(self, edges: Edges, kinds: Kinds, arcs: Arcs, labels: int) -> None:
        self._kinds = kinds
        self._arcs = arcs
        self._twins = find_twins(arcs)
        self._labels = labels
        self._most_edges = int(np.diff(edges.start).max(initial=0))
        entry = np.full(len(edges.node_label), NONE, np.int32)
        entry[arcs.target] = np.arange(len(arcs.target))
        linked = np.flatnonzero(entry != NONE)
        by_label, self._label_start = group_by(edges.node_label[linked], labels)
        self._entries = entry[linked[by_label]].astype(np.int64)

    @cached_property
    def _bridges(self) -> Bytes:
        return find_bridges(self._arcs)

    def prepare(self, criteria: Criteria, first: Output) -> Callable[[Output], Callable[[], object]]:
        new_walker = walkers(self._kinds, self._labels, self._most_edges, criteria, first)
        bridge = self._bridges if criteria.keep in (CLOSED, MAXIMAL) else np.empty(0, np.uint8)

        def work(output: Output) -> Callable[[], object]:
            walker = new_walker(output)
            found = new_occurrences(
                self._arcs, self._label_start, self._entries, self._twins, bridge, len(walker.row), output
            )
            return partial(_search_induced if criteria.keep == INDUCED else _search, walker, found)

        return work

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        write_codes(table, rows, edges)


@kernel
def _search(walker: Walker, found: OccurrenceLists) -> None:
    walk(walker, _enter, found)


@kernel
def _search_induced(walker: Walker, found: OccurrenceLists) -> None:
    walk(walker, _enter_induced, found)


@kernel
def _enter(walker: Walker, found: OccurrenceLists, level: int, is_new: bool) -> None:
    criteria, support, least = walker.criteria, _open_level(walker, found, level), needed(walker.criteria, level + 1)
    eclipsing = eclipsing_support(criteria, level, support)
    found.witness[level] = found.witness[level - 1] if level and step_of(found.witness[level - 1])[1] == NEW else 0
    if (
        is_new
        and level
        and support
        and eclipsing != NEVER
        and criteria.max_edges == NEVER
        and eclipses_all_below(walker, found, level)
    ):
        return
    if support >= least:
        if level:
            inherit_legs(walker, found, level, least)
        if is_forward(walker.code, level):
            file_notes(walker, found, level, note_new_legs(walker, found, level), least)
    if not is_new or support == 0:
        return
    wanted = is_wanted(criteria, level, walker.marks[level])
    if wanted and (eclipsing == NEVER or not is_eclipsed(walker, found, level, support, eclipsing)):
        report(walker.output, walker.row[level], support)
    _propose_legs(walker, found, level)


@kernel
def _enter_induced(walker: Walker, found: OccurrenceLists, level: int, is_new: bool) -> None:
    criteria, least = walker.criteria, needed(walker.criteria, level + 1)
    if _open_level(walker, found, level) == 0:
        return
    notes, support = note_induced_legs(walker, found, level, least != NEVER)
    file_notes(walker, found, level, notes, least)
    if is_new:
        whole = walker.code.nodes[level] == criteria.nodes
        if whole and support >= needed(criteria, level) and is_wanted(criteria, level, walker.marks[level]):
            report(walker.output, walker.row[level], support)
        _propose_legs(walker, found, level)


@kernel
def _open_level(walker: Walker, found: OccurrenceLists, level: int) -> int:
    """Make the level's list from the parent's leg, and return its support; 0 if memory runs out."""
    code, start = walker.code, found.lists_end[level - 1] if level else 0
    found.legs_start[level] = found.legs_end[level] = found.legs_end[level - 1] if level else 0
    offered, support = _leg_taken(walker, found, level) if level else _first_leg(found, code.label[0])
    if support == 0 or not reserve(walker.output, found.lists, start + 2 * len(offered)):
        return 0
    found.start[level], found.masks[level], length = start, start + len(offered), 0
    own, masks = found.lists.words[start:], found.lists.words[found.masks[level] :]
    inherited = found.lists.words[found.masks[max(level - 1, 0)] :]
    for word in offered:
        arc, parent = word & LOW, word >> 32
        if found.twin[arc] and (
            level == 0 or preimage_of(found, code, level - 1, parent, found.arcs.target[arc - 1]) == NEW
        ):
            continue
        own[np.uint64(length)] = word
        masks[np.uint64(length)] = (inherited[np.uint64(parent)] if level else 0) | bit_of(found.arcs.target[arc])
        length += 1
    found.length[level], found.lists_end[level] = length, found.masks[level] + length
    found.on_path[: code.nodes[level]] = False
    node = code.nodes[level] - 1
    while node != NONE:
        found.on_path[node], node = True, code.parent[node]
    return support


@kernel
def _first_leg(found: OccurrenceLists, label: int) -> tuple[Ints, int]:
    """The label's nodes, and a bound on their support."""
    entries = found.entries[found.label_start[label] : found.label_start[label + 1]]
    return entries, len(entries)


@kernel
def _leg_taken(walker: Walker, found: OccurrenceLists, level: int) -> tuple[Ints, int]:
    steps = walker.code.steps
    key = step_key(steps[level, 0], NEW if is_forward(walker.code, level) else steps[level, 1], steps[level, 2])
    for leg in range(found.legs_start[level - 1], found.legs_end[level - 1], LEG):
        words = found.legs.words[leg:]
        if words[STEP] == key:
            return found.lists.words[words[START] : words[START] + words[COUNT]], words[SUPPORT]
    return found.lists.words[:0], 0


@kernel
def _propose_legs(walker: Walker, found: OccurrenceLists, level: int) -> None:
    for leg in range(found.legs_start[level], found.legs_end[level], LEG):
        tail, head, arc = step_of(found.legs.words[leg + STEP])
        propose(walker, tail, walker.code.nodes[level] if head == NEW else head, arc)
