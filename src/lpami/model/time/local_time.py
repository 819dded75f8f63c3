"""Local times as microseconds since 1970, and back."""

from datetime import date, datetime, timedelta, timezone

from lpami.model.time.spans import DAY, SECOND
from lpami.model.timeline import EPOCH_DAY


def midnight_of(day: date) -> int:
    return (day.toordinal() - EPOCH_DAY) * DAY


def wall_clock(local: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(microseconds=int(local))


def zoned(instant: int, offset: int) -> datetime:
    """An instant, by the clock that is `offset` seconds east of UTC."""
    return wall_clock(instant + offset * SECOND).replace(tzinfo=timezone(timedelta(seconds=offset)))
