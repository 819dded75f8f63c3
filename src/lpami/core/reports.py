"""The account that an import gives of its sources."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["new", "replaced", "unchanged"]


@dataclass(frozen=True)
class RejectedRow:
    source: str
    row: int  # the line in a text file
    reason: str
    text: str


@dataclass(frozen=True)
class Counts:
    """Every row read is stored, already known (from the same source or another) or rejected."""

    read: int
    stored: int
    already_known: int
    rejected: int
    people: int
    people_already_known: int


@dataclass(frozen=True)
class SourceReport(Counts):
    source: str
    outcome: Outcome
    assumed: list[str]
    period: tuple[str, ...]  # the first and last local dates
    reasons: dict[str, int]
    examples: list[RejectedRow]  # the first few


@dataclass(frozen=True)
class ImportReport(Counts):
    sources: list[SourceReport]
