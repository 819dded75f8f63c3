"""The account that an import gives of its sources."""

from dataclasses import dataclass
from typing import Any, Literal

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
    """A photo file counts as a row: a duplicate is already known, and one that gives no event is rejected."""

    sources: list[SourceReport]
    photos: "PhotoReport | None" = None


@dataclass(frozen=True)
class PhotoReport:
    """Every one of the `files` is used, duplicate, undated, unsure, set aside or unreadable."""

    files: int
    used: int
    duplicate: int
    undated: int
    unsure: int
    set_aside: int
    unreadable: int
    already_known: int  # of those used
    sidecars: int
    other_files: int
    skipped_folders: list[str]
    people: list[str]
    assumed: list[str]
    period: tuple[str, ...]
    labels: dict[str, int]  # of the events
    photos: list[dict[str, Any]]  # each file, as `Photo.to_dict` gives it


@dataclass(frozen=True)
class RelabelReport:
    named: int  # captures
    others_changed: int  # other photos whose own tag changed
    photo_events_changed: int
    outvoted: int  # named photos whose occasion still has another label
    renames: dict[str, str]


@dataclass(frozen=True)
class Recognition:
    """`label` is the best guess even where `status` is unsure."""

    path: str
    label: str | None
    confidence: float
    status: Literal["recognised", "unsure", "set_aside", "unreadable"]
    reason: str | None = None


@dataclass(frozen=True)
class Training:
    model: str
    method: str
    photos: dict[str, int]  # by label
    unreadable: dict[str, str]


@dataclass(frozen=True)
class Evaluation:
    recogniser: str
    photos: int
    accuracy: float  # of the best guess, sure or not
    sure: int
    accuracy_when_sure: float | None
    labels: list[str]
    confusion: list[list[int]]  # a row for each true label, and a column for each of `labels`
    unreadable: dict[str, str]
