"""What the ledger keeps for inference, and what inference answers."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from lpami.model.events import MICROSECONDS

UNIDENTIFIED, INCONSISTENT = "unidentified", "inconsistent"
ABSENT, OTHER = 0, 1  # the first two values of each low-level kind


@dataclass(frozen=True)
class ContextTable:
    """How an ontology classifies every combination of an activity, a location and an emotion."""

    ontology: str  # a hash of its file
    values: list[dict[str, int]]  # for each of the three, from a label's `plain_name` to its class's number
    outcomes: list[str]
    cells: str  # a letter for each combination: its outcome, counted from A

    def value(self, kind: int, label: str | None) -> int:
        return ABSENT if label is None else self.values[kind].get(plain_name(label), OTHER)

    def outcome(self, combination: tuple[str | None, ...]) -> str:
        cell = 0
        for kind, label in enumerate(combination):
            cell = cell * (max(self.values[kind].values(), default=OTHER) + 1) + self.value(kind, label)
        return self.outcomes[ord(self.cells[cell]) - ord("A")]


def plain_name(label: str) -> str:
    """`lying down`, `LYING_DOWN` and `LyingDown` are one."""
    return re.sub(r"[\W_]+", "", label.casefold())


@dataclass(frozen=True)
class Lesson:
    """What a person was doing, by their own word. Times are microseconds since 1970."""

    person: str
    start: int
    end: int
    offset: int  # seconds east of UTC
    activities: list[str]
    said: dict[str, str]  # evidence that they gave with it

    @property
    def local_times(self) -> tuple[int, int]:
        """Its start and end by the person's clock."""
        return self.start + self.offset * MICROSECONDS, self.end + self.offset * MICROSECONDS

    def overlaps(self, other: "Lesson") -> bool:
        starts_within = other.start <= self.start < other.end or self.start <= other.start < self.end
        return self.person == other.person and (starts_within or self.start == other.start)

    def covers(self, other: "Lesson") -> bool:
        return self.overlaps(other) and self.start <= other.start and other.end <= self.end


class Reason(NamedTuple):
    evidence: str
    factor: float  # how many times likelier it makes the activity


@dataclass(frozen=True)
class Proposal:
    activity: str
    activity_class: str
    probability: float  # that it is going on
    as_main: float  # these add up to 1
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Proposals:
    evidence: dict[str, str]
    activities: list[Proposal]  # the likeliest first
    classes: dict[str, float]  # of the main activity
    confirmed: list[str]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "activities": [vars(each) | {"reasons": [r._asdict() for r in each.reasons]} for each in self.activities]
        }


@dataclass(frozen=True)
class InferenceReport:
    ontology: str  # its file
    context_minutes: dict[str, float]  # with those that are unidentified or inconsistent
    unknown_labels: list[str]  # that no class of the ontology has, with most time first
    context_visits: int
    timeuse_visits: int
