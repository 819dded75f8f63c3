"""A list of answers that says why it is empty."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from lpami.core.timeline import Timeline
from lpami.core.wording import counted


class Finding(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


Item = TypeVar("Item", bound=Finding)


class Findings(list[Item]):
    def __init__(self, name: str, items: Iterable[Item], if_none: str) -> None:
        super().__init__(items)
        self.name = name
        self.hint = None if self else if_none

    def to_dict(self) -> dict[str, Any]:
        return {self.name: [item.to_dict() for item in self], "hint": self.hint}


def not_enough(timeline: Timeline, needed: str) -> str:
    if not len(timeline):
        return "No visit passes the view's filters. Widen them."
    days = len(set(timeline.day.tolist()))
    return f"Not enough yet: {counted(len(timeline), 'visit')} on {counted(days, 'day')}. {needed}"
