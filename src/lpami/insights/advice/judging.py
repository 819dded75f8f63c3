"""Holds one person's last weeks against each rule. A day with too little data is unknown, and counts for nothing."""

import re
import statistics
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np

from lpami.insights.advice.rules import Rule
from lpami.insights.differences.changes import Change
from lpami.model.events import Kind
from lpami.model.selection import WEEKDAYS
from lpami.model.time.local_time import EPOCH_DAY, midnight_of, wall_clock, weekday_of
from lpami.model.time.spans import DAY, HOUR, MINUTE, aligned
from lpami.model.time.stretches import Stretches
from lpami.model.timeline import Timeline
from lpami.model.wording import clock, counted, duration, long_date, times

JUDGED_DAYS = 28
POINT_LASTS = 2 * MINUTE  # how long an event with no end is taken to last, at most
DAY_ENDS = 4 * HOUR  # a meal before 04:00 is a late one of the day before
# Time use is left out: it is mostly a guess from the hour, and no evidence of what this person did.
_KINDS: tuple[Kind, ...] = ("activity", "context", "place", "scene")
_KINDS_OF_DOING: tuple[Kind, ...] = ("activity", "context")


@dataclass(frozen=True)
class Advice:
    """What one rule has to say, the figures behind it, and a time at which to do better."""

    rule: str
    text: str
    evidence: str
    suggestion: str
    time: str | None  # that it suggests

    def __str__(self) -> str:
        return f"{self.text} {self.evidence} {self.suggestion}"


@dataclass(frozen=True)
class AdviceReport:
    """What all the rules make of one person's four weeks."""

    person: str
    since: date
    until: date
    rules: str  # the file
    advice: list[Advice]
    unknown: dict[str, str]  # why each rule that could not be judged could not

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"since": str(self.since), "until": str(self.until), "advice": [*map(vars, self.advice)]}


