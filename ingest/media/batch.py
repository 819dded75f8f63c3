"""Makes the library's batch. Its events are cleaned by Spark, as a log's are."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from lpami.ingest.media.catalogue import printable
from lpami.ingest.reading.table import text_schema
from lpami.ingest.spark.jobs import CleanJob
from lpami.ingest.spark.runner import Spark
from lpami.ingest.text.decoded import Decoded
from lpami.ingest.text.plan import PhotoColumns, ReadPlan
from lpami.ingest.text.time_plans import TimePlan
from lpami.model.events import ESTIMATED
from lpami.model.photos import Photo
from lpami.runtime.files import private_folder
from lpami.runtime.progress import Progress
from lpami.store import batches
from lpami.store.folder import DataFolder
from lpami.store.photo_library import TRAINED_MODEL, write_library

_SOURCE = 0
_OWN = ("person", "taken", "label", "lat", "lon", "capture", "path", "confidence")
_PROPERTIES = ("tag", "group", "time_source", "precision", "zone_source", "origin")
_COLUMN = {name: position for position, name in enumerate((*_OWN, *_PROPERTIES))}
_PLAN = ReadPlan(
    width=len(_COLUMN),
    kind="scene",
    label=_COLUMN["label"],
    person=_COLUMN["person"],
    person_prefix="",
    start=TimePlan((_COLUMN["taken"],), "iso", utc=False),
    end=None,
    coordinates=(_COLUMN["lat"], _COLUMN["lon"]),
    other={name: _COLUMN[name] for name in _PROPERTIES},
    assumed=[],
    photo=PhotoColumns(_COLUMN["capture"], _COLUMN["path"]),
    confidence=_COLUMN["confidence"],
)


def place_library(
    name: str, photos: Sequence[Photo], trained_model: Path | None, folder: DataFolder, spark: Spark, progress: Progress
) -> None:
    drafts = folder.scratch / name
    draft = CleanJob.output(drafts, _SOURCE)
    if used := [photo for photo in photos if photo.status == "used"]:
        progress("Cleaning the photos' events with Spark")
        decoded = Decoded(drafts, _SOURCE)
        decoded.append(_text_table(used, {photo.path for photo in photos if not photo.missing}))
        spark.run(CleanJob({_SOURCE: decoded.path}, _PLAN, drafts, decoded.rows), progress)
    write_library(private_folder(draft), photos)
    if trained_model:
        shutil.copyfile(trained_model, draft / TRAINED_MODEL)
    batches.place(draft, name, folder)


def _text_table(photos: list[Photo], present: set[str]) -> pa.RecordBatch:
    """`present` has the paths of the files that exist."""

    def path(photo: Photo) -> str:
        """A missing photo's event must not point to another picture that has taken its name."""
        return printable(photo.path) + (" (replaced)" if photo.missing and photo.path in present else "")

    rows = [
        vars(photo) | {"path": path(photo), "origin": ESTIMATED if photo.is_estimated else "recognised"}
        for photo in photos
    ]
    cells = [[None if row[name] is None else str(row[name]) for row in rows] for name in _COLUMN]
    nothing = [None] * len(rows)
    return pa.record_batch([list(range(1, len(rows) + 1)), nothing, nothing, *cells], schema=text_schema(len(cells)))
