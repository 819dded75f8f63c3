"""Compares the catalogue before and after a correction, to tell the user what it did."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from lpami.ingest.media.labelling import occasions_of
from lpami.model.arrays import Flags, Ints
from lpami.model.event_tables import flags
from lpami.model.reports.relabelling import OccasionOutcome, RelabelReport
from lpami.recognition.photos.occasions import PhotoOccasions
from lpami.store.media_catalogue import as_photos, differs, stands_for_capture


def relabel_report(before: pa.Table, after: pa.Table, named: Flags, renames: Mapping[str, str]) -> RelabelReport:
    """The two catalogues have the same files in the same order, and `named` says which the user corrected."""
    is_first = stands_for_capture(after)
    is_other, is_relabelled = is_first & ~named, is_first & differs(before["label"], after["label"])
    had_event, has_event = (flags(each["label"].is_valid()) for each in (before, after))
    outcomes, outvoted = [], 0
    for rows in _concerned_occasions(before, after, named):
        if len(others := rows[~named[rows] & flags(after["correction"].take(rows).is_null())]):
            first, other = as_photos(after.take([rows[0], others[0]]))
            start, followed = first.taken.isoformat() if first.taken else "", int(is_relabelled[others].sum())
            outcomes.append(OccasionOutcome(first.person, start, str(other.label), len(others), followed))
            outvoted += sum(tag != other.label for tag in after["tag"].take(rows[named[rows]]).to_pylist())
    return RelabelReport(
        named=int((is_first & named).sum()),
        others_changed=int((is_other & differs(before["tag"], after["tag"])).sum()),
        others_left=int((is_other & had_event & ~has_event).sum()),
        others_entered=int((is_other & ~had_event & has_event).sum()),
        photo_events_changed=int(is_relabelled.sum()),
        outvoted=outvoted,
        renames=dict(renames),
        occasions=sorted(outcomes, key=lambda outcome: (not outcome.changed, outcome.start)),
    )


def _concerned_occasions(before: pa.Table, after: pa.Table, named: Flags) -> list[Ints]:
    """The rows of each. A photo that is set aside leaves its occasion, so those that were with it before count too."""
    if not named.any():
        return []
    earlier, concerned = occasions_of(before), named.copy()
    concerned[_holding(earlier, named).rows] = True
    now = _holding(occasions_of(after), concerned)
    return np.split(now.rows, np.flatnonzero(np.diff(now.numbers)) + 1)


def _holding(occasions: PhotoOccasions, wanted: Flags) -> PhotoOccasions:
    """The occasions that hold any of the wanted rows."""
    is_kept = np.isin(occasions.numbers, occasions.numbers[wanted[occasions.rows]])
    return PhotoOccasions(occasions.rows[is_kept], occasions.numbers[is_kept])
