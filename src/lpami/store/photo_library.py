"""The photo library's files, which lie in its batch. Names that begin with `_` are not read as events."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import repeat
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lpami.model.photos import Photo
from lpami.store.checksums import reading, verified_file
from lpami.store.folder import DataFolder
from lpami.store.ledger import PHOTOS
from lpami.store.photo_cache import CACHE_FILE, photo_cache

CATALOGUE = "_photos.parquet"
TRAINED_MODEL = "_model.safetensors"

# One row per Photo. A path is bytes, because a file's name need not be valid text.
_TYPES = {
    "path": pa.binary(),
    "missing": pa.bool_(),
    "has_sidecar": pa.bool_(),
    "day": pa.date32(),
    "camera_time": pa.timestamp("us"),
    "day_before_estimate": pa.date32(),
    "pixels": pa.int64(),
    "fingerprint": pa.binary(),
}
_TYPES |= dict.fromkeys(("lat", "lon", "confidence"), pa.float64())
_SCHEMA = pa.schema({name: _TYPES.get(name, pa.string()) for name in Photo.__dataclass_fields__})


def read_library(folder: DataFolder) -> list[Photo]:
    return folder.read(lambda: _read_library(folder))


def _read_library(folder: DataFolder) -> list[Photo]:
    entry = folder.ledger().entry_for(PHOTOS)
    if entry is None:
        return []
    with reading(batch := folder.batches / entry.batch):
        columns = pq.ParquetFile(verified_file(batch, CATALOGUE)).read().to_pydict()
    columns["path"] = map(os.fsdecode, columns["path"])
    columns["taken"] = (taken and datetime.fromisoformat(taken) for taken in columns["taken"])
    # A column that is newer than the batch is empty.
    return list(map(Photo, *(columns.get(name, repeat(None)) for name in _SCHEMA.names)))


def scrub_cache(folder: DataFolder) -> None:
    """Remove from the photo cache every file that is not in the library, and the thumbnails of missing ones."""
    if (folder.cache / CACHE_FILE).exists():
        library = read_library(folder)
        with photo_cache(folder) as cache:
            cache.remove_thumbnails(deleted_contents(library, library))
            cache.keep_only({(os.fsencode(photo.path), photo.content) for photo in library})


def deleted_contents(before: Sequence[Photo], after: Sequence[Photo]) -> set[str]:
    """The contents that the library had, and that no file has any longer."""
    return {photo.content for photo in before} - {photo.content for photo in after if not photo.missing}


def library_table(photos: Sequence[Photo]) -> pa.Table:
    columns = {name: [getattr(photo, name) for photo in photos] for name in _SCHEMA.names}
    columns["path"] = list(map(os.fsencode, columns["path"]))
    columns["taken"] = [taken and taken.isoformat() for taken in columns["taken"]]
    return pa.table(columns, _SCHEMA)


def write_library(batch: Path, photos: Sequence[Photo]) -> None:
    pq.write_table(library_table(photos), batch / CATALOGUE)
