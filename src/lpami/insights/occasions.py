"""The times at which something happened: a routine, a pattern, a search's matches, or a part of a diagram."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from lpami.core.arrays import Ints
from lpami.core.patterns import Pattern
from lpami.core.stories import Picture, Story
from lpami.core.timeline import Timeline
from lpami.core.wording import clock
from lpami.insights.stories.narration import pictures
from lpami.insights.stories.occurrences import occurrence_story


@dataclass(frozen=True, eq=False)
class Occasions:
    title: str
    timeline: Timeline = field(repr=False)
    visits: Ints = field(repr=False)  # a row for each occasion
    remarks: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.visits)

    def story(self) -> Story:
        return occurrence_story(self.timeline, self.title, self.visits, self.remarks)

    def per_day(self) -> dict[date, int]:
        return self.timeline.per_day(self.visits[:, 0])

    def pictures(self, most: int) -> tuple[Picture, ...]:
        """Spread over the whole period."""
        return pictures(self.timeline, np.unique(self.visits).tolist(), most) if self.timeline.photos else ()

    def latest(self, most: int) -> list[dict[str, Any]]:
        """The newest first, each with its `date`, `time`, `person`, `visits` and `minutes` from start to end."""
        timeline = self.timeline
        rows = self.visits[np.argsort(-timeline.at[self.visits[:, 0]], kind="stable")[:most]].tolist()
        return [
            {
                "date": timeline.date(row[0]),
                "time": clock(timeline.minute[row[0]]),
                "person": timeline.people[timeline.person[row[0]]],
                "visits": " → ".join(map(timeline.name, dict.fromkeys(row))),
                "minutes": round((timeline.end[row].max() - timeline.at[row[0]]) / 60),
            }
            for row in rows
        ]


def in_windows_of(pattern: Pattern, timeline: Timeline, rows: Ints) -> Ints:
    held = {*pattern.windows}
    return np.asarray(rows[np.array([window in held for window in timeline.windows])[timeline.window[rows[:, 0]]]])


def steps_of(pattern: Pattern, timeline: Timeline) -> Ints:
    """Every pair of linked visits whose labels are those of one of the pattern's edges."""
    number = [timeline.labels.index(label) for label in pattern.nodes]
    edges = [*pattern.edges, *(edge[::-1] for edge in pattern.edges if not pattern.directed)]
    first = np.flatnonzero(timeline.gap >= 0)
    pairs = timeline.label[first] << 32 | timeline.label[first + 1]
    first = first[np.isin(pairs, [number[a] << 32 | number[b] for a, b in edges])]
    return np.column_stack((first, first + 1))
