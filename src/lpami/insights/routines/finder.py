"""Everyone's habits in a view, worked out once for all the answers that rest on them."""

from functools import cached_property

import numpy as np

from lpami.insights.findings import Findings, not_enough
from lpami.insights.routines.diary import Diary
from lpami.insights.routines.habits import Habit, find_habits
from lpami.insights.routines.routine import Routine
from lpami.insights.routines.sharing import own_routine, shared_routines
from lpami.model.timeline import Timeline
from lpami.runtime.progress import Progress, silent

ENOUGH_DAYS, ENOUGH_DAYS_SPANNED = 20, 42  # below either, finding nothing says little


class RoutineFinder:
    """Finds each person's habits in a timeline when they are first needed, and keeps them."""

    def __init__(self, timeline: Timeline, progress: Progress = silent) -> None:
        self.timeline = timeline
        self._progress = progress

    @cached_property
    def diaries(self) -> list[Diary]:
        return [Diary(self.timeline, person) for person in range(len(self.timeline.people))]

    @cached_property
    def habits(self) -> list[list[Habit]]:
        """Each person's habits, in the order of the timeline's people."""
        found: list[list[Habit]] = []
        for diary in self.diaries:
            if len(self.diaries) > 50:
                self._progress("Looking for habits", len(found), len(self.diaries))
            found.append(find_habits(diary))
        return found

    @property
    def is_long_enough(self) -> bool:
        """Whether anyone has logged enough days for finding nothing to mean something."""
        return any(
            len(days) >= ENOUGH_DAYS and np.ptp(days) >= ENOUGH_DAYS_SPANNED
            for days in self.timeline.logged_days.values()
        )

    def routines(self, limit: int = 10) -> Findings[Routine]:
        """One person's most telling routines, or the most widely shared ones of several people."""
        if len(self.habits) == 1:
            routines = [*map(own_routine, self.habits[0][: limit + 1])]
        else:
            routines = shared_routines(self.timeline, self.habits, limit + 1)
        if routines or self.is_long_enough:
            return Findings(
                "routines",
                routines[:limit],
                "Nothing here recurs more than chance would have it.",
                has_more=len(routines) > limit,
            )
        needed = "A routine has to recur on three separate occasions, and more often than chance would have it."
        return Findings("routines", [], not_enough(self.timeline, needed))
