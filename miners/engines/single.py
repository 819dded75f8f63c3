"""The engine for one large graph: the tree of least codes, under minimum-image support."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lpami.miners.arcs import Arcs
from lpami.miners.criteria import Criteria, is_wanted, needed
from lpami.miners.engines.codes import NONE, has_edge, is_forward, write_codes
from lpami.miners.engines.domains import Domains, close_level, domain, exact_support, narrow, open_level
from lpami.miners.engines.growth import Walker, propose, walk, walkers
from lpami.miners.kinds import Edges, Kinds, reverse
from lpami.miners.matching import Allowed, match_in, match_memory
from lpami.miners.output import Output, Table, new_space, report
from lpami.miners.sorting import group_by
from lpami.model.arrays import Ids, ids
from lpami.runtime.compiled import kernel


class SingleEngine:
    """`kinds` holds the MNI support of each kind of edge."""

    slows_with_size = True

    def __init__(self, edges: Edges, kinds: Kinds, arcs: Arcs, labels: int) -> None:
        self._arcs = arcs
        self._labels = labels
        self._by_label, self._label_start = group_by(edges.node_label, labels)
        begins_run = (np.diff(arcs.kind, prepend=NONE) != 0) | (np.diff(arcs.source, prepend=NONE) != 0)
        along, against = np.bincount(arcs.kind[begins_run], minlength=2 * len(kinds.source)).reshape(-1, 2).T
        support = ids(np.where(kinds.symmetric, along, np.minimum(along, against)))
        self.kinds = kinds._replace(support=support, graphs=support)

    def prepare(self, criteria: Criteria, first: Output) -> Callable[[Output], Callable[[], object]]:
        new_walker = walkers(self.kinds, self._labels, len(self._arcs.edge), criteria, first)

        def work(output: Output) -> Callable[[], object]:
            walker, levels, flags = new_walker(output), new_space(output), new_space(output)
            allowed = Allowed(flags.words.view(np.uint8), len(self._by_label), induced=False)
            domains = Domains._make(
                (
                    *(self._arcs, self._label_start, self._by_label, levels, flags, allowed),
                    match_memory(len(walker.row)),
                    *np.empty((4, len(walker.row)), np.int64),
                    np.zeros((4, 2 * len(self.kinds.source) + 1), np.int32),
                )
            )
            return partial(_search, walker, domains)

        return work

    def write_edges(self, table: Table, rows: Ids, edges: Ids) -> None:
        write_codes(table, rows, edges)


@kernel
def _search(walker: Walker, domains: Domains) -> None:
    walk(walker, _enter, domains)


@kernel
def _enter(walker: Walker, domains: Domains, level: int, is_new: bool) -> None:
    """An ancestor that is rebuilt is known to be frequent, so its domains are only narrowed."""
    criteria, least = walker.criteria, needed(walker.criteria, level)
    if not open_level(walker, domains, level):
        return
    if is_new and level:
        support = exact_support(walker, domains, match_in(domains.match_memory), level, least)
    else:
        support = narrow(walker, domains, level, least)
    close_level(domains, level, walker.code.nodes[level])
    if is_new and support >= least:
        if is_wanted(criteria, level, walker.marks[level]):
            report(walker.output, walker.row[level], support)
        if support >= needed(criteria, level + 1):
            _propose_steps(walker, domains, level, needed(criteria, level + 1))


@kernel
def _propose_steps(walker: Walker, domains: Domains, level: int, least: int) -> None:
    """Propose the steps for which each end that is already in the pattern has enough images with a spare arc."""
    code, order = walker.code, walker.order
    at_newest, at_node, seen = domains.tally[0], domains.tally[1], domains.tally[2]
    newest = node = code.nodes[level] - 1
    while node != NONE:
        counts = at_newest if node == newest else at_node
        kinds = seen[: _count_spare_arcs(walker, domains, level, node, counts, seen)]
        for kind in kinds:
            if counts[kind] < least:
                continue
            if not walker.kinds.loop[kind >> 1]:
                propose(walker, node, newest + 1, kind)
            back = reverse(walker.kinds, kind)
            if (node == newest) == walker.kinds.loop[kind >> 1] and at_newest[back] >= least:
                last = (code.steps[level, 1], order.rank[code.steps[level, 2]])
                in_order = is_forward(code, level) or (node, order.rank[back]) > last
                if in_order and not has_edge(code, newest, node, back):
                    propose(walker, newest, node, back)
        for kind in kinds:
            at_node[kind] = 0
        node = code.parent[node]
    at_newest[:] = 0


@kernel
def _count_spare_arcs(walker: Walker, domains: Domains, level: int, node: int, counts: Ids, seen: Ids) -> int:
    """For each usable kind, count the images with more arcs of it than the node has. List the kinds in `seen`."""
    code, arcs, in_use, kinds = walker.code, domains.arcs, domains.tally[3], 0
    half = code.first_half[node]
    while half != NONE:
        in_use[code.half_kind[half]] += 1
        half = code.next_half[half]
    for image in domain(domains, level, node):
        last, run = NONE, 0
        for kind in arcs.kind[arcs.start[image] : arcs.start[image + 1]]:
            last, run = kind, run + 1 if kind == last else 0
            if run == in_use[np.uint32(kind)] and walker.order.floor[np.uint32(kind)] >= code.floor[level]:
                seen[kinds] = kind
                kinds += counts[np.uint32(kind)] == 0
                counts[np.uint32(kind)] += 1
    half = code.first_half[node]
    while half != NONE:
        in_use[code.half_kind[half]], half = 0, code.next_half[half]
    return kinds
