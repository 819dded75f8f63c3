"""The events that say what each person was probably doing. The graph has them while inference is on."""

from collections.abc import Collection, Iterator
from typing import Protocol

import pyarrow as pa

from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger

TIME_USE = "timeuse"


class Evidence(Protocol):
    def observed(self, people: Collection[str]) -> Iterator[tuple[str, pa.Table]]: ...


class TimeUseEvents:
    def __init__(self, folder: DataFolder, ledger: Ledger) -> None:
        self._folder = folder
        self._ledger = ledger

    def of(self, people: Collection[str], evidence: Evidence) -> list[pa.Table]:
        """A table for each person's whole life, since a lesson and a moment's neighbours reach both ways in time."""
        from lpami.derive.timeuse.cases import Life
        from lpami.derive.timeuse.clues import clues_of
        from lpami.derive.timeuse.events import time_use_events

        lives = evidence.observed(people)
        return [
            time_use_events(person, Life(clues_of(events)), self._ledger.lessons_of(person)) for person, events in lives
        ]
