"""Converts between dates, local times and instants.

A *local time* is what the clock on the wall shows, in microseconds since 1970: an instant plus its offset. A *day
number* is a local date as `date.toordinal` gives it.
"""

from datetime import date, datetime, timedelta, timezone

from lpami.model.arrays import Ints
from lpami.model.time.spans import DAY, SECOND

EPOCH_DAY = date(1970, 1, 1).toordinal()

BEGINNING = -(1 << 62)  # an instant before every event


def midnight_of(day: date) -> int:
    """The local time at which a date begins.

    >>> midnight_of(date(1970, 1, 2))
    86400000000
    """
    return (day.toordinal() - EPOCH_DAY) * DAY


def wall_clock(local: int) -> datetime:
    """A local time as a datetime with no zone.

    >>> str(wall_clock(90 * SECOND))
    '1970-01-01 00:01:30'
    """
    return datetime(1970, 1, 1) + timedelta(microseconds=int(local))


def zoned(instant: int, offset: int) -> datetime:
    """An instant, by the clock that is `offset` seconds east of UTC.

    >>> str(zoned(0, 3600))
    '1970-01-01 01:00:00+01:00'
    """
    return wall_clock(instant + offset * SECOND).replace(tzinfo=timezone(timedelta(seconds=offset)))


def weekday_of(days: Ints) -> Ints:
    """The weekday of each day number. Monday is 0.

    >>> weekday_of(date(2024, 3, 9).toordinal())
    5
    """
    return (days - 1) % 7


def week_of(days: Ints) -> Ints:
    """For each day number, a number that is the same from a Monday to its Sunday and then rises by one.

    >>> week_of(date(2024, 3, 11).toordinal()) - week_of(date(2024, 3, 10).toordinal())
    1
    """
    return (days - 1) // 7
