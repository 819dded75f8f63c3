"""Counts what became of each row of an import."""

from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.reports import ImportReport, Outcome, PhotoReport, SourceReport
from lpami.store.batches import read_events, read_rejected, rows_by_person
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry

EXAMPLES = 5


class Accountant:
    """Counts each new batch against the batches before it."""

    def __init__(self, earlier: list[Path]) -> None:
        self._batches = list(earlier)
        self._reports: list[SourceReport] = []
        self._people: set[str] = set()
        self._new_people: set[str] = set()

    def add(self, source: Path, batch: Path, entry: Entry, outcome: Outcome) -> SourceReport:
        events = read_events(batch, ["id", "person", "at", "offset"])
        people = set(pc.unique(events["person"]).to_pylist())
        stored, new_people = 0, set()
        if outcome != "unchanged":
            known = pa.concat_tables(
                [
                    events.select(["id", "person"])[:0],
                    *(read_events(other, ["id", "person"], people) for other in self._batches),
                ]
            )
            ids = pc.unique(events["id"])
            stored = len(ids) - int(pc.sum(pc.is_in(ids, known["id"])).as_py() or 0)
            new_people = people - set(pc.unique(known["person"]).to_pylist())
            self._batches.append(batch)
        rejected = read_rejected(batch, str(source))
        report = SourceReport(
            source=str(source),
            outcome=outcome,
            assumed=entry.assumed,
            period=_period(events),
            read=len(events) + len(rejected),
            stored=stored,
            already_known=len(events) - stored,
            rejected=len(rejected),
            people=len(people),
            people_already_known=len(people - new_people),
            reasons=dict(Counter(row.reason for row in rejected).most_common()),
            examples=rejected[:EXAMPLES],
        )
        self._reports.append(report)
        self._people |= people
        self._new_people |= new_people
        return report

    def total(self) -> ImportReport:
        counts = ("read", "stored", "already_known", "rejected")
        return ImportReport(
            sources=self._reports,
            photos=None,
            **{name: sum(getattr(report, name) for report in self._reports) for name in counts},
            people=len(self._people),
            people_already_known=len(self._people - self._new_people),
        )


def with_photos(logs: ImportReport, photos: PhotoReport, folder: DataFolder) -> ImportReport:
    """Add the photos to the totals. Call it before they are committed."""
    batches = (folder.batches / entry.batch for entry in folder.ledger().entries)
    known = {person for batch in batches for person in rows_by_person(batch)}.intersection(photos.people)
    return ImportReport(
        read=logs.read + photos.files,
        stored=logs.stored + photos.used - photos.already_known,
        already_known=logs.already_known + photos.already_known + photos.duplicate,
        rejected=logs.rejected + photos.files - photos.used - photos.duplicate,
        people=max(logs.people, len(photos.people)),
        people_already_known=max(logs.people_already_known, len(known)),
        sources=logs.sources,
        photos=photos,
    )


def _period(events: pa.Table) -> tuple[str, ...]:
    local = pc.add(events["at"].cast(pa.timestamp("us")), events["offset"].cast(pa.int64()).cast(pa.duration("s")))
    return tuple(time.date().isoformat() for time in pc.min_max(local).as_py().values() if time)
