"""Gives photos that are in order a time each.

A *stretch* is a part of the day, with the night as two: the small hours, and the last hour.
"""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.model.time.parts_of_day import STARTS, part_of
from lpami.recognition.arranging.habits import SLOT, SLOTS

RANGE = (0.1, 0.9)
_MINUTES = np.arange(SLOTS) * SLOT
_STRETCH = np.searchsorted(STARTS, _MINUTES, "right")  # of each slot


class Times(NamedTuple):
    """Minutes of the day, for each photo."""

    likeliest: Ints
    earliest: Ints
    latest: Ints
    confidence: Floats  # the chance of the likeliest time's part of the day


def stretch_chances(chances: Floats) -> Floats:
    """From slots to each stretch's part of the day. Of the night's two stretches, the likelier leads."""
    own = chances @ (_STRETCH[:, None] == np.unique(_STRETCH))
    return np.asarray(0.01 * own + 0.99 * chances @ (part_of(_MINUTES)[:, None] == part_of(np.array([0, *STARTS]))))


def times_in_order(chances: Floats, stretch: Ints) -> Times:
    """`chances` has a row of slots for each photo. The likeliest times never go back."""
    is_within = stretch[:, None] == _STRETCH
    usual = _quantile(chances * is_within, 0.5)
    slots = rising_path(np.where(is_within, -((np.arange(SLOTS) - usual[:, None]) ** 2.0), -np.inf))
    first, last = np.minimum(_quantile(chances, RANGE[0]), slots), np.maximum(_quantile(chances, RANGE[1]), slots)
    confidence = stretch_chances(chances)[np.arange(len(slots)), stretch]
    return Times(slots * SLOT + SLOT // 3, first * SLOT, (last + 1) * SLOT - 1, confidence)


def rising_path(gains: Floats) -> Ints:
    """A column for each row, none before the one above, that gains most in all."""
    totals = gains.copy()
    for row in range(1, len(gains)):
        totals[row] += np.maximum.accumulate(totals[row - 1])
    columns = [gains.shape[1] - 1]
    for total in totals[::-1]:
        columns.append(int(total[: columns[-1] + 1].argmax()))
    return np.array(columns[:0:-1])


def _quantile(weights: Floats, share: float) -> Ints:
    so_far = np.cumsum(weights, axis=1)
    return np.asarray((so_far >= share * so_far[:, -1:]).argmax(axis=1))
