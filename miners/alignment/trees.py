"""Guide trees: which sequences are alike, and so in which order to align them."""

from typing import NamedTuple

import numpy as np

from lpami.miners.alignment.profiles import Sequences
from lpami.miners.kinds import SCRAMBLE
from lpami.miners.output import Output, stopped
from lpami.model.arrays import Ints
from lpami.runtime.compiled import kernel

FAR = 1 << 20  # the distance between sequences with nothing in common
GONE = 1 << 40
WORDS = 1 << 16  # words are counted by their hash; a collision only makes two sequences look a little closer


class Tree(NamedTuple):
    """Each join is of two neighbouring stretches of `order`, and comes after the joins within them."""

    order: Ints  # the sequences, twice over, so that those outside a stretch are a stretch too
    first: Ints  # per join
    middle: Ints
    last: Ints
    size: Ints  # per cluster, which is known by its first sequence
    following: Ints  # per sequence, the next in its cluster
    tail: Ints  # per cluster
    chain: Ints


@kernel
def measure(
    sequences: Sequences, low: int, count: int, aligned: bool, bag: Ints, distance: Ints, output: Output
) -> None:
    """Distance is the share of words that two sequences do not have in common.

    The words are labels and pairs of neighbouring labels (k-mers); or, once aligned, labels with their columns.
    """
    for first in range(count):
        own = _pour(sequences, low + first, aligned, bag, 1)[0]
        for second in range(first):
            words, common = _pour(sequences, low + second, aligned, bag, -1)
            _pour(sequences, low + second, aligned, bag, 1)
            apart = FAR - 2 * common * FAR // max(own + words, 1)
            distance[first * count + second] = distance[second * count + first] = apart
        _pour(sequences, low + first, aligned, bag, -1)
        distance[first * count + first] = GONE
        if stopped(output):
            return


@kernel
def _pour(sequences: Sequences, sequence: int, aligned: bool, bag: Ints, change: int) -> tuple[int, int]:
    """Add a sequence's words to the bag, or take them out. Return how many it has, and how many were there."""
    first, last, found = sequences.start[sequence], sequences.start[sequence + 1], 0
    for item in range(first, last):
        label = sequences.label[item]
        found += _change(bag, label, sequences.column[item] if aligned else -1, change)
        if item > first and not aligned:
            found += _change(bag, label, sequences.label[item - 1], change)
    return last - first if aligned else max(2 * (last - first) - 1, 0), found


@kernel
def _change(bag: Ints, label: int, context: int, change: int) -> bool:
    word = np.uint64(((label << 20) + context) * SCRAMBLE >> 40 & (WORDS - 1))
    bag[word] += change
    return bool(bag[word] >= 0)


@kernel
def cluster(tree: Tree, low: int, count: int, distance: Ints, output: Output) -> None:
    """UPGMA, by following chains of nearest neighbours until two are each other's."""
    for each in range(count):
        tree.size[each], tree.tail[each] = 1, each
    length, joins = 0, 0
    while joins < count - 1:
        if stopped(output):
            return
        if length == 0:
            tree.chain[0], length = 0, 1
        here = tree.chain[length - 1]
        row, nearest = distance[here * count :], tree.chain[length - 2] if length > 1 else here
        for other in range(count):
            nearest = other if row[other] < row[nearest] else nearest
        if length > 1 and nearest == tree.chain[length - 2]:
            _join(tree, count, distance, joins, min(here, nearest), max(here, nearest))
            length, joins = length - 2, joins + 1
        else:
            tree.chain[length], length = nearest, length + 1
    position, sequence = tree.chain, 0
    for place in range(count):
        tree.order[place] = tree.order[count + place] = low + sequence
        position[sequence], sequence = place, tree.following[sequence]
    for join in range(count - 1):
        tree.first[join] = position[tree.first[join]]
        tree.middle[join] += tree.first[join]
        tree.last[join] += tree.first[join]


@kernel
def _join(tree: Tree, count: int, distance: Ints, join: int, kept: int, added: int) -> None:
    first, second = tree.size[kept], tree.size[added]
    tree.first[join], tree.middle[join], tree.last[join] = kept, first, first + second
    tree.following[tree.tail[kept]], tree.tail[kept], tree.size[kept] = added, tree.tail[added], first + second
    for other in range(count):
        mean = (distance[kept * count + other] * first + distance[added * count + other] * second) // (first + second)
        distance[kept * count + other] = distance[other * count + kept] = GONE if mean > FAR else mean
        distance[other * count + added] = GONE
