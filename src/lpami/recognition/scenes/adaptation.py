"""Lets a collection of photos, and its owner's corrections, improve on what the words alone suggest.

The constants were chosen on the training half of 8-Scenes, with small and lopsided collections among
the trials. `python -m benchmarks.scenes` measures their effect.
"""

from collections.abc import Mapping

import numpy as np

from lpami.model.arrays import Flags, Floats, Ints, offsets
from lpami.recognition.scenes.recogniser import softmax

ROUNDS = 20
TEACHING_ROUNDS = 3
WORDS, LOOKS = 60, 45  # the weights of matching a label's phrase, and of resembling its other photos
TYPICAL_LIKENESS = 0.76
HALF_TRUST = 10  # photos that a label needs for its looks to count half
CORRECTION_WEIGHT = 2

LEAST_LIKENESS, ENOUGH_LIKENESS = 0.83, 0.89
NEAR_MISS, NEAR_MISS_CAUTION = 0.04, 0.03
LONE_EXAMPLE_CAUTION = 0.05

_BLOCK = 4096  # photos compared with the examples at once


def adapt(vectors: Floats, cosines: Floats) -> tuple[Floats, Floats]:
    """Adjust the cosines [photos, labels] by how much each photo resembles the others under each label.

    Each label's photos are averaged into a prototype, which draws in photos like it and sheds the rest.
    It returns the adjusted cosines, and each photo's likeness to the prototype of its best label.
    """
    shares, adjusted, likeness = softmax(100 * cosines), cosines, np.zeros_like(cosines)
    for _ in range(ROUNDS):
        adjusted, likeness = _against_prototypes(vectors, cosines, shares)
        shares = softmax(WORDS * adjusted)
    return adjusted, likeness[np.arange(len(vectors)), adjusted.argmax(axis=1)]


def teach(
    vectors: Floats, cosines: Floats, adjusted: Floats, is_scene: Flags, corrected: Mapping[int, int]
) -> tuple[Ints, Floats, Floats]:
    """Go on from what `adapt` gave, with the corrected photos in the prototypes of their labels.

    `corrected` has the right column for some rows. Only those columns change, so corrections draw photos to their own
    labels and push none elsewhere. It returns the rows that are drawn, with their adjusted cosines and their likeness.
    """
    columns = sorted(set(corrected.values()))
    rows, places = list(corrected), np.searchsorted(columns, list(corrected.values()))
    powers = np.exp(WORDS * adjusted)
    powers[:, columns] = 0
    untaught_powers, own_cosines, taught = powers.sum(axis=1, keepdims=True), cosines[:, columns], adjusted[:, columns]
    for _ in range(TEACHING_ROUNDS):
        shares = np.exp(WORDS * taught)
        shares *= is_scene[:, None] / (untaught_powers + shares.sum(axis=1, keepdims=True))
        shares[rows] = 0
        shares[rows, places] = CORRECTION_WEIGHT
        taught, likeness = _against_prototypes(vectors, own_cosines, shares)
    after = adjusted.copy()
    after[:, columns] = taught
    chosen = after.argmax(axis=1)
    drawn = np.flatnonzero(is_scene & np.isin(chosen, columns))
    return drawn, after[drawn], likeness[drawn, np.searchsorted(columns, chosen[drawn])]


def _against_prototypes(vectors: Floats, cosines: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The adjusted cosines and the likenesses, where `shares` says how far each photo belongs to each label.

    A photo never counts towards its own prototype, so one that stands alone is judged by the words.
    """
    shares[shares < 1e-6] = 0  # denormal numbers are very slow
    sums = shares.T @ vectors
    products = vectors @ sums.T
    lengths = (sums * sums).sum(axis=1) - 2 * shares * products + shares * shares
    others = shares.sum(axis=0) - shares
    trust = others / (others + HALF_TRUST)
    likeness = trust * (products - shares) / np.sqrt(np.maximum(lengths, 1e-4))
    return cosines + LOOKS / WORDS * (likeness - trust * TYPICAL_LIKENESS), likeness


def follow_corrections(
    vectors: Floats, cosines: Floats, own_likeness: Floats, corrected: Mapping[int, int]
) -> tuple[Ints, Ints, Floats]:
    """The rows that take a label from corrected photos, that label's column, and how like those photos they are.

    A photo must be more like them than like the photos under its own label. A label that the words had
    nearly chosen lies on a border with others, so it spreads less far than one of the user's own.
    """
    taught, best = np.full(len(vectors), -1), np.zeros(len(vectors), np.float32)
    examples: dict[int, list[int]] = {}
    for row, column in sorted(corrected.items(), key=lambda pair: pair[::-1]):
        examples.setdefault(column, []).append(row)
    for (column, rows), likeness in zip(examples.items(), _likenesses(vectors, [*examples.values()]), strict=True):
        near_miss = (cosines[rows].max(axis=1) - cosines[rows, column]).mean() < NEAR_MISS
        bar = np.maximum(own_likeness, LEAST_LIKENESS) + NEAR_MISS_CAUTION * near_miss
        wins = likeness > np.maximum(np.minimum(bar, ENOUGH_LIKENESS), best)
        taught[wins], best[wins] = column, likeness[wins]
    followers = np.flatnonzero(taught >= 0)
    return followers, taught[followers], best[followers]


def _likenesses(vectors: Floats, groups: list[list[int]]) -> Floats:
    """[groups, photos]: how like each group of examples each photo is. One pass over the vectors serves all groups."""
    examples, bounds = vectors[[row for rows in groups for row in rows]], offsets([len(rows) for rows in groups])
    amongs = [vectors[rows] @ vectors[rows].T for rows in groups]
    likenesses = np.zeros((len(groups), len(vectors)), np.float32)
    for start in range(0, len(vectors) if groups else 0, _BLOCK):
        cosines = examples @ vectors[start : start + _BLOCK].T
        for group, among in enumerate(amongs):
            likenesses[group, start : start + _BLOCK] = _likeness(cosines[bounds[group] : bounds[group + 1]], among)
    return likenesses


def _likeness(cosines: Floats, among: Floats) -> Floats:
    """The cosine with the mean of the three nearest examples, or a little less than that with the nearest.

    `cosines` is [examples, photos], and `among` has the examples' cosines with one another.
    """
    closest, count = cosines.max(axis=0), min(3, len(among))
    likeness: Floats = closest - LONE_EXAMPLE_CAUTION
    if count > 1:
        shortest_sum = np.sqrt(max(count + count * (count - 1) * float(among.min()), 0))
        near = np.flatnonzero(count * closest >= (LEAST_LIKENESS - 0.01) * shortest_sum)  # no other can follow
        theirs = cosines[:, near].T
        nearest = np.sort(np.argpartition(-theirs, count - 1, axis=1)[:, :count])
        length = np.sqrt(among[nearest[:, :, None], nearest[:, None, :]].sum(axis=(1, 2)))
        likeness[near] = np.maximum(likeness[near], np.take_along_axis(theirs, nearest, axis=1).sum(axis=1) / length)
    return likeness
