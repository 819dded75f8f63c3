"""Exact minimum-image (MNI) support in one graph, as constraint satisfaction in the manner of GraMi.

A pattern node's *domain* holds the graph nodes that might be its image. It starts as the parent pattern's, and
loses the nodes that lack the right neighbours. Then a search tries each node that is left: an occurrence proves
all its nodes, and a failure removes one. Only as much is tried as it takes to know the smallest domain.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.arcs import Arcs, first_arc, is_arc
from lpami.miners.engines.codes import NONE, Code, is_forward
from lpami.miners.engines.growth import Walker
from lpami.miners.matching import EFFORT, EXHAUSTED, FOUND, UNFINISHED, Allowed, Match, advance, begin, plan
from lpami.miners.output import Space, reserve, stopped
from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled import kernel

OUT, POSSIBLE, PROVEN = 0, 1, 2
FIRST_EFFORT = 64  # searches that need more wait for a later round, by when they may not matter
EFFORT_AT_A_TIME = 1 << 16


class Domains(NamedTuple):
    """A level holds two words per pattern node, the start and size of its domain, and then the domains."""

    arcs: Arcs
    label_start: Ids  # the nodes of label l are by_label[label_start[l]:label_start[l + 1]]
    by_label: Ids
    levels: Space
    flag_space: Space
    allowed: Allowed  # its flags lie in `flag_space`; all OUT between patterns
    match_memory: Ints
    start: Ints  # per level
    end: Ints
    proven: Ints  # per pattern node
    stale: Ints  # whether a neighbour's domain has shrunk since its own was checked
    tally: Ids  # four rows by arc kind, for proposing steps


@kernel
def domain(domains: Domains, level: int, node: int) -> Ints:
    """The graph nodes that might be the image of a pattern node, at this level of the search."""
    words, at = domains.levels.words, domains.start[level] + 2 * node
    return words[words[at] : words[at] + words[at + 1]]


@kernel
def _shrink(domains: Domains, code: Code, level: int, node: int, size: int) -> None:
    if size < len(domain(domains, level, node)):
        domains.levels.words[domains.start[level] + 2 * node + 1] = size
        half = code.first_half[node]
        while half != NONE:
            domains.stale[code.half_target[half]], half = True, code.next_half[half]


@kernel
def _flags(domains: Domains, node: int) -> Bytes:
    return domains.allowed.flags[node * domains.allowed.stride :]


@kernel
def open_level(walker: Walker, domains: Domains, level: int) -> bool:
    """Fill in the level's first domains, and raise their flags. False if memory runs out."""
    code, words, nodes = walker.code, domains.levels.words, walker.code.nodes[level]
    start = domains.start[level] = domains.end[level - 1] if level else 0
    newest = code.label[nodes - 1]
    labelled = domains.by_label[domains.label_start[newest] : domains.label_start[newest + 1]]
    room = 2 + len(labelled) + (start - domains.start[level - 1] if level else 0)
    flag_words = nodes * domains.allowed.stride // 8 + 1
    if not (
        reserve(walker.output, domains.levels, start + room) and reserve(walker.output, domains.flag_space, flag_words)
    ):
        return False
    end = start + 2 * nodes
    for node in range(nodes):
        words[start + 2 * node], flags, into = end, _flags(domains, node), words[end:]
        if level == 0:
            size = _admit(labelled, into, flags)
        elif node < nodes - 1 or not is_forward(code, level):
            size = _admit(domain(domains, level - 1, node), into, flags)
        else:
            tails = domain(domains, level, code.steps[level, 0])
            size = _admit_neighbours(domains.arcs, tails, code.steps[level, 2], into, flags)
        words[start + 2 * node + 1], domains.proven[node], end = size, 0, end + size
        domains.stale[node] = level > 0 and (node == code.steps[level, 0] or node == code.steps[level, 1])
    domains.end[level] = end
    return True


@kernel
def _admit(images: Ids | Ints, into: Ints, flags: Bytes) -> int:
    for index in range(len(images)):
        into[index], flags[np.uint32(images[index])] = images[index], POSSIBLE
    return len(images)


@kernel
def _admit_neighbours(arcs: Arcs, tails: Ints, kind: int, into: Ints, flags: Bytes) -> int:
    size = 0
    for tail in tails:
        arc = first_arc(arcs, tail, kind)
        while is_arc(arcs, arc, tail, kind):
            if not flags[arcs.target[arc]]:
                into[size], flags[arcs.target[arc]] = arcs.target[arc], POSSIBLE
                size += 1
            arc += 1
    return size


@kernel
def close_level(domains: Domains, level: int, nodes: int) -> None:
    """Clear the flags of the images in this level's domains."""
    for node in range(nodes):
        flags = _flags(domains, node)
        for image in domain(domains, level, node):
            flags[np.uint64(image)] = OUT


