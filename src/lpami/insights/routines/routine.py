"""The routine that users get: a habit of one or more people, with its rhythm and its evidence."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from lpami.drawing.diagrams import Diagram, Link, Node
from lpami.insights.routines.calendars import LAST, Calendar
from lpami.insights.routines.times_of_day import UsualTime
from lpami.model.arrays import Ints
from lpami.model.graphs.notation import chain_text
from lpami.model.selection import WEEKDAYS
from lpami.model.time.local_time import weekday_of
from lpami.model.time.spans import SECOND
from lpami.model.time.windows import Window
from lpami.model.timeline import Timeline
from lpami.model.wording import clock, counted, short_duration


class Rhythm(NamedTuple):
    """The days on which something happens, and its usual time."""

    calendar: Calendar
    time: UsualTime  # at which it starts

    @property
    def is_set(self) -> bool:
        """Whether it keeps to some days or to some time."""
        return any(map(str, self))

    def __str__(self) -> str:
        return ", ".join(filter(None, map(str, self))) or "at no set time"

    def to_dict(self) -> dict[str, Any]:
        calendar, timed = self.calendar, bool(str(self.time))
        weeks = ["last" if week == LAST else week for week in calendar.weeks]
        return {
            "text": str(self),
            "weekdays": [WEEKDAYS[day] for day in calendar.weekdays],
            "week_of_month": weeks[0] if len(weeks) == 1 else weeks or None,
            "every_weeks": calendar.cycle,
            "time_of_day": self.time.part_of_day if timed else None,
            "time": clock(self.time.middle) if timed else None,
            "time_quartiles": [clock(self.time.early), clock(self.time.late)] if any(self.time) else None,
        }


@dataclass(frozen=True, eq=False)
class Routine:
    """A chain of labels within a day, or one label, that some people have as a habit."""

    nodes: tuple[str, ...]
    is_loose: bool  # other visits may come between its steps
    rhythm: Rhythm
    people: tuple[str, ...]
    occasions: int
    lift: float  # how many times more often than by chance
    basis: Literal["rhythm", "order"]  # which of these beats chance
    p_value: float  # allowing for everything that was searched
    timeline: Timeline = field(repr=False)
    visits: Ints = field(repr=False)  # a row for each occurrence, with a visit for each step

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        return tuple(pairwise(range(len(self.nodes))))

    @cached_property
    def windows(self) -> tuple[Window, ...]:
        """The windows in which it starts."""
        return tuple(
            map(self.timeline.windows.__getitem__, np.unique(self.timeline.window[self.visits[:, 0]]).tolist())
        )

    @property
    def support(self) -> int:
        """The number of its windows."""
        return len(self.windows)

    @cached_property
    def days(self) -> tuple[Window, ...]:
        """Each person's days on which it starts."""
        timeline, firsts = self.timeline, self.visits[:, 0]
        keys = np.unique(timeline.person[firsts] << 32 | timeline.day[firsts]).tolist()
        return tuple(Window(timeline.people[key >> 32], date.fromordinal(key & 0xFFFFFFFF), "day") for key in keys)

    @property
    def by_weekday(self) -> list[int]:
        """How often it starts on each weekday, from Monday."""
        return [*np.bincount(weekday_of(self.timeline.day[self.visits[:, 0]]), minlength=7).tolist()]

    @property
    def photos(self) -> tuple[str, ...]:
        return self.timeline.photos_of(np.unique(self.visits).tolist())

    @property
    def chain(self) -> str:
        """Its labels as a query, as in `gym → restaurant`."""
        return chain_text(self.nodes, self.is_loose)

    def diagram(self) -> Diagram:
        """Its steps in a row, with the median gap on each edge."""
        gaps = np.median(self.timeline.at[self.visits[:, 1:]] - self.timeline.end[self.visits[:, :-1]], axis=0)
        edges = [
            Link(*ends, note=short_duration(max(gap, 0) / SECOND), later=self.is_loose)
            for ends, gap in zip(self.edges, gaps, strict=True)
        ]
        return Diagram([*map(Node, self.nodes)], edges).placed()

    def __str__(self) -> str:
        is_choice = self.rhythm.calendar not in (Calendar(), Calendar(self.timeline.weekdays))
        mostly = "mostly " if len(self.people) > 1 and is_choice else ""
        return f"{self.chain}, {mostly}{self.rhythm}"

    def __repr__(self) -> str:
        return f"<Routine {self}>"

    @property
    def days_in_words(self) -> str:
        return counted(len(self.days), "day") if len(self.people) == 1 else f"{len(self.days):,} of their days"

    @property
    def against_chance(self) -> str:
        """A sentence that says how far it beats chance."""
        when = "at those times" if any(self.rhythm.time) else "on those days"
        what = f"It falls {when}" if self.basis == "rhythm" else "That order comes"
        significance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return f"{what} {self.lift:.1f} times as often as by chance ({significance})."

    def evidence(self) -> str:
        """Sentences that say who has it, when it was seen, and how far it beats chance."""
        first, last = min(day.start for day in self.days), max(day.start for day in self.days)
        period = f"in {first:%B %Y}" if f"{first:%Y%m}" == f"{last:%Y%m}" else f"from {first:%B %Y} to {last:%B %Y}"
        sentences = [f"Seen on {self.days_in_words} {period}.", self.against_chance]
        if len(self.timeline.people) > 1:
            sentences.insert(0, f"A habit of {counted(len(self.people), 'person', 'people')}.")
        if len(self.timeline.weekdays) < 7:
            sentences.append("Other days of the week were not looked at.")
        return " ".join(sentences)

    def to_row(self) -> dict[str, Any]:
        rhythm = self.rhythm.to_dict()
        return {
            "routine": self.chain,
            "on": str(self.rhythm.calendar) or "any day",
            "time": rhythm["time"],
            "people": len(self.people),
            "out_of": len(self.timeline.logged_days),
            "days": len(self.days),
            "lift": round(self.lift, 2),
            "basis": self.basis,
            "p_value": self.p_value,
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self.nodes),
            "edges": [list(edge) for edge in self.edges],
            "support": self.support,
            "text": str(self),
            "loose": self.is_loose,
            "lift": round(self.lift, 2),
            "basis": self.basis,
            "p_value": self.p_value,
            "occasions": self.occasions,
            "rhythm": self.rhythm.to_dict(),
            "people": list(self.people),
            "days": [{"person": day.person, "date": day.name} for day in self.days],
            "photos": list(self.photos),
        }
