"""Brings a data folder of an earlier format up to date. No stored row is rewritten."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet as pq

from lpami.model.errors import DamageError
from lpami.runtime.files import write_json
from lpami.store.batches import SUMMARY, summarise
from lpami.store.checksums import CHECKSUMS, is_part, seal

_DAMAGED = "damaged before it had a checksum"


def add_checksums(batch: Path) -> None:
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
        return bool(json.loads((batch / SUMMARY).read_bytes()) == json.loads(json.dumps(asdict(summarise(batch)))))
    return False