@kernel
def narrow(walker: Walker, domains: Domains, level: int, least: int) -> int:
    """Remove the images that lack neighbours, until none does or a domain is too small. Return the smallest size."""
    code, nodes = walker.code, walker.code.nodes[level]
    while not stopped(walker.output):
        chosen, smallest = NONE, len(domain(domains, level, 0))
        for node in range(nodes):
            size = len(domain(domains, level, node))
            smallest = min(smallest, size)
            if domains.stale[node] and (chosen == NONE or size < len(domain(domains, level, chosen))):
                chosen = node
        if chosen == NONE or smallest < least:
            return smallest
        images, flags, kept = domain(domains, level, chosen), _flags(domains, chosen), 0
        domains.stale[chosen] = False
        for image in images:
            if flags[image] == PROVEN or _has_neighbours(domains, code, chosen, image):
                images[kept] = image
                kept += 1
            else:
                flags[image] = OUT
        _shrink(domains, code, level, chosen, kept)
    return 0


@kernel
def _has_neighbours(domains: Domains, code: Code, node: int, image: int) -> bool:
    """Whether each of the node's edges could lie at the image, and those of one kind have enough room together."""
    arcs, half = domains.arcs, code.first_half[node]
    while half != NONE:
        kind, flags = code.half_kind[half], _flags(domains, code.half_target[half])
        first = arc = first_arc(arcs, image, kind)
        while is_arc(arcs, arc, image, kind) and not flags[arcs.target[arc]]:
            arc += 1
        if not is_arc(arcs, arc, image, kind) or not _has_room(domains, code, half, image, first):
            return False
        half = code.next_half[half]
    return True


@kernel
def _has_room(domains: Domains, code: Code, half: int, image: int, arc: int) -> bool:
    """Whether the arcs from `arc` on reach enough neighbours for this half-edge and the later ones of its kind."""
    kind, wanted, other = code.half_kind[half], 0, half
    while other != NONE:
        wanted, other = wanted + (code.half_kind[other] == kind), code.next_half[other]
    if wanted == 1:
        return True
    while wanted and is_arc(domains.arcs, arc, image, kind):
        other = half
        while other != NONE and not (
            code.half_kind[other] == kind and _flags(domains, code.half_target[other])[domains.arcs.target[arc]]
        ):
            other = code.next_half[other]
        wanted, arc = wanted - (other != NONE), arc + 1
    return wanted == 0


@kernel
def exact_support(walker: Walker, domains: Domains, match: Match, level: int, least: int) -> int:
    """The size of the smallest domain once it holds only true images; or some number below `least`."""
    effort = FIRST_EFFORT
    while True:
        bound, settled = narrow(walker, domains, level, least), True
        for node in range(walker.code.nodes[level] if bound >= least else 0):
            if domains.proven[node] < bound:
                bound = _try_images(walker, domains, match, level, node, effort, bound, least)
                settled &= domains.proven[node] >= bound
                if bound < least:
                    break
        if settled or bound < least:
            return bound
        effort *= 4


@kernel
def _try_images(
    walker: Walker, domains: Domains, match: Match, level: int, node: int, effort: int, bound: int, least: int
) -> int:
    """Try a node's images until `bound` are proven or fewer than `least` remain. Return the bound, perhaps lowered."""
    images, flags, kept, size = (
        domain(domains, level, node),
        _flags(domains, node),
        0,
        len(domain(domains, level, node)),
    )
    plan(match, walker.kinds, walker.code.steps[1 : level + 1], node)
    for image in images:
        if flags[image] == POSSIBLE and domains.proven[node] < bound and size >= least:
            outcome = _search_from(walker, domains, match, image, effort)
            if outcome == FOUND:
                for depth in range(walker.code.nodes[level]):
                    its_flags = _flags(domains, match.node[depth])
                    domains.proven[match.node[depth]] += its_flags[match.image[depth]] == POSSIBLE
                    its_flags[match.image[depth]] = PROVEN
            elif outcome == EXHAUSTED:
                flags[image], size = OUT, size - 1
        images[kept] = image
        kept += flags[image] != OUT
    _shrink(domains, walker.code, level, node, kept)
    return min(bound, kept)


@kernel
def _search_from(walker: Walker, domains: Domains, match: Match, image: int, effort: int) -> int:
    begin(match, domains.arcs, domains.allowed, image)
    outcome = UNFINISHED
    while outcome == UNFINISHED and effort > 0 and not stopped(walker.output):
        match.state[EFFORT] = min(effort, EFFORT_AT_A_TIME)
        effort -= EFFORT_AT_A_TIME
        outcome = advance(match, domains.arcs, domains.allowed)
    return outcome
