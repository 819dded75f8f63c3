"""Each batch lists its files with their SHA-256, and no file is read unless it still has that."""

import errno
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from shlex import join

from lpami.model.errors import DamageError
from lpami.runtime.files import checksum, write_json
from lpami.store.folder import DataFolder
from lpami.store.ledger import PHOTOS, Entry

CHECKSUMS = "_checksums.json"
_DAMAGE = (errno.ENOENT, errno.EIO, errno.EISDIR, errno.ENOTDIR)


def seal(batch: Path) -> dict[str, str]:
    """Record the files as they are now."""
    files = (file for file in sorted(batch.glob("[!.]*")) if file.name != CHECKSUMS)
    write_json(batch / CHECKSUMS, sums := {file.name: _checksum(file) for file in files})
    return sums


def is_part(name: str) -> bool:
    """The parts hold the rows. A batch's other files begin with `_`."""
    return not name.startswith("_")


def verified(batch: Path, wanted: Callable[[str], bool] = lambda _: True) -> list[Path]:
    """The batch's files whose names are wanted. It raises DamageError if one of them is missing or has changed."""
    with reading(batch):
        sums = dict(json.loads((batch / CHECKSUMS).read_bytes()))
        for name in filter(wanted, sums):
            if _checksum(batch / name) != sums[name]:
                raise ValueError(f"{name} has changed")
    return [batch / name for name in sums if wanted(name)]


def verified_file(batch: Path, name: str) -> Path:
    with reading(batch):
        [file] = verified(batch, name.__eq__)
    return file


def is_whole(batch: Path) -> bool:
    try:
        verified(batch)
    except DamageError:
        return False
    return True


def damaged_entries(folder: DataFolder) -> list[Entry]:
    """It reads every byte again, since a failing disk changes a file without changing its dates."""
    _remembered.cache_clear()
    return [entry for entry in folder.ledger().entries if not is_whole(folder.batches / entry.batch)]


def damage_message(entry: Entry) -> str:
    if entry.content == PHOTOS:
        command = join(["lpami", "import", *entry.roots, *(("--model", "FILE") if "trained" in entry.options else ())])
        return (
            f"The stored library of photos is damaged. To mend it, run `{command}`. "
            f"`lpami forget {PHOTOS}` drops it. Only a backup brings back corrections that were lost."
        )
    if entry.superseded:
        return (
            f"The stored rows of an earlier version of {entry.source} are damaged. To mend them, import a copy of "
            f"that version, or restore a backup. `lpami forget {entry.id}` drops those that no later version has."
        )
    return (
        f"The stored rows of {entry.source} are damaged. To mend them, import that file again. "
        f"`lpami forget {entry.id}` drops them."
    )


@contextmanager
def reading(batch: Path) -> Iterator[None]:
    """Turns a failure to read the batch into an error that names its source."""
    try:
        yield
    except (OSError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno not in (None, *_DAMAGE):
            raise
        for entry in DataFolder(batch.parent.parent).stored_ledger().entries:
            if entry.batch == batch.name:
                raise DamageError(damage_message(entry)) from error
        raise DamageError("Another command changed the store while this one read it. Run it again.") from error


def _checksum(file: Path) -> str:
    status = file.stat()
    return _remembered(file, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(4_096)
def _remembered(file: Path, *_version: int) -> str:
    return checksum(file)
