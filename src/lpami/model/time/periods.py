"""A run of whole local days, and the ways of writing one."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from lpami.model.errors import InputError


class Period(NamedTuple):
    """The days from `since` to `until`."""

    since: date = date.min
    until: date = date.max  # included

    def __str__(self) -> str:
        """The period as `parse_period` reads it."""
        if self.since == self.until:
            return self.since.isoformat()
        if self == Period():
            return "0001..9999"
        return "..".join("" if day in (date.min, date.max) else day.isoformat() for day in self)

    def holds(self, day: date) -> bool:
        return self.since <= day <= self.until

    def without(self, other: "Period") -> list["Period"]:
        """What is left of this period before another, and after it."""
        before = [Period(self.since, min(self.until, other.since - timedelta(1)))] if self.since < other.since else []
        after = [Period(max(self.since, other.until + timedelta(1)), self.until)] if other.until < self.until else []
        return before + after


def period_between(since: date | None, until: date | None) -> Period:
    """The period between two dates, either of which may be None.

    It is an InputError if they are the wrong way round.

    >>> print(period_between(None, date(2024, 3, 9)))
    ..2024-03-09
    """
    period = Period(since or date.min, until or date.max)
    if period.since > period.until:
        raise InputError(f"The period starts ({since}) after it ends ({until}). Swap the two.")
    return period


def parse_period(text: str) -> Period:
    """Reads 2024, 2024-03, 2024-W10 or 2024-03-09; or FIRST..LAST, where either end may be left out.

    >>> str(parse_period("2024-02"))
    '2024-02-01..2024-02-29'
    """
    first, is_range, last = map(str.strip, text.partition(".."))
    if not (is_range and (first or last)):
        return _calendar_unit(text.strip())
    return period_between(_calendar_unit(first).since if first else None, _calendar_unit(last).until if last else None)


def _calendar_unit(text: str) -> Period:
    try:
        if week := re.fullmatch(r"(\d{4})-W(\d\d)", text):
            return Period(*(date.fromisocalendar(int(week[1]), int(week[2]), day) for day in (1, 7)))
        if re.fullmatch(r"\d{4}(?:-\d\d){0,2}", text):
            year, *rest = map(int, text.split("-"))
            month = rest[0] if rest else 12
            last = date(year, month, rest[1] if len(rest) > 1 else monthrange(year, month)[1])
            return Period(date(year, *[*rest, 1, 1][:2]), last)
    except ValueError:
        pass
    raise InputError(f"{text!r} is not a period. Write 2024, 2024-03, 2024-W10, 2024-03-09 or 2024-03..2024-06.")
