"""The list of the batches that make up the store."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

PHOTOS = "photos"  # the `content` of the photo library's entry


@dataclass(frozen=True)
class Entry:
    """One imported log, or the photo library."""

    batch: str  # the folder under batches/
    source: str  # where it was read from
    content: str  # the source's SHA-256: its identity, and its rank among simultaneous events
    options: dict[str, Any]
    assumed: list[str]
    imported_at: str


def new_entry(source: str, content: str, options: dict[str, Any], assumed: list[str]) -> Entry:
    return Entry(uuid.uuid4().hex, source, content, options, assumed, datetime.now(UTC).isoformat(timespec="seconds"))


@dataclass(frozen=True)
class Ledger:
    revision: str = "empty"  # new with every change
    entries: tuple[Entry, ...] = ()
    renames: dict[str, str] = field(default_factory=dict)  # from a label as imported to the user's name for it

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["revision"], tuple(Entry(**entry) for entry in stored["entries"]), stored["renames"])

    def entry_for(self, content: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.content == content), None)

    def with_entries(self, entries: Iterable[Entry]) -> "Ledger":
        """Add the entries. Each replaces an earlier one for the same content."""
        by_content = {entry.content: entry for entry in (*self.entries, *entries)}
        return replace(self, revision=uuid.uuid4().hex, entries=tuple(by_content.values()))

    def with_renames(self, renames: dict[str, str]) -> "Ledger":
        return replace(self, revision=uuid.uuid4().hex, renames=renames)
