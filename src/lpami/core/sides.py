"""One side of a comparison, and the ways of writing it."""

import re
from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from lpami.core.errors import InputError
from lpami.core.selection import parse_weekdays

_PERIOD = r"\d{4}(?:-\d\d){0,2}"


@dataclass(frozen=True)
class Side:
    name: str
    since: date = date.min
    until: date = date.max
    weekdays: tuple[int, ...] = ()  # 1 is Monday
    people: tuple[str, ...] = ()
    is_the_rest: bool = False  # all that the other side leaves

    def overlaps(self, other: "Side") -> bool:
        shared = (
            not (a and b) or set(a) & set(b) for a, b in ((self.weekdays, other.weekdays), (self.people, other.people))
        )
        return (
            not (self.is_the_rest ^ other.is_the_rest)
            and all(shared)
            and self.since <= other.until
            and other.since <= self.until
        )


def parse_side(side: str | Iterable[str]) -> Side:
    """Read `weekends`, `mon-thu`, `2024`, `2024-03..2024-06-15`, `people:ann,bo` or `rest`. A list is of people."""
    if not isinstance(side, str):
        people = tuple(map(str, side))
        return Side(
            ", ".join(people) if len(people) <= 3 else f"{people[0]} and {len(people) - 1} others", people=people
        )
    text = side.strip()
    if text == "rest":
        return Side("the rest", is_the_rest=True)
    if text.startswith(("people:", "person:")):
        return parse_side([name.strip() for name in text[7:].split(",")])
    try:
        if period := re.fullmatch(rf"({_PERIOD})|({_PERIOD})?\.\.({_PERIOD})?", text):
            first, last = period[1] or period[2], period[1] or period[3]
            return Side(
                text, parse_period(first)[0] if first else date.min, parse_period(last)[1] if last else date.max
            )
        return Side(text, weekdays=parse_weekdays(text))
    except InputError:
        raise InputError(
            f"{text!r} is not a side to compare. Write weekends, mon-thu, 2024, 2024-03..2024-06, people:A,B or rest."
        ) from None


def parse_period(text: str) -> tuple[date, date]:
    """The first and last day of 2024, 2024-03, 2024-W10 or 2024-03-09."""
    try:
        if week := re.fullmatch(r"(\d{4})-W(\d\d)", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1), date.fromisocalendar(
                int(week[1]), int(week[2]), 7
            )
        if re.fullmatch(_PERIOD, text):
            year, *rest = map(int, text.split("-"))
            month = rest[0] if rest else 12
            last = date(year, month, rest[1] if len(rest) > 1 else monthrange(year, month)[1])
            return date(year, *[*rest, 1, 1][:2]), last
    except ValueError:
        pass
    raise InputError(f"{text!r} is not a period. Write 2024, 2024-03, 2024-W10 or 2024-03-09.")
