"""The list of the batches that make up the store, and of what the user has said about them."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, Self

from lpami.model.errors import InputError, as_stored
from lpami.model.inference import ContextTable, Lesson
from lpami.model.places import PlaceName
from lpami.model.time.periods import Period, parse_period

PHOTOS = "photos"  # the `content` of the photo library's entry
FORMAT_VERSION = 2
ID_LENGTH = 8
BY_HAND = "by hand"  # as `cut_by`: importing the source again brings the rows back


@dataclass(frozen=True)
class Entry:
    """One imported log, or the photo library."""

    batch: str  # the folder under batches/
    source: str  # where it was read from
    content: str  # the source's SHA-256: its identity, and its rank among simultaneous events
    options: dict[str, Any]
    assumed: list[str | list[Any]]  # the notes on how it was read, as `errors.as_stored` gives them
    imported_at: str
    cut_by: str | None = None  # set if forgotten rows are missing; see `Ledger.is_current`
    roots: dict[str, str] = field(default_factory=dict)  # for photos: each path that was imported, and when
    format: int = 1  # of the LPaMI that read the source
    superseded: bool = False  # a later version of its file is imported too
    other_paths: list[str] = field(default_factory=list)  # from which the same content was imported

    @property
    def id(self) -> str:
        return self.content[:ID_LENGTH]

    @property
    def paths(self) -> list[str]:
        return [self.source, *self.other_paths]

    def also_at(self, *paths: str) -> Self:
        return replace(self, other_paths=[*dict.fromkeys([*self.paths, *paths])][1:])

    def cut(self, batch: str, by: str) -> Self:
        """Its assumptions go too, as they may quote what was forgotten."""
        return replace(self, batch=batch, cut_by=by, assumed=[])


def new_entry(source: str, content: str, options: dict[str, Any], assumed: list[str]) -> Entry:
    return Entry(new_name(), source, content, options, [*map(as_stored, assumed)], now(), format=FORMAT_VERSION)


def new_name() -> str:
    return uuid.uuid4().hex


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


@dataclass(frozen=True)
class Gap:
    """A forgotten period, which later imports leave out."""

    days: str
    person: str | None = None  # a digest of the id, since the person may be forgotten too
    photos: list[str] = field(default_factory=list)  # the contents of undated copies of its photos

    @property
    def period(self) -> Period:
        return parse_period(self.days)

    def is_about(self, person: str) -> bool:
        return self.person is None or self.person == digest(person)

    def holds(self, person: str, day: date) -> bool:
        return self.is_about(person) and self.period.holds(day)


def refuse_forgotten(gaps: Iterable[Gap], person: str, day: date) -> None:
    if any(gap.holds(person, day) for gap in gaps):
        raise InputError(f"{day} lies in a forgotten period. To use it, see `lpami forget --lift`.")


@dataclass(frozen=True)
class Ledger:
    revision: str = "empty"  # new with every change
    entries: tuple[Entry, ...] = ()
    renames: dict[str, str] = field(default_factory=dict)  # from a label as imported to the user's name for it
    gaps: tuple[Gap, ...] = ()
    places: tuple[PlaceName, ...] = ()
    contexts: ContextTable | None = None  # set while inference is on
    lessons: tuple[Lesson, ...] = ()
    unscrubbed: bool = False  # the cache and the server may still hold something that was forgotten

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        entries, gaps = (Entry(**each) for each in stored["entries"]), (Gap(**each) for each in stored["gaps"])
        places = tuple(PlaceName(**each) for each in stored["places"])
        lessons = tuple(Lesson(**each) for each in stored["lessons"])
        contexts = stored["contexts"] and ContextTable(**stored["contexts"])
        return replace(
            cls(**stored), entries=tuple(entries), gaps=tuple(gaps), places=places, contexts=contexts, lessons=lessons
        )

    def lessons_of(self, person: str) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.person == person]

    @property
    def gaps_digest(self) -> str:
        return digest(repr(self.gaps))[:16]

    def is_current(self, entry: Entry) -> bool:
        """Whether importing the entry's source again would give the batch that it has."""
        return entry.cut_by in (None, self.gaps_digest) and entry.format == FORMAT_VERSION and not entry.superseded

    def entry_for(self, content: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.content == content), None)

    def with_entries(self, entries: Iterable[Entry]) -> "Ledger":
        """Add the entries. Each replaces an earlier one for the same content."""
        return self.changed(entries=tuple({entry.content: entry for entry in (*self.entries, *entries)}.values()))

    def changed(self, **fields: Any) -> "Ledger":
        return replace(self, revision=new_name(), **fields)
