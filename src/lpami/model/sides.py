"""One side of a comparison, and the ways of writing it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from lpami.model.errors import InputError
from lpami.model.selection import parse_weekdays
from lpami.model.time.periods import parse_period


@dataclass(frozen=True)
class Side:
    """A set of people's days. A limit that is empty keeps everything."""

    name: str
    since: date = date.min
    until: date = date.max
    weekdays: tuple[int, ...] = ()  # 1 is Monday
    people: tuple[str, ...] = ()
    is_the_rest: bool = False  # all that the other side leaves

    def overlaps(self, other: "Side") -> bool:
        """Whether one person's day could be on both sides."""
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
    """Reads `weekends`, `mon-thu`, `2024`, `2024-03..2024-06-15`, `people:ann,bo` or `rest`. A list is of people.

    >>> parse_side("weekends").weekdays
    (6, 7)
    """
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
        if re.match(r"\d{4}|\.\.", text):
            return Side(text.replace("..", " to ") if text[0] != "." != text[-1] else text, *parse_period(text))
        return Side(text, weekdays=parse_weekdays(text))
    except InputError:
        raise InputError(
            f"{text!r} is not a side to compare. Write weekends, mon-thu, 2024, 2024-03..2024-06, people:A,B or rest."
        ) from None
