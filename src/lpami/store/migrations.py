"""Brings the batches of format 1 up to date. It only adds files, so it can be cut short and run again."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq

from lpami.model.errors import DamageError
from lpami.model.photos import Photo
from lpami.runtime.files import checksum, write_json
from lpami.store.batches import SUMMARY, summarise
from lpami.store.checksums import CHECKSUMS, is_part, seal
from lpami.store.layout import FolderLayout
from lpami.store.ledger import Ledger, MediaLibrary, new_name
from lpami.store.media_catalogue import as_catalogue
from lpami.store.media_layers import TRAINED_MODEL, place_catalogue, place_model

_DAMAGED = "damaged before it had a checksum"
_OLD_CATALOGUE = "_photos.parquet"
_OLD_SUMMARY = ("people", "labels", "period", "reasons", "examples")  # all that format 1 put in a summary


def migrate_format_1(folder: FolderLayout, ledger: Ledger) -> Ledger:
    """Give each log's batch its checksums, and store the photos anew. Returns the ledger that lists the result."""
    for entry in ledger.entries:
        _add_checksums(folder.batches / entry.batch)
    return replace(ledger, media=ledger.media and _in_layers(folder, ledger.media))


def _in_layers(folder: FolderLayout, media: MediaLibrary) -> MediaLibrary:
    """Format 1 kept the catalogue, its events and any trained model in one batch.

    What is damaged there stays listed with no checksums, so that it is reported as damaged.
    """
    if not (old_catalogue := folder.batches / media.layers[0] / _OLD_CATALOGUE).exists():
        return media  # it is lost, or an earlier attempt got this far
    if not _can_be_read(old_catalogue):
        return media
    if media.model_batch:
        model = folder.batches / media.model_batch / TRAINED_MODEL
        is_intact = model.is_file() and checksum(model) == media.model_checksum
        media = replace(media, model_batch=place_model(folder, model) if is_intact else new_name())
    try:
        photos = as_catalogue(_old_photos(old_catalogue))
    except (ValueError, TypeError, KeyError):
        return media
    return replace(media, layers=place_catalogue(folder, photos))


def _old_photos(catalogue: Path) -> list[Photo]:
    return [
        Photo(
            **row | {"path": os.fsdecode(row["path"]), "taken": row["taken"] and datetime.fromisoformat(row["taken"])}
        )
        for row in pq.ParquetFile(catalogue).read().to_pylist()
    ]


def _add_checksums(batch: Path) -> None:
    """Format 1 had none. What is damaged already must not be recorded as right, so each file is tried first.

    The release reads past the file that this adds, and running it again does no harm.
    """
    if not batch.is_dir():
        return
    sums = seal(batch)
    damaged = [name for name in sums if name.endswith(".parquet") and not _can_be_read(batch / name)]
    if not _fits_its_summary(batch):
        damaged += [*filter(is_part, sums), SUMMARY]
    write_json(batch / CHECKSUMS, sums | dict.fromkeys(damaged, _DAMAGED))


def _can_be_read(file: Path) -> bool:
    with suppress(OSError, ValueError):
        for rows in pq.ParquetFile(file).iter_batches():
            rows.validate(full=True)
        return True
    return False


def _fits_its_summary(batch: Path) -> bool:
    """That shows a lost part, and a changed label or person."""
    with suppress(DamageError, FileNotFoundError, ValueError):
        found = json.loads(json.dumps(asdict(summarise(batch))))
        return bool(json.loads((batch / SUMMARY).read_bytes()) == {name: found[name] for name in _OLD_SUMMARY})
    return False
