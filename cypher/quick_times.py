"""Has a connection give Python's own datetimes, since the driver takes twenty times as long to make its own."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, partial
from typing import Any

import neo4j

_WITH_OFFSET = b"I"  # Bolt's tag for such a time
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECONDS_HELD = range(-60_000_000_000, 250_000_000_000)  # within the years 1 to 9999


def use_quick_times(session: neo4j.Session) -> None:
    """Call it in a transaction. The driver has no public hook, so one that differs is left as it is."""
    with suppress(AttributeError, KeyError):
        makers = session._connection.hydration_handler.struct_hydration_functions  # type: ignore[union-attr]
        if not isinstance(makers[_WITH_OFFSET], partial):
            makers[_WITH_OFFSET] = partial(_time, makers[_WITH_OFFSET])


def _time(drivers_own: Any, seconds: int, nanoseconds: int, offset: int) -> Any:
    if nanoseconds % 1000 or seconds not in _SECONDS_HELD:
        return drivers_own(seconds, nanoseconds, offset)
    return (_EPOCH + timedelta(0, seconds, nanoseconds // 1000)).astimezone(_zone(offset))


@cache
def _zone(offset: int) -> timezone:
    return timezone(timedelta(seconds=offset))
