"""The parts of the day: morning from 04:00, afternoon from 12:00, evening from 17:00 and night from 23:00."""

from typing import Any, Literal, get_args

PartOfDay = Literal["morning", "afternoon", "evening", "night"]
PARTS: tuple[PartOfDay, ...] = get_args(PartOfDay)
STARTS = (4 * 60, 12 * 60, 17 * 60, 23 * 60)  # minutes of the day


def part_of(minute: Any) -> Any:
    """The position in PARTS of a minute of the day, or of each in an array.

    >>> PARTS[part_of(90)]
    'night'
    """
    return (sum(minute >= start for start in STARTS) - 1) % len(PARTS)
