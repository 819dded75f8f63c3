"""The list of the batches that make up the store."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Entry:
    """One imported source."""

    batch: str  # the folder under batches/
    source: str  # where it was read from
    content: str  # the source's SHA-256: its identity, and its rank among simultaneous events
    options: dict[str, Any]
    assumed: list[str]
    imported_at: str


@dataclass(frozen=True)
class Ledger:
    revision: str = "empty"  # new with every change
    entries: tuple[Entry, ...] = ()

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["revision"], tuple(Entry(**entry) for entry in stored["entries"]))

    def entry_for(self, content: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.content == content), None)

    def with_entries(self, entries: Iterable[Entry]) -> "Ledger":
        """Add the entries. Each replaces an earlier one for the same content."""
        by_content = {entry.content: entry for entry in (*self.entries, *entries)}
        return Ledger(uuid.uuid4().hex, tuple(by_content.values()))
