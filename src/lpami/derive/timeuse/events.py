"""Finds what a person was doing all through their life, as events of the kind `timeuse`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lpami.derive.timeuse.activities import ACTIVITIES, CLASS_OF
from lpami.derive.timeuse.cases import Life
from lpami.derive.timeuse.personal_model import PersonalModel
from lpami.model.arrays import Doubles, Ints
from lpami.model.inference import Lesson
from lpami.model.observations import as_events
from lpami.model.time.spans import MINUTE, aligned, runs
from lpami.model.time.tracks import Track

LIKELY = 0.5
MOMENT_LASTS = 15 * MINUTE  # a lesson about a moment, such as a photo's
_CASES_AT_A_TIME = 4096


class _Verdicts(NamedTuple):
    """What was going on in each of some pieces of time."""

    activity: Ints  # its number among ACTIVITIES, or -1 if none is likely
    alongside: Ints  # the number of a text, or -1
    chance: Doubles
    offset: Ints  # seconds east of UTC


_UNKNOWN = _Verdicts(activity=np.array([-1]), alongside=np.array([-1]), chance=np.zeros(1), offset=np.array([0]))


def time_use_events(person: str, life: Life, lessons: Sequence[Lesson]) -> pa.Table:
    """An event wherever one main activity is likelier than not, with any other that goes on alongside.

    What a lesson says of its own time is certain. The events are in order of time, and their ids are null.
    """
    slots, lessons = life.slots(), sorted(lessons, key=lambda lesson: lesson.start)
    times = [(each.start, each.end if each.end > each.start else each.start + MOMENT_LASTS) for each in lessons]
    starts, ends = np.array(times, np.int64).reshape(-1, 2).T
    cuts, (slot, lesson) = aligned([(slots.start, slots.end), (starts, ends)])

    # The verdicts of the slots come first, then those of the lessons, and last the one for unknown time.
    sources = _guessed(life, slots, PersonalModel.taught(life, lessons)), _said(lessons), _UNKNOWN
    source = np.where(lesson >= 0, len(slots) + lesson, slot)
    pieces = _Verdicts(*(np.concatenate(columns)[source] for columns in zip(*sources, strict=True)))
    first, beyond = runs(pieces.activity, pieces.alongside, lesson)
    confidence = np.add.reduceat(pieces.chance, first) / (beyond - first)
    first, beyond, confidence = (column[pieces.activity[first] >= 0] for column in (first, beyond, confidence))

    alongside_texts = [*ACTIVITIES, *(" and ".join(each.activities[1:]) for each in lessons)]
    return as_events(
        len(first),
        person=person,
        kind="timeuse",
        label=_texts(ACTIVITIES, pieces.activity[first]),
        at=cuts[first],
        end=cuts[beyond],
        offset=pieces.offset[first],
        end_offset=pieces.offset[first],
        confidence=confidence.round(2),
        other={
            "origin": "inferred",
            "group": _texts([*CLASS_OF.values()], pieces.activity[first]),
            "alongside": _texts(alongside_texts, pieces.alongside[first]),
            "confirmed": _texts(["yes"], np.minimum(lesson[first], 0)),
        },
    )


def _guessed(life: Life, slots: Track, model: PersonalModel) -> _Verdicts:
    """The model's verdict on each slot. Years of slots come to a few thousand different cases."""
    cases, case_of_slot = life.cases(slots.local_start, slots.local_end, as_moments=True).distinct()
    activity, alongside, chance = np.zeros(len(cases), np.int64), np.zeros(len(cases), np.int64), np.zeros(len(cases))
    for start in range(0, len(cases), _CASES_AT_A_TIME):
        part = np.arange(start, min(start + _CASES_AT_A_TIME, len(cases)))
        as_main, at_all = model.chances(cases.take(part))
        best, rows = as_main.argmax(axis=1), np.arange(len(part))
        chance[part] = as_main[rows, best]
        activity[part] = np.where(chance[part] >= LIKELY, best, -1)
        at_all[rows, best] = 0
        second = at_all.argmax(axis=1)
        alongside[part] = np.where(at_all[rows, second] > LIKELY, second, -1)
    return _Verdicts(activity[case_of_slot], alongside[case_of_slot], chance[case_of_slot], slots.offset)


def _said(lessons: Sequence[Lesson]) -> _Verdicts:
    """The texts of what goes on alongside the lessons are numbered after ACTIVITIES."""
    has_others = np.array([len(lesson.activities) > 1 for lesson in lessons], bool)
    return _Verdicts(
        activity=np.array([ACTIVITIES.index(lesson.activities[0]) for lesson in lessons], np.int64),
        alongside=np.where(has_others, len(ACTIVITIES) + np.arange(len(lessons)), -1),
        chance=np.ones(len(lessons)),
        offset=np.array([lesson.offset for lesson in lessons], np.int64),
    )


def _texts(texts: Sequence[str], numbers: Ints) -> pa.Array:
    """The text of each number, and null for -1."""
    return pa.array([*texts, None], pa.string()).take(numbers % (len(texts) + 1))
