"""The story of something that recurs: a pattern, a routine or what a search found."""

from collections.abc import Iterator, Sequence

import numpy as np

from lpami.core.arrays import Ints
from lpami.core.selection import WEEKDAYS
from lpami.core.stories import Scene, Story
from lpami.core.timeline import Timeline, weekday_of
from lpami.core.wording import counted, duration, long_date, percentage
from lpami.insights.stories.narration import STRAIGHT_AFTER, scene_of, spread

MOST_OCCASIONS = 8


def occurrence_story(timeline: Timeline, title: str, rows: Ints, remarks: Sequence[str] = ()) -> Story:
    """`rows` has each occurrence's visits, in order. `remarks` follow the summary."""
    if not len(rows):
        return Story(title, (Scene("In brief", ("It does not occur in this view.",)),))
    rows = rows[np.argsort(timeline.at[rows[:, 0]], kind="stable")]
    scenes, told = [], spread(range(len(rows)), MOST_OCCASIONS)
    for number, row in enumerate(told):
        visits = [*dict.fromkeys(rows[row].tolist())]
        whose = f", person {timeline.people[timeline.person[visits[0]]]}" * (len(timeline.people) > 1)
        heading = long_date(timeline.date(visits[0]), weekday=True) + whose
        scenes.append(scene_of(timeline, heading, visits, number))
    sample = [f"Here are {len(told)} of the {len(rows):,} occasions, from the first to the last."] * (
        len(told) < len(rows)
    )
    return Story(
        title, (Scene("In brief", (*_summary(timeline, rows), *remarks, *_pace(timeline, rows), *sample)), *scenes)
    )


def _summary(timeline: Timeline, rows: Ints) -> Iterator[str]:
    starts, windows = rows[:, 0], len(np.unique(timeline.window[rows[:, 0]]))
    logged = counted(
        len(timeline.windows), f"logged {'period' if timeline.granularity == 'all' else timeline.granularity}"
    )
    yield f"It occurs in {windows:,} of the {logged} ({percentage(windows, len(timeline.windows))})."
    if len(timeline.people) > 1:
        people = len(np.unique(timeline.person[starts]))
        yield f"Of the {len(timeline.people):,} people, {people:,} {'have' if people > 1 else 'has'} it."
    first, last = (long_date(timeline.date(visit)) for visit in (starts[0], starts[-1]))
    yield f"That was on {first}." if first == last else f"The first time was on {first}, and the last on {last}."
    by_weekday = np.bincount(weekday_of(timeline.day[starts]), minlength=7)
    if len(rows) >= 4 and 2 * by_weekday.max() > len(rows):
        share = "every time" if by_weekday.max() == len(rows) else f"{by_weekday.max():,} times out of {len(rows):,}"
        yield f"It began on a {WEEKDAYS[by_weekday.argmax()].title()} {share}."


def _pace(timeline: Timeline, rows: Ints) -> Iterator[str]:
    """For each step that has the same two labels in every occurrence."""
    for earlier, later in zip(rows.T, rows.T[1 : MOST_OCCASIONS + 1], strict=False):
        if (
            len(rows) < 3
            or (earlier == later).any()
            or np.ptp(timeline.label[earlier])
            or np.ptp(timeline.label[later])
        ):
            continue
        a, b = timeline.name(earlier[0]), timeline.name(later[0])
        gap = float(np.median(np.maximum(timeline.at[later] - timeline.end[earlier], 0)))
        if 2 * (timeline.at[later] == timeline.at[earlier]).sum() > len(rows):
            yield f"Mostly, {a} and {b} are logged at the same moment."
        elif gap <= STRAIGHT_AFTER and 2 * (later == earlier + 1).sum() > len(rows):
            yield f"As a rule, {b} comes straight after {a}."
        else:
            yield f"From {a} to {b}, the median gap is {duration(gap)}."
