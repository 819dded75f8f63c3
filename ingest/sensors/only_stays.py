"""Works out the store without any fixes. The stays and rides that they showed become stored rows."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.derive.sensed import found_events, is_replaced
from lpami.ingest.sensors.findings import stored_findings
from lpami.model.event_tables import EVENT_SCHEMA, is_sensed
from lpami.model.observations import checked_events
from lpami.model.sensed_tables import FROM_FIXES, event_columns, from_events, starts_and_ends, with_columns
from lpami.store import batches
from lpami.store.fixes import read_fixes
from lpami.store.folder import DataFolder
from lpami.store.ledger import BY_HAND, ONLY_STAYS, Entry, Ledger, new_name
from lpami.store.live import LiveEvents


def ledger_without_fixes(folder: DataFolder) -> Ledger:
    """It gives the same events as the folder's own. Call it while `folder.writing`, as it places new batches."""
    ledger, live = folder.ledger(), LiveEvents(folder)
    summaries = {entry.batch: batches.read_summary(folder.batches / entry.batch) for entry in ledger.entries}
    gone, added = defaultdict[str, list[int]](list), defaultdict[str, list[pa.Table]](list)
    for person in sorted({person for summary in summaries.values() for person in summary.fixes}):
        findings = stored_findings(folder, person, live.sensor_batches(person))
        found = found_events(findings, stored := from_events(live.sensed(person)))
        for name in (name for name, summary in summaries.items() if person in summary.sensed):
            rows = batches.read_events(folder.batches / name, ["row", *EVENT_SCHEMA.names], person=[person])
            rows = rows.filter(is_sensed(rows))
            sensed = from_events(rows)
            goes = is_replaced(sensed, stored=stored, findings=findings)
            is_marked = np.asarray(sensed[FROM_FIXES].is_valid(), bool)
            if person in summaries[name].fixes or (goes | is_marked).any():
                fixes = read_fixes(folder.batches / name, person=person, columns=["at"])
                still_needed = with_columns(sensed.filter(is_marked & ~goes), **{FROM_FIXES: None})
                own = pa.concat_tables([still_needed, _during(found, fixes)])
                gone[name] += rows["row"].filter(goes | is_marked).to_pylist()
                added[name].append(checked_events(person=person, **event_columns(own)))
    if not added:
        return ledger
    entries = (
        _rewritten(entry, folder, gone=gone[entry.batch], added=added[entry.batch]) if entry.batch in added else entry
        for entry in ledger.entries
    )
    return ledger.changed(entries=tuple(filter(None, entries)))


def _during(found: pa.Table, fixes: pa.Table) -> pa.Table:
    """The pieces that have one of the fixes. Each has some batch's, and lives on until all those are forgotten."""
    times, (starts, ends) = np.sort(np.asarray(fixes["at"].cast(pa.int64()))), starts_and_ends(found)
    return found.filter(times.searchsorted(ends, "right") > times.searchsorted(starts))


def _rewritten(entry: Entry, folder: DataFolder, *, gone: list[int], added: list[pa.Table]) -> Entry | None:
    """The entry with a new batch, which lacks the fixes and the rows with these numbers. None if nothing is left."""
    is_kept = ~pc.field("row").isin(pa.array(gone, pa.int64()))
    parts = batches.scan(folder.batches / entry.batch, batches.BATCH_SCHEMA.names, is_kept)
    kept = pa.concat_tables([batches.BATCH_SCHEMA.empty_table(), *parts])
    draft = folder.scratch / (name := new_name())
    batches.write_rows(draft, pa.concat_tables(added), after=kept)
    summary = batches.read_summary(batches.place(draft, name, folder))
    if not (summary.events or summary.rejected):
        return None
    return replace(entry, batch=name, cut_by=BY_HAND if entry.cut_by else ONLY_STAYS)
