"""What comes next: each past visit votes for its own label, by how like the present its moment was.

A vote is the sum of a few exponentials of the features below, so that several sorts of likeness can each be enough.
The weights are fitted by scripts/fit_prediction.py.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from lpami.insights.routines.times_of_day import apart
from lpami.model.arrays import Doubles, Ints
from lpami.model.time.local_time import weekday_of

MEMORY = 5000  # visits


class History(NamedTuple):
    """One person's visits so far. `clock` is local time, in minutes from the start of day 0."""

    label: Ints
    clock: Ints


def predict(history: History, labels: int, clock: int | None = None) -> Doubles:
    """The probability of each of so many `labels` for the next visit, which starts at `clock` if that is known."""
    history = History(history.label[-MEMORY:], history.clock[-MEMORY:])
    votes = np.exp(features(history, clock) @ _weights()["untimed" if clock is None else "timed"]).sum(axis=1)
    return np.asarray(np.bincount(history.label, votes, labels) / votes.sum())


def features(history: History, clock: int | None) -> Doubles:
    """A row for each past visit, with the ways in which its moment was like that of the next visit."""
    label, at = history
    before, before_that = np.append(-1, label[:-1]), np.append([-1, -1], label)[: len(label)]
    at_before, today = np.append(at[0] - 720, at[:-1]), (at[-1] if clock is None else clock) // 1440
    last_time = np.full(label.max() + 1, 0)
    last_time[label] = at
    since = np.log1p(np.maximum((at[-1] if clock is None else clock) - last_time[label], 0) / 60)
    same_before = before == label[-1]
    columns = [
        np.ones(len(label)),
        np.log(np.arange(len(label), 0, -1)),
        same_before,
        same_before & (before_that == before[-1]),
        before_that == before[-1],
        label == label[-1],
        label == before[-1],
        last_time[label] // 1440 == today,
        since,
        np.log(np.bincount(label)[label]),
        *_likeness_in_time(at_before, at[-1]),
    ]
    if clock is not None:
        gap, gaps = np.log1p(max(clock - at[-1], 0) / 10), np.log1p(np.maximum(at - at_before, 0) / 10)
        soon = np.exp(-gap / 2)
        columns += [*_likeness_in_time(at, clock), np.abs(gaps - gap), same_before * soon, (label == label[-1]) * soon]
    return np.column_stack(columns)


def _likeness_in_time(times: Ints, now: int) -> list[Doubles]:
    """Columns that compare local times with `now`, all in minutes: by time of day, weekday and weekend."""
    minutes, weekday, today = np.abs(apart(times, now)), weekday_of(times // 1440), (now // 1440 - 1) % 7
    return [np.log1p(minutes / 20), minutes / 360, 1.0 * (weekday == today), 1.0 * ((weekday >= 5) == (today >= 5))]


@cache
def _weights() -> dict[str, Doubles]:
    stored = json.loads((files(__package__) / "prediction_weights.json").read_text(encoding="utf-8"))
    return {name: np.array(rows).T for name, rows in stored.items()}
