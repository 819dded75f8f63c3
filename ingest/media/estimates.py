"""Writes into the catalogue the times that the user has accepted for undated photos."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import flags
from lpami.recognition.photos.dating import Dater
from lpami.store.ledger import Gap, refuse_forgotten
from lpami.store.media_catalogue import as_photos, with_copies, with_photos


def with_estimates(
    catalogue: pa.Table, times: Mapping[str, datetime | None], *, home_zone: str, gaps: Sequence[Gap]
) -> pa.Table:
    """The catalogue with these local times, by path. None takes an estimate back.

    An estimate goes on every file of a capture, unless the capture has a time of its own. One that lies in a forgotten
    period is an InputError.
    """
    is_named = flags(pc.is_in(catalogue["path"], pa.array(map(os.fsencode, times), pa.binary())))
    rows = with_copies(catalogue, is_named & flags(pc.not_equal(catalogue["content"], "")))
    photos, dater = as_photos(catalogue.filter(rows)), Dater(home_zone)
    said = {photo.capture_key: times[photo.path] for photo in photos if photo.path in times}
    for (person, _), time in said.items():
        if time:
            refuse_forgotten(gaps, person, time.date())
    said |= {photo.capture_key: None for photo in photos if photo.taken and not photo.is_estimated}
    return with_photos(catalogue, rows, [dater.estimated(photo, said[photo.capture_key]) for photo in photos])
