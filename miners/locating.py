"""Where a mined pattern occurs. It is searched for again when someone asks, so that results stay small."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from lpami.miners.arcs import Arcs, find_arc
from lpami.miners.corpus import Corpus
from lpami.miners.kinds import Kinds
from lpami.miners.matching import (
    DEPTH,
    EFFORT,
    FOUND,
    NODES,
    Allowed,
    advance,
    begin,
    match_in,
    match_memory,
    plan,
    skip,
)
from lpami.miners.pattern import Occurrence
from lpami.miners.running import Budget
from lpami.model.arrays import Ids, Ints
from lpami.model.graphs.algorithms import Algorithm
from lpami.model.graphs.labelled import Graphs
from lpami.model.graphs.view_graphs import ViewGraphs
from lpami.model.limits import Limits
from lpami.runtime.compiled import bound, kernel

SEED, LAST_SEED, LAST_GRAPH, DONE = 3, 4, 5, 6  # the rest of `Match.state`
EFFORT_AT_A_TIME = 1 << 20
ROWS_AT_A_TIME = 4096


class OccurrenceFinder:
    """Searches the graphs for the occurrences of any pattern of one result."""

    def __init__(self, corpus: Corpus, algorithm: Algorithm, limits: Limits) -> None:
        self.corpus, self.algorithm, self.limits = corpus, algorithm, limits

    def batches(self, edges: Ids, one_per_graph: bool = False) -> Iterator[Ids]:
        """OccurrenceLists, as rows of graph nodes. A batch may be empty: each takes only a moment."""
        memory = match_memory(len(edges))
        memory[0] = 0
        while not memory[0, DONE]:
            rows = np.empty((ROWS_AT_A_TIME, len(edges) + 1), np.int32)
            count = self._search(edges, one_per_graph, memory, rows)
            yield rows[:count, : memory[0, NODES]].copy()

    def all(self, edges: Ids, one_per_graph: bool = False) -> Ids:
        budget, batches, size = Budget(self.limits, advice="Look at smaller patterns"), [], 0
        for batch in self.batches(edges, one_per_graph):
            batches.append(batch)
            size += 2 * batch.nbytes
            budget.check_time("Finding occurrences", 0)
            if size > budget.bytes:
                raise budget.out_of_memory()
        return batches[0] if len(batches) == 1 else np.concatenate(batches)

    @cached_property
    def _search(self) -> Callable[..., int]:
        allowed = Allowed(np.empty(0, np.uint8), 0, self.algorithm == "induced")
        return bound(_search, self.corpus.arcs, self.corpus.kinds, self.corpus.graphs.node_graph, allowed)

    @cached_property
    def gather_gaps(self) -> Callable[..., int]:
        graphs = self.corpus.graphs
        assert isinstance(graphs, ViewGraphs)
        return bound(_gather_gaps, self.corpus.arcs, graphs.gap_start, graphs.gaps)


class PatternLocator:
    """The `Locator` of one pattern, whose `edges` are rows of (tail node, head node, arc kind)."""

    def __init__(self, finder: OccurrenceFinder, edges: Ids) -> None:
        self._finder, self._edges = finder, edges
        self._graphs = finder.corpus.graphs

    def graph_numbers(self) -> Ids:
        crossing = self._finder.algorithm == "single" and isinstance(self._graphs, ViewGraphs)
        found = self._graphs.node_graph[self._finder.all(self._edges, one_per_graph=not crossing)]
        return np.unique(found) if crossing else found[:, 0]

    def graphs(self) -> tuple[Any, ...]:
        return tuple(sorted(map(self._graphs.names.__getitem__, self.graph_numbers().tolist())))

    def median_gaps(self) -> tuple[float, ...]:
        if not isinstance(self._graphs, ViewGraphs):
            return ()
        found, ends = self._finder.all(self._edges), np.empty(len(self._edges), np.int64)
        gaps = np.empty(4 * found.size, np.int64)
        while (count := self._finder.gather_gaps(self._edges, found, gaps, ends)) > len(gaps):
            gaps = np.empty(count, np.int64)
        medians, start = [], 0
        for end in ends.tolist():
            gaps[start:end].sort()
            medians.append((gaps.item((start + end - 1) // 2) + gaps.item((start + end) // 2)) / 2)
            start = end
        return tuple(medians)

    def images(self) -> tuple[Graphs, Ids]:
        return self._graphs, self._finder.all(self._edges)

    def occurrences(self) -> Iterator[Occurrence]:
        graphs = self._graphs
        for batch in self._finder.batches(self._edges):
            for nodes in batch.tolist():
                yield Occurrence(graphs.names[graphs.node_graph.item(nodes[0])], tuple(map(graphs.node_name, nodes)))


@kernel
def _search(
    arcs: Arcs, kinds: Kinds, node_graph: Ids, allowed: Allowed, edges: Ids, one_per_graph: int, memory: Ints, rows: Ids
) -> int:
    """Go on filling `rows`, from each arc of the pattern's rarest kind in turn, and return how many were filled."""
    match, count = match_in(memory), 0
    state = match.state
    if state[NODES] == 0:
        rarest = 0
        for edge in range(len(edges)):
            rarest = edge if kinds.graphs[edges[edge, 2] >> 1] < kinds.graphs[edges[rarest, 2] >> 1] else rarest
        plan(match, kinds, edges, edges[rarest, 0] + 0)
        state[SEED], state[LAST_SEED] = arcs.of_kind_start[edges[rarest, 2]], arcs.of_kind_start[edges[rarest, 2] + 1]
        state[DEPTH], state[LAST_GRAPH], match.image[0] = -1, -1, -1
    state[EFFORT] = EFFORT_AT_A_TIME
    while count < len(rows) and state[EFFORT] > 0:
        if state[DEPTH] < 0:
            if state[SEED] == state[LAST_SEED]:
                state[DONE] = True
                break
            node = arcs.source[arcs.of_kind[state[SEED]]]
            state[SEED] += 1
            if node != match.image[0] and node_graph[node] != state[LAST_GRAPH]:
                begin(match, arcs, allowed, node + 0)
        elif advance(match, arcs, allowed) == FOUND:
            for depth in range(state[NODES]):
                rows[count, match.node[depth]] = match.image[depth]
            count += 1
            if one_per_graph:
                state[DEPTH], state[LAST_GRAPH] = -1, node_graph[match.image[0]]
            else:
                skip(match, arcs, allowed)
    return count


@kernel
def _gather_gaps(arcs: Arcs, gap_start: Ints, gaps: Ints, edges: Ids, found: Ids, into: Ints, ends: Ints) -> int:
    """Each pattern edge's gaps over all occurrences, as far as there is room. Return how many there are."""
    count = 0
    for edge in range(len(edges)):
        for row in range(len(found)):
            its_edge = arcs.edge[find_arc(arcs, found[row, edges[edge, 0]], edges[edge, 2], found[row, edges[edge, 1]])]
            for gap in gaps[gap_start[its_edge] : gap_start[its_edge + 1]]:
                if count < len(into):
                    into[count] = gap
                count += 1
        ends[edge] = count
    return count
