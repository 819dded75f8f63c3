"""Finds a pattern in the graphs, from a given image of one of its nodes.

The other nodes are placed breadth first. At a dead end the search jumps back to the latest node that had a part
in it (conflict-directed backjumping), so it does not retry every placing of an unrelated branch.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.arcs import Arcs, find_arc, first_arc, is_arc
from lpami.miners.kinds import Kinds, reverse
from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled import kernel

FOUND, EXHAUSTED, UNFINISHED = 0, 1, 2
NODES, DEPTH, EFFORT = 0, 1, 2  # what `Match.state` holds


class Match(NamedTuple):
    """A plan, and a search that can be paused. Most arrays are by depth: the order in which nodes are placed.

    A link is an edge from an earlier depth, or a self-loop. A depth's first link gives its candidates.
    """

    state: Ints
    node: Ints  # of the pattern
    depth: Ints  # by node of the pattern
    link_start: Ints
    link_from: Ints
    link_kind: Ints
    siblings: Ints  # how many of the edges at its first link's tail are of that link's kind
    image: Ints
    cursor: Ints  # the next arc to try
    conflicts: Ints  # a bit for each earlier depth that ruled out a candidate


class Allowed(NamedTuple):
    """Where pattern nodes may go: p to graph node n if flags[p * stride + n]. With no flags, anywhere."""

    flags: Bytes
    stride: int
    induced: int  # whether the images may have no edges but the pattern's


def match_memory(edges: int) -> Ints:
    """The memory for a match of a pattern of up to this many edges."""
    return np.empty((len(Match._fields), edges + 8), np.int64)


@kernel
def match_in(memory: Ints) -> Match:
    """A match whose arrays are the rows of `memory`, which comes from `match_memory`."""
    return Match(
        memory[0], memory[1], memory[2], memory[3], memory[4], memory[5], memory[6], memory[7], memory[8], memory[9]
    )


@kernel
def plan(match: Match, kinds: Kinds, edges: Ids, first: int) -> None:
    """Prepare to match the pattern with these (tail, head, arc kind) rows, starting at node `first`."""
    match.depth[: len(edges) + 1] = -1
    match.node[0], match.depth[first], placed, depth, links = first, 0, 1, 0, 0
    while depth < placed:
        node, match.link_start[depth] = match.node[depth], links
        for edge in range(len(edges)):
            tail, head, kind = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            if node not in (tail, head):
                continue
            other = tail + head - node
            if match.depth[other] < 0:
                match.node[placed], match.depth[other] = other, placed
                placed += 1
            elif match.depth[other] <= depth:
                match.link_from[links], match.link_kind[links] = match.depth[other], kind
                if other != tail:
                    match.link_kind[links] = reverse(kinds, kind)
                lead = match.link_start[depth]
                if match.link_from[links] < match.link_from[lead]:
                    match.link_from[lead], match.link_from[links] = match.link_from[links], match.link_from[lead]
                    match.link_kind[lead], match.link_kind[links] = match.link_kind[links], match.link_kind[lead]
                links += 1
        depth += 1
    match.state[NODES], match.link_start[depth] = placed, links
    for depth in range(1, placed):
        tail, kind = match.node[match.link_from[match.link_start[depth]]], match.link_kind[match.link_start[depth]]
        match.siblings[depth] = 0
        for edge in range(len(edges)):
            along = edges[edge, 0] == tail and edges[edge, 2] == kind
            match.siblings[depth] += along or (edges[edge, 1] == tail and reverse(kinds, edges[edge, 2]) == kind)


@kernel
def begin(match: Match, arcs: Arcs, allowed: Allowed, image: int) -> None:
    """Put the first node on `image`."""
    match.image[0] = image
    match.state[DEPTH] = 0 if _objections(match, arcs, allowed, 0, 0) == 0 else -1


@kernel
def advance(match: Match, arcs: Arcs, allowed: Allowed) -> int:
    """Go on to the next occurrence, for as long as `state[EFFORT]` lasts. `state[DEPTH]` is the last depth placed."""
    depth, last = match.state[DEPTH], match.state[NODES] - 1
    while depth >= 0:
        if depth == last:
            match.conflicts[last] = -1
            return FOUND
        depth += 1
        link = match.link_start[depth]
        source, kind = match.image[match.link_from[link]], match.link_kind[link]
        arc = first_arc(arcs, source, kind)
        enough = is_arc(arcs, arc + match.siblings[depth] - 1, source, kind)
        match.cursor[depth] = arc if enough else arcs.start[source + 1]
        match.conflicts[depth] = _bit(match.link_from[link])
        depth = _place_next(match, arcs, allowed, depth)
        match.state[EFFORT] -= 1
        if match.state[EFFORT] <= 0 and depth >= 0:
            match.state[DEPTH] = depth
            return UNFINISHED
    match.state[DEPTH] = -1
    return EXHAUSTED


@kernel
def skip(match: Match, arcs: Arcs, allowed: Allowed) -> None:
    """After an occurrence is found, leave it, so that `advance` finds another."""
    match.state[DEPTH] = _place_next(match, arcs, allowed, match.state[NODES] - 1)


@kernel
def _place_next(match: Match, arcs: Arcs, allowed: Allowed, depth: int) -> int:
    """Move this depth to its next candidate, or failing that an earlier depth. Return which; -1 if none."""
    while depth > 0:
        link = match.link_start[depth]
        source, kind, arc = match.image[match.link_from[link]], match.link_kind[link], match.cursor[depth]
        while is_arc(arcs, arc, source, kind):
            image = match.image[depth] = arcs.target[arc]
            arc += 1
            if len(allowed.flags) == 0 or allowed.flags[match.node[depth] * allowed.stride + image]:
                objections = _objections(match, arcs, allowed, depth, 1)
                if objections == 0:
                    match.cursor[depth] = arc
                    return depth
                match.conflicts[depth] |= objections
        conflicts = match.conflicts[depth]
        depth -= 1
        while not conflicts & _bit(depth):
            depth -= 1
        match.conflicts[depth] |= conflicts
    return -1


@kernel
def _objections(match: Match, arcs: Arcs, allowed: Allowed, depth: int, known_links: int) -> int:
    """The bits of some depths that together rule out this depth's image; 0 if it fits."""
    image = match.image[depth]
    for earlier in range(depth):
        if match.image[earlier] == image:
            return _bit(earlier)
    for link in range(match.link_start[depth] + known_links, match.link_start[depth + 1]):
        if find_arc(arcs, match.image[match.link_from[link]], match.link_kind[link], image) < 0:
            return _bit(match.link_from[link])
    if allowed.induced:
        links = 0
        for target in arcs.target[arcs.start[image] : arcs.start[image + 1]]:
            for earlier in range(depth + 1):
                links += match.image[earlier] == target
        if links != match.link_start[depth + 1] - match.link_start[depth]:
            return -1
    return 0


@kernel
def _bit(depth: int) -> int:
    """Depths from 62 on share a bit, which only shortens the jumps."""
    return 1 << min(depth, 62)
