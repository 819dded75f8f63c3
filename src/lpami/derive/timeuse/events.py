"""Finds what a person was doing all through their life, as events of the kind `timeuse`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from lpami.derive.timeuse.activities import ACTIVITIES, CLASS_OF
from lpami.derive.timeuse.answers import taught
from lpami.derive.timeuse.clues import observations
from lpami.model.inference import Lesson
from lpami.model.observations import as_events
from lpami.model.time.spans import MINUTE, aligned, runs

LIKELY = 0.5
PHOTO_LASTS = 15 * MINUTE


def time_use_events(person: str, events: pa.Table, lessons: Sequence[Lesson]) -> pa.Table:
    """The main activity wherever one is likelier than not, with any that goes on alongside. A lesson is certain."""
    life = observations(events)
    slots, lessons = life.slots(), sorted(lessons, key=lambda lesson: lesson.start)
    said = [(lesson.activities[0], " and ".join(lesson.activities[1:]), 1.0, lesson.offset) for lesson in lessons]
    guessed, model = list[tuple[str, str, float, int]](), taught(life, lessons)
    for part in np.array_split(np.arange(len(slots)), len(slots) // 20_000 + 1) if len(slots) else ():
        main, at_all = model.chances(life.cases(slots.local_start[part], slots.local_end[part], as_moments=True))
        best, chance = main.argmax(axis=1), main.max(axis=1)
        at_all[np.arange(len(part)), best] = 0
        names = np.array([*ACTIVITIES, ""], object)
        also = names[np.where(at_all.max(axis=1) > LIKELY, at_all.argmax(axis=1), -1)]
        guessed += zip(
            names[np.where(chance >= LIKELY, best, -1)], also, chance.tolist(), slots.offset[part].tolist(), strict=True
        )
    starts, ends = (
        np.array([lesson.start for lesson in lessons], np.int64),
        np.array([lesson.end for lesson in lessons], np.int64),
    )
    cuts, (slot, lesson) = aligned(
        [(slots.start, slots.end), (starts, np.where(ends > starts, ends, starts + PHOTO_LASTS))]
    )
    rows = [
        said[b] if b >= 0 else guessed[a] if a >= 0 else ("", "", 0.0, 0) for a, b in zip(slot, lesson, strict=True)
    ]
    label, also, chance, offset = np.array(rows, object).reshape(-1, 4).T
    first, beyond = runs(label, also, lesson)
    first, beyond = first[label[first] != ""], beyond[label[first] != ""]
    return as_events(
        len(first),
        person=person,
        kind="timeuse",
        label=label[first].tolist(),
        at=cuts[first],
        end=cuts[beyond],
        offset=offset[first].tolist(),
        end_offset=offset[first].tolist(),
        confidence=[round(float(chance[a:b].mean()), 2) for a, b in zip(first, beyond, strict=True)],
        other={
            "origin": "inferred",
            "group": [CLASS_OF[name] for name in label[first]],
            "alongside": [name or None for name in also[first]],
            "confirmed": ["yes" if number >= 0 else None for number in lesson[first]],
        },
    )
