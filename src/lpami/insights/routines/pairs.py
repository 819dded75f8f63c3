"""Finds the labels that follow one another more than chance would have it, whenever that is.

Chance here is a shuffle of each day's own visits that puts no equal labels side by side, since merging leaves none.
Trips and seasons change what a day holds, and so cannot pass for an order. Simultaneous visits are no step.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from lpami.insights.chance import binomial_evidence, is_convincing
from lpami.insights.routines.diary import LEAST_OCCASIONS, Diary
from lpami.insights.routines.slots import Seed
from lpami.model.arrays import Ints

LEAST_LIFT = 1.5
LEAST_SHARE = 0.2  # of the visits to the rarer of the two


def ordered_seeds(diary: Diary) -> Iterator[Seed]:
    """A seed for each pair of labels whose order beats chance."""
    labels = len(diary.labels)
    firsts = np.flatnonzero((np.diff(diary.stretch) == 0) & (np.diff(diary.at_second) > 0))
    pairs, pair_of_step, counts = np.unique(
        diary.label[firsts] * labels + diary.label[firsts + 1], return_inverse=True, return_counts=True
    )
    sources, targets = np.divmod(pairs, labels)
    rarer = np.minimum(diary.counts[sources], diary.counts[targets])
    searched = log(2 * max(int((diary.counts >= LEAST_OCCASIONS).sum()), 1) ** 2)
    day = np.searchsorted(diary.days, diary.day)
    visits, steps = np.bincount(day), np.bincount(day[firsts], minlength=len(diary.days))
    for pair in np.flatnonzero((counts > LEAST_OCCASIONS) & (counts >= LEAST_SHARE * rarer)):
        a, b = (
            np.bincount(day[diary.label == label], minlength=len(visits)) for label in (sources[pair], targets[pair])
        )
        most = np.minimum(a, b)
        expected = float(np.minimum(a * b / np.maximum(visits - np.maximum(a, b), 1) * steps / visits, most).sum())
        if counts[pair] < LEAST_LIFT * expected:
            continue
        found = firsts[pair_of_step == pair]
        weight = diary.weight_without_trips(np.unique(diary.day[found]))
        trials = most.sum() - (1 - weight) * len(found)
        evidence = binomial_evidence(weight * len(found), trials, expected / most.sum()) - searched
        if is_convincing(evidence) and _beats_the_clock(diary, firsts, found):
            yield Seed(np.column_stack((found, found + 1)), evidence, expected, None)


def _beats_the_clock(diary: Diary, firsts: Ints, found: Ints) -> bool:
    """Whether the pair is at least twice as common as the time of day alone would make it.

    `firsts` has the first visit of every step in the diary, and `found` those of this pair's.
    """
    hour, is_target = diary.minute[firsts + 1] // 120, diary.label[firsts + 1] == diary.label[found[0] + 1]
    after_source = diary.label[firsts] == diary.label[found[0]]
    after_others = ~after_source & (diary.label[firsts] != diary.label[found[0] + 1])
    rate = np.bincount(hour[after_others & is_target], minlength=12) / (
        np.bincount(hour[after_others], minlength=12) + 1
    )
    return bool(len(found) >= 2 * rate[hour[after_source]].sum())
