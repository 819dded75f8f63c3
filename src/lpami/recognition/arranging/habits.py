"""What the past says of some scenes: when each happens, which comes before which, and which leads to which."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from scipy.special import softmax

from lpami.model.arrays import Floats
from lpami.recognition.arranging.retrieval import PastFeatures

SLOT, SLOTS = 15, 96  # minutes, and their number in a day
MOST_DAYS = 300
BLURS = (1.5, 4.0, 8.0)  # in slots
SATURATION = 0.5  # a day's vote grows as this power of its matching photos
PRIOR_DAYS = (0.5, 3.0, 12.0)  # the weight of when the person takes any photo
DOUBT = 2.0  # a departure from the clock's order counts once its square, in standard errors, passes this
STEP_WEIGHT = 0.2


class Habits:
    """`matches` has a row for each scene and a column for each past photo."""

    def __init__(self, matches: Floats, past: PastFeatures) -> None:
        self._matches, self._past = matches, past
        present = np.maximum.reduceat(matches, np.flatnonzero(np.diff(past.day, prepend=-1)), axis=1)
        rank = np.argsort(np.argsort(-present[:, ::-1], axis=1, kind="stable"), axis=1)[:, ::-1].min(axis=0)
        days = np.sort(np.argsort(rank, kind="stable")[:MOST_DAYS])  # each scene's best, and of equals the latest
        rows = np.flatnonzero(np.isin(past.day, days))
        cells = np.searchsorted(days, past.day[rows]) * SLOTS + past.minute[rows] // SLOT
        in_cell = csr_array((np.ones(len(rows), np.float32), (rows, cells)), (len(past), len(days) * SLOTS))
        votes = (matches @ in_cell).reshape(len(matches), len(days), SLOTS)
        mass = votes.sum(axis=2) + 1e-30
        self.when = votes / mass[:, :, None]  # for each scene and day, the share of each slot
        self.presence = present[:, days] * past.weight[days]  # about 1 on a day that had the scene
        strength = self.presence * (mass / (present[:, days] + 1e-30)) ** SATURATION
        self._strength = strength * self.presence.sum(1, keepdims=True) / (strength.sum(1, keepdims=True) + 1e-30)

    @cached_property
    def times(self) -> Floats:
        """For each scene, the chance of each slot.

        A strict habit needs little blur and little of the prior, and a loose one much. Each choice of the two counts
        by how well the scene's other days then foretell each of its days.
        """
        awake = np.where(np.arange(SLOTS) * SLOT >= 7 * 60, 1, 0.1)
        anything = np.bincount(self._past.minute // SLOT, minlength=SLOTS) / len(self._past)
        anything = (0.9 * gaussian_filter1d(anything, BLURS[-1]) + 0.1 * awake / awake.sum()).astype(np.float32)
        by_day, days = self.when * self._strength[:, :, None], self._strength.sum(axis=1, keepdims=True)
        choices, fits = [], []
        for blur in BLURS:
            blurred = by_day @ gaussian_filter1d(np.eye(SLOTS, dtype=np.float32), blur)
            seen = blurred.sum(axis=1)
            others = np.maximum(seen[:, None] - blurred, 0)
            for prior in PRIOR_DAYS:
                foretold = np.einsum("sdt,sdt->sd", self.when, np.log(others + prior * anything))
                fits.append((self._strength * (foretold - np.log(days - self._strength + prior))).sum(axis=1))
                choices.append((seen + prior * anything) / (days + prior))
        return np.asarray(np.einsum("cs,cst->st", softmax(fits, axis=0), choices))

    @cached_property
    def precedence(self) -> Floats:
        """From -1 to 1: how much likelier the row's scene is to come before the column's than after it.

        That is by the clock, except as far as the days with both scenes, or the transitions, show otherwise.
        """
        by_clock, weighted = _earlier(self.times, self.times), self.when * self.presence[:, :, None]
        days = self.presence @ self.presence.T + 1e-9
        steps = self.transitions
        return np.asarray(
            np.asarray(by_clock, np.float64)
            + _beyond_doubt(_earlier(weighted, weighted) / days - by_clock, days)
            + STEP_WEIGHT * _beyond_doubt((steps - steps.T) / (steps + steps.T + 1e-9), steps + steps.T)
        )

    @cached_property
    def transitions(self) -> Floats:
        """The transition graph: how often, within a day, the row's scene ended and the column's came next."""
        change = np.diff(self._matches, axis=1) * (np.diff(self._past.day) == 0)
        return np.asarray(np.maximum(-change, 0) @ np.maximum(change, 0).T)


def _earlier(these: Floats, those: Floats) -> Floats:
    """The mass of pairs of slots in which the first is earlier, less that in which it is later."""
    so_far = np.cumsum(those, axis=-1)
    later_less_earlier = so_far[..., -1:] - 2 * so_far + those
    return np.asarray(these.reshape(len(these), -1) @ later_less_earlier.reshape(len(those), -1).T)


def _beyond_doubt(difference: NDArray[Any], sightings: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(difference * np.maximum(1 - DOUBT / (sightings * difference**2 + 1e-9), 0))
