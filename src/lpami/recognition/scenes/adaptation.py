"""Lets a collection of photos, and its owner's corrections, improve on what the words alone suggest.

The constants were chosen on the training half of 8-Scenes, with small and lopsided collections among
the trials. `python -m benchmarks.scenes` measures their effect.
"""

from collections.abc import Mapping

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.recognition.scenes.recogniser import softmax

ROUNDS = 20
WORDS, LOOKS = 60, 45  # the weights of matching a label's phrase, and of resembling its other photos
TYPICAL_LIKENESS = 0.76
HALF_TRUST = 10  # photos that a label needs for its looks to count half
CORRECTION_WEIGHT = 2

LEAST_LIKENESS, ENOUGH_LIKENESS = 0.83, 0.89
NEAR_MISS, NEAR_MISS_CAUTION = 0.04, 0.03
LONE_EXAMPLE_CAUTION = 0.05


def adapt(vectors: Floats, cosines: Floats, corrected: Mapping[int, int]) -> tuple[Floats, Floats]:
    """Adjusted `cosines`, and how much each photo resembles the others under each label.

    Corrections may draw photos to their labels. They never push any elsewhere.
    """
    adjusted, likeness = _with_prototypes(vectors, cosines, {})
    if corrected:
        taught, its_likeness = _with_prototypes(vectors, cosines, corrected)
        drawn = np.isin(taught.argmax(axis=1), [*corrected.values()])
        adjusted[drawn], likeness[drawn] = taught[drawn], its_likeness[drawn]
    return adjusted, likeness


def _with_prototypes(vectors: Floats, cosines: Floats, corrected: Mapping[int, int]) -> tuple[Floats, Floats]:
    """Each label's photos are averaged into a prototype, which draws in photos like it and sheds the rest.

    A photo never counts towards its own prototype, so one that stands alone is judged by the words.
    """
    rows, columns = list(corrected), list(corrected.values())
    shares, adjusted, likeness = softmax(100 * cosines), cosines, np.zeros_like(cosines)
    for _ in range(ROUNDS):
        shares[rows] = 0
        shares[rows, columns] = CORRECTION_WEIGHT
        shares[shares < 1e-6] = 0  # denormal numbers are very slow
        sums = shares.T @ vectors
        products = vectors @ sums.T
        lengths = (sums * sums).sum(axis=1) - 2 * shares * products + shares * shares
        others = shares.sum(axis=0) - shares
        trust = others / (others + HALF_TRUST)
        likeness = trust * (products - shares) / np.sqrt(np.maximum(lengths, 1e-4))
        adjusted = cosines + LOOKS / WORDS * (likeness - trust * TYPICAL_LIKENESS)
        shares = softmax(WORDS * adjusted)
    return adjusted, likeness


def follow_corrections(
    vectors: Floats, cosines: Floats, own_likeness: Floats, corrected: Mapping[int, int]
) -> tuple[Ints, Floats]:
    """The label that each photo takes from corrected ones (or -1), and how like those it is.

    It must be more like them than like the photos under its own label. A label that the words had
    nearly chosen lies on a border with others, so it spreads less far than one of the user's own.
    """
    taught, best = np.full(len(vectors), -1), np.zeros(len(vectors), np.float32)
    for column in sorted(set(corrected.values())):
        rows = [row for row, label in corrected.items() if label == column]
        near_miss = (cosines[rows].max(axis=1) - cosines[rows, column]).mean() < NEAR_MISS
        bar = np.maximum(own_likeness, LEAST_LIKENESS) + NEAR_MISS_CAUTION * near_miss
        likeness = _likeness(vectors, vectors[rows])
        wins = likeness > np.maximum(np.minimum(bar, ENOUGH_LIKENESS), best)
        taught[wins], best[wins] = column, likeness[wins]
    return taught, best


def _likeness(vectors: Floats, examples: Floats) -> Floats:
    """The cosine with the mean of the three nearest examples, or a little less than that with the nearest."""
    among, parts = examples @ examples.T, []
    for block in np.array_split(vectors, len(vectors) // 2000 + 1):
        cosines = block @ examples.T
        likeness = cosines.max(axis=1) - LONE_EXAMPLE_CAUTION
        if len(examples) > 1:
            count = min(3, len(examples))
            nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            length = np.sqrt(among[nearest[:, :, None], nearest[:, None, :]].sum(axis=(1, 2)))
            likeness = np.maximum(likeness, np.take_along_axis(cosines, nearest, axis=1).sum(axis=1) / length)
        parts.append(likeness)
    return np.concatenate(parts)
