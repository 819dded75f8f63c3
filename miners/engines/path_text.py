"""Lays graphs that are made of paths end to end, as one text."""

import numpy as np

from lpami.miners.kinds import Edges, Kinds, arc_kind, reverse
from lpami.model.arrays import Ids
from lpami.runtime.compiled import kernel

NO_EDGE = -1


def path_text(edges: Edges, kinds: Kinds) -> tuple[Ids, Ids] | None:
    """The symbol and the owner at each position; None if the graphs are not paths.

    A symbol is an arc kind plus one, and 0 stands before and after each path. Undirected paths appear both ways.
    """
    count = len(edges.source)
    if count > len(edges.node_label):
        return None
    if not _is_in_order(edges):
        source, target, of_edge = np.empty((3, count), np.int32)
        links = np.full((len(edges.node_label), 2), NO_EDGE, np.int32)
        if not _put_in_order(edges, kinds, links, source, target, of_edge):
            return None
        edges, kinds = edges._replace(source=source, target=target), kinds._replace(of_edge=of_edge)
    paths = np.count_nonzero(edges.source[1:] != edges.target[:-1]) + 1
    symbol, owner = (np.empty((count + paths) * (2 - edges.directed) + 1, np.int32) for _ in range(2))
    length = _write(edges, kinds, symbol, owner)
    return symbol[:length], owner[:length]


@kernel
def _is_in_order(edges: Edges) -> bool:
    """As paths are usually listed: each edge leads to the next node, and starts later than the last."""
    strays = 0
    for edge in range(len(edges.source)):
        strays += edges.target[edge] != edges.source[edge] + 1
    for edge in range(1, len(edges.source)):
        strays += edges.source[edge] <= edges.source[edge - 1]
    return strays == 0


@kernel
def _put_in_order(edges: Edges, kinds: Kinds, links: Ids, source: Ids, target: Ids, of_edge: Ids) -> bool:
    """List the edges along the paths, if they are paths. `links` holds two edges per node."""
    for edge in range(len(edges.source)):
        tail, head = edges.source[edge], edges.target[edge]
        leaving = 0 if edges.directed else int(links[tail, 0] != NO_EDGE)
        arriving = 1 if edges.directed else int(links[head, 0] != NO_EDGE)
        if tail == head or links[tail, leaving] != NO_EDGE or links[head, arriving] != NO_EDGE:
            return False
        links[tail, leaving] = links[head, arriving] = edge
    walked = 0
    for first in range(len(links)):
        node, edge = first, links[first, 0] if links[first, 1] == NO_EDGE else NO_EDGE
        while edge != NO_EDGE:
            source[walked], of_edge[walked] = node, kinds.of_edge[edge]
            node = target[walked] = edges.source[edge] + edges.target[edge] - node
            edge, links[node, 0] = links[node, 0] + links[node, 1] - edge, NO_EDGE
            walked += 1
    return walked == len(edges.source)  # or else there is a ring


@kernel
def _write(edges: Edges, kinds: Kinds, symbol: Ids, owner: Ids) -> int:
    symbol[0], at = 0, 1
    for graph in range(len(edges.owner)):
        first, last, start = np.uint32(edges.start[graph]), np.uint32(edges.start[graph + 1]), at
        if first == last:
            continue
        here = edges.source[first]
        for edge in range(first, last):
            symbol[np.uint64(at)] = 0
            at += edges.source[edge] != here
            symbol[np.uint64(at)], here = arc_kind(edges, kinds, edge, edges.source[edge]) + 1, edges.target[edge]
            owner[np.uint64(at)], at = edges.owner[graph], at + 1
        symbol[at], at = 0, at + 1
        for mirror in range(at - 2, start - 1 if not edges.directed else at, -1):
            arc = symbol[np.uint64(mirror)] - 1
            symbol[np.uint64(at)] = reverse(kinds, arc) + 1 if arc >= 0 else 0
            owner[np.uint64(at)], at = edges.owner[graph], at + 1
        if not edges.directed:
            symbol[at], at = 0, at + 1
    return at