class Adviser:
    """Applies rules to the four weeks of one person's timeline that end on `until`."""

    def __init__(
        self,
        timeline: Timeline,
        sources: Sequence[Collection[str]],
        until: date,
        changes: Callable[[], Sequence[Change]],
    ) -> None:
        """`sources` has the labels of the activities in each of the person's sources.

        `changes` gives the changes in their routines, and is called only if a rule needs them.
        """
        self._sources = [{label.casefold() for label in labels} for labels in sources]
        self.since, self._until, self._changes = (
            date.fromordinal(max(until.toordinal() - JUDGED_DAYS + 1, 1)),
            until,
            changes,
        )
        self._first, beyond = midnight_of(self.since), midnight_of(until) + DAY
        everything = {kind: timeline.stretches(kind) for kind in _KINDS}
        self._logged = {kind: events.take(events.local_start < beyond) for kind, events in everything.items()}
        self._lasting = {kind: stretches.held(POINT_LASTS) for kind, stretches in self._logged.items()}

    def judge(self, rule: Rule) -> Iterator[Advice | str]:
        """A rule's pieces of advice, or a sentence that says why it cannot be judged."""
        return {"long": self._long, "weekly": self._weekly, "late": self._late, "lapsed": self._lapsed}[rule.type](rule)

    def _long(self, rule: Rule) -> Iterator[Advice | str]:
        """Advice if a label went on unbroken for too long on several days."""
        spells = self._recent(_outside(self._spells(rule.labels), self._spells(rule.instead)))
        long = spells.take(spells.end - spells.start > rule.minutes * MINUTE)
        if not len(spells):
            yield f"No {rule.labels[0]} was recorded."
        elif len(long) and (days := len(np.unique(long.local_start // DAY))) >= rule.days:
            worst = int((long.end - long.start).argmax())
            start, length = wall_clock(long.local_start[worst]), duration((long.end - long.start)[worst] / 1e6)
            had = counted(len(np.unique(spells.local_start // DAY)), "day")
            evidence = (
                f"On {days} of the {had} with any, {rule.labels[0]} went on unbroken for over {rule.minutes:g} "
                f"minutes. The longest was {length}, from {start:%H:%M} on {long_date(start)}."
            )
            hours = np.isin(np.arange(24), long.cut(HOUR).local_start % DAY // HOUR)
            yield self._advice(rule, evidence, hours.repeat(60))

    def _weekly(self, rule: Rule) -> Iterator[Advice | str]:
        """Advice if some labels come to too few minutes a week."""
        active = [*rule.labels, *rule.twice]
        doings = [self._spells(labels, _KINDS_OF_DOING) for labels in (active, rule.twice)]
        minutes = np.add(*map(self._by_day, doings))
        is_known = self._by_day(self._logged_beside(active, rule.without)) >= max(rule.hours * 60, 1)
        if not len(doings[0]):
            yield f"The log has none of its labels, such as {rule.labels[0]}, so it may not record them."
        elif self._lack_lengths(active):
            yield "The log does not say how long those activities lasted."
        elif (known := int(is_known.sum())) < max(rule.days, 1):
            yield (
                f"It takes {rule.days:g} days with {rule.hours:g} hours of activities from a log that also has "
                f"labels such as {rule.labels[0]}, and found {known}."
            )
        elif (weekly := max(minutes[is_known].mean() * 7, minutes.sum() * 7 / JUDGED_DAYS)) < rule.minutes:
            twice = f", counting {rule.twice[0]} twice" if rule.twice else ""
            others = " The rest are unknown, and do not count against you." if known < JUDGED_DAYS else ""
            yield self._advice(
                rule, f"The {known} days that were recorded come to {int(weekly)} minutes a week{twice}.{others}"
            )

    def _late(self, rule: Rule) -> Iterator[Advice | str]:
        """Advice if a label began too late on several days."""
        spells = self._recent(self._spells(rule.labels))
        day, minute = np.divmod((spells.local_start - DAY_ENDS) // MINUTE, 1440)
        is_late = minute >= (rule.minute - DAY_ENDS // MINUTE) % 1440
        if not len(spells):
            yield "None of its labels was recorded."
        elif is_late.any() and (days := len(np.unique(day[is_late]))) >= rule.days:
            last = wall_clock(spells.local_start[is_late][-1])
            evidence = (
                f"On {days} of the {counted(len(np.unique(day)), 'day')} with any, it began after {rule.after}, "
                f"most lately at {last:%H:%M} on {long_date(last)}."
            )
            yield self._advice(rule, evidence, (rule.minute - 1 - np.arange(1440)) % 1440 < 270, anyway=False)

    def _lapsed(self, rule: Rule) -> Iterator[Advice | str]:
        """Advice for each routine with one of the labels that has lately stopped."""
        words = re.compile(rf"(?i)(?<!\w)({'|'.join(map(re.escape, rule.labels))})(?!\w)")
        latest = {change.routine.nodes: change for change in sorted(self._changes(), key=lambda change: change.date)}
        for change in latest.values():
            routine, is_recent = change.routine, (self._until - change.date).days <= rule.days
            if change.change == "stopped" and is_recent and any(map(words.search, routine.nodes)):
                time = clock(routine.rhythm.time.middle) if str(routine.rhythm.time) else None
                yield Advice(
                    rule.name, rule.say, f"The routine {change}", f"Its usual time was {routine.rhythm}.", time
                )

    def _advice(self, rule: Rule, evidence: str, suits: np.ndarray | None = None, *, anyway: bool = True) -> Advice:
        """A rule's advice, with the time at which one of its `instead` labels most often starts.

        `suits` flags the minutes of the day to try first. If none of them will do, any other is taken only if `anyway`.
        """
        tries = [] if suits is None else [suits]
        if anyway:
            tries.append(np.ones(1440, bool))
        for allowed in tries:
            for label in rule.instead:
                spells = self._spells([label])
                start = spells.local_start[
                    (spells.end - spells.start >= POINT_LASTS) & allowed[spells.local_start % DAY // MINUTE]
                ]
                if len(start) >= 2:
                    return Advice(rule.name, rule.say, evidence, *_usual_time(label, start))
        return Advice(rule.name, rule.say, evidence, "The log shows no usual time for anything better yet.", None)

    def _spells(self, labels: Sequence[str], kinds: Sequence[Kind] = _KINDS) -> Stretches:
        """The stretches in which any of the labels is on."""
        parts = [self._lasting[kind].only(labels) for kind in kinds]
        start, end, offset = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("start", "end", "offset")
        )
        return Stretches([""], np.zeros_like(start), start, end, offset).take(np.argsort(start, kind="stable")).flat()

    def _logged_beside(self, labels: Sequence[str], without: Sequence[str]) -> Stretches:
        """The activities of the sources that have any of these labels.

        Whatever logs the others, such as the sensors in a home, may be unable to see such things.
        """
        able = (source for source in self._sources if not source.isdisjoint(map(str.casefold, labels)))
        return self._lasting["activity"].only([*set[str]().union(*able) - {*map(str.casefold, without)}]).flat()

    def _lack_lengths(self, labels: Sequence[str]) -> bool:
        """Whether most recent events with these labels have no end, and are not samples in quick succession either."""
        events = self._recent(self._logged["activity"].only(labels))
        starts = self._logged["activity"].start
        following = np.append(starts, 1 << 62)[np.searchsorted(starts, events.start, "right")]
        lone = (events.end == events.start) & (following - events.start > POINT_LASTS)
        return bool(2 * lone.sum() > len(events))

    def _recent(self, stretches: Stretches) -> Stretches:
        return stretches.take(stretches.local_start >= self._first)

    def _by_day(self, stretches: Stretches) -> np.ndarray:
        """The minutes that some stretches take on each day of the four weeks."""
        pieces = self._recent(stretches.cut())
        return np.bincount(
            (pieces.local_start - self._first) // DAY, (pieces.end - pieces.start) / MINUTE, JUDGED_DAYS
        )[:JUDGED_DAYS]


def _outside(spells: Stretches, breaks: Stretches) -> Stretches:
    """The parts of the spells that no break covers."""
    cuts, (spell, other) = aligned([(spells.start, spells.end), (breaks.start, breaks.end)])
    kept = np.flatnonzero((spell >= 0) & (other < 0))
    return replace(spells.take(spell[kept]), start=cuts[kept], end=cuts[kept + 1]).flat()


def _usual_time(label: str, starts: np.ndarray) -> tuple[str, str]:
    """A sentence, and its time, for the hour and a half in which most of these local times fall."""
    minute = starts % DAY // MINUTE
    near = np.convolve(np.bincount(minute, minlength=1440), np.ones(91), "same").argmax()
    own = starts[abs(minute - near) <= 45]
    by_weekday, time = (
        np.bincount(weekday_of(own // DAY + EPOCH_DAY), minlength=7),
        clock(5 * round(statistics.median_low((own % DAY // MINUTE).tolist()) / 5)),
    )
    day = f" on {WEEKDAYS[by_weekday.argmax()].title()}s" if 2 * by_weekday.max() > len(own) > 2 else ""
    spoken = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()
    return f"A good time may be around {time}{day}, when {spoken} has begun {times(len(own))} in all.", time
