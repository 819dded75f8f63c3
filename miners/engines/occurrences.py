"""The occurrences of the pattern in hand and of each of its ancestors, in flat lists as in Gaston.

Level s is the pattern of the first s steps. One of its occurrences is one word: in the high half, the index of the
occurrence at level s - 1 that it extends; in the low half, the arc that step s took. Lists are in the graphs' order.
A *leg* is a step that could come next, with the list that it would have.

Of a graph node's interchangeable leaves, occurrences take the first that is free. Other choices change no support.
"""

from typing import NamedTuple

import numpy as np

from lpami.miners.arcs import Arcs
from lpami.miners.engines.codes import NONE, Code
from lpami.miners.kinds import SCRAMBLE
from lpami.miners.output import Output, Space, new_space, reserve
from lpami.model.arrays import Bytes, Ids, Ints
from lpami.runtime.compiled import kernel

LOW = 0xFFFFFFFF
NEW = 0xFFFF  # the head of a forward step, in a step's key
STEP, START, COUNT, SUPPORT, LAST_OWNER, NEXT, LEG = range(7)  # a leg's words, and how many there are


class Tally(NamedTuple):
    """A hash table of legs by their step, while a scan counts them."""

    buckets: Ids  # each is one more than where its first leg starts; 0 if empty
    legs: Space
    used: Ints  # one number: the words of `legs` in use


class OccurrenceLists(NamedTuple):
    """One thread's lists of occurrences, with the indexes of the graphs that they refer to."""

    arcs: Arcs
    label_start: Ids  # for each node of label l, one arc into it is in entries[label_start[l]:label_start[l + 1]]
    entries: Ints
    twin: Bytes  # per arc: whether it and the one before lead to interchangeable leaves
    bridge: Bytes  # per arc: whether it is known to lie on no cycle
    lists: Space  # a stack: the lists of each level's legs
    legs: Space  # a stack: each level's legs
    scratch: Space
    tally: Tally
    start: Ints  # per level: where its list starts
    length: Ints
    masks: Ints  # where its masks start: for each occurrence, a word with the bits of its nodes modulo 64
    lists_end: Ints
    legs_start: Ints
    legs_end: Ints
    on_path: Ints  # per pattern node: whether it is the newest or an ancestor of that
    image: Ints  # per pattern node, in the occurrence that is laid out
    witness: Ints  # per level: a step that may show it not to be closed or maximal
    preimage: Ids  # per graph node: one more than its pattern node, in the occurrence that is laid out


def new_occurrences(
    arcs: Arcs, label_start: Ids, entries: Ints, twin: Bytes, bridge: Bytes, size: int, output: Output
) -> OccurrenceLists:
    """Empty lists for one thread, with room for patterns of up to `size` edges."""
    buckets = np.zeros(1024 << (len(arcs.of_kind_start) >> 9).bit_length(), np.int32)
    tally = Tally(buckets, new_space(output), np.zeros(8, np.int64))
    spaces = (new_space(output) for _ in range(3))
    by_level, preimage = np.zeros((9, size + 16), np.int64), np.zeros(len(arcs.start), np.int32)
    return OccurrenceLists._make((arcs, label_start, entries, twin, bridge, *spaces, tally, *by_level, preimage))


@kernel
def step_key(tail: int, head: int, arc: int) -> int:
    """A step of a code, packed into one word."""
    return arc << 32 | tail << 16 | head


@kernel
def step_of(key: int) -> tuple[int, int, int]:
    """The tail, head and arc kind that `step_key` packed."""
    return key >> 16 & 0xFFFF, key & 0xFFFF, key >> 32


@kernel
def listed(found: OccurrenceLists, level: int) -> Ints:
    """The occurrences of the pattern at this level."""
    return found.lists.words[found.start[level] : found.start[level] + found.length[level]]


@kernel
def bit_of(node: int) -> int:
    """A graph node's bit in an occurrence's mask. Nodes whose numbers are 64 apart share one."""
    return 1 << (node & 63)


@kernel
def preimage_of(found: OccurrenceLists, code: Code, level: int, index: int, node: int) -> int:
    """The pattern node that an occurrence puts on a graph node; NEW if none."""
    if found.lists.words[found.masks[level] + index] & bit_of(node):
        for step in range(level, -1, -1):
            word = found.lists.words[np.uint64(found.start[step] + index)]
            if found.arcs.target[word & LOW] == node:
                return int(code.steps[step, 1])
            index = word >> 32
    return NEW


@kernel
def lay_out(found: OccurrenceLists, code: Code, level: int, index: int) -> None:
    """Fill in `image` and `preimage`. The latter must be cleared afterwards."""
    for step in range(level, -1, -1):
        word, node = found.lists.words[np.uint64(found.start[step] + index)], code.steps[step, 1]
        image = found.image[node] = found.arcs.target[word & LOW]
        found.preimage[image], index = node + 1, word >> 32


@kernel
def clear_layout(found: OccurrenceLists, nodes: int) -> None:
    """Forget which graph nodes the occurrence that was laid out has taken."""
    for image in found.image[:nodes]:
        found.preimage[image] = 0


@kernel
def leg_for(tally: Tally, output: Output, key: int) -> int:
    """Where the leg with this step starts in the tally, which gains it if need be; NONE if memory runs out."""
    bucket, words = (key * SCRAMBLE >> 36) & (len(tally.buckets) - 1), tally.legs.words
    leg = tally.buckets[bucket] - 1
    while leg != NONE and words[leg + STEP] != key:
        leg = words[leg + NEXT]
    if leg == NONE and reserve(output, tally.legs, tally.used[0] + LEG):
        leg = tally.used[0]
        words[leg + STEP], words[leg + COUNT], words[leg + SUPPORT] = key, 0, 0
        words[leg + LAST_OWNER], words[leg + NEXT] = NONE, tally.buckets[bucket] - 1
        tally.buckets[bucket], tally.used[0] = leg + 1, leg + LEG
    return int(leg)


@kernel
def count_in(tally: Tally, leg: int, owner: int) -> None:
    """Count one more occurrence of a leg. Its support rises if the graph's owner is not the last one's."""
    words = tally.legs.words[leg:]
    words[COUNT] += 1
    words[SUPPORT] += words[LAST_OWNER] != owner
    words[LAST_OWNER] = owner


@kernel
def clear_tally(tally: Tally) -> None:
    """Empty the table, in time that depends only on how many legs it holds."""
    for leg in range(0, tally.used[0], LEG):
        tally.buckets[(tally.legs.words[leg + STEP] * SCRAMBLE >> 36) & (len(tally.buckets) - 1)] = 0
    tally.used[0] = 0
