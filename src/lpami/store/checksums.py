"""Each batch lists its files with their SHA-256, and no file is read unless it still has that."""

import errno
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from shlex import join

from lpami.model.errors import DamageError
from lpami.model.wording import counted
from lpami.runtime.files import checksum, flush_to_disk, private_folder, write_json
from lpami.store.layout import FolderLayout
from lpami.store.ledger import Holding, Ledger, MediaLibrary, folder_of
from lpami.store.ledger_file import LedgerFile

CHECKSUMS = "_checksums.json"
_DAMAGE = (errno.ENOENT, errno.EIO, errno.EISDIR, errno.ENOTDIR)


def seal(batch: Path) -> dict[str, str]:
    """Record the files as they are now."""
    files = (file for file in sorted(batch.glob("[!.]*")) if file.name != CHECKSUMS)
    write_json(batch / CHECKSUMS, sums := {file.name: _checksum(file) for file in files})
    return sums


def move_into_store(draft: Path, name: str, folder: FolderLayout) -> Path:
    """Seal a finished draft, and make it the batch of this name. It counts once a ledger lists it."""
    for file in draft.iterdir():
        flush_to_disk(file)
    seal(draft)
    batch = draft.rename(private_folder(folder.batches) / name)
    flush_to_disk(folder.batches)
    return batch


def is_part(name: str) -> bool:
    """The parts hold the rows. A batch's other files begin with `_`."""
    return not name.startswith("_")


def verified(batch: Path, wanted: Callable[[str], bool] = lambda _: True) -> list[Path]:
    """The batch's files whose names are wanted. It raises DamageError if one of them is missing or has changed."""
    batch = batch.with_name(folder_of(batch.name))
    with reading(batch):
        sums = dict(json.loads((batch / CHECKSUMS).read_bytes()))
        for name in filter(wanted, sums):
            if _checksum(batch / name) != sums[name]:
                raise ValueError(f"{name} has changed")
    return [batch / name for name in sums if wanted(name)]


def verified_file(batch: Path, name: str) -> Path:
    """One file of the batch. It raises DamageError if that is missing or has changed."""
    with reading(batch):
        [file] = verified(batch, name.__eq__)
    return file


def is_whole(batch: Path) -> bool:
    """Whether all its files are as they were written."""
    try:
        verified(batch)
    except DamageError:
        return False
    return True


def damaged_holdings(folder: FolderLayout, ledger: Ledger) -> list[Holding]:
    """The logs, and the media library, that have a damaged batch.

    It reads every byte again, since a failing disk changes a file without changing its dates.
    """
    _remembered.cache_clear()
    damaged = {batch for batch in ledger.batches if not is_whole(folder.batches / batch)}
    return [holding for holding in ledger.holdings if damaged.intersection(holding.batches)]


def damage_message(holding: Holding) -> str:
    """Says that a log or the library is damaged, and which commands mend or drop it."""
    if isinstance(holding, MediaLibrary):
        command = join(["lpami", "import", *holding.roots, *(("--model", "FILE") if holding.model_batch else ())])
        return (
            f"The stored library of photos is damaged. To mend it, run `{command}`. "
            f"`lpami forget {holding.id}` drops it. Only a backup brings back corrections that were lost."
        )
    if holding.superseded:
        return (
            f"The stored rows of an earlier version of {holding.source} are damaged. To mend them, import a copy of "
            f"that version, or restore a backup. `lpami forget {holding.id}` drops those that no later version has."
        )
    return (
        f"The stored rows of {holding.source} are damaged. To mend them, import that file again. "
        f"`lpami forget {holding.id}` drops them."
    )


def damage_summary(damaged: Sequence[Holding]) -> str:
    """The message for the first, and how many more there are. A pack's damage is that of all its logs."""
    more = f" There is damage to {counted(len(damaged) - 1, 'other import')} too. `lpami check` lists it all."
    return damage_message(damaged[0]) + (more if damaged[1:] else "")


@contextmanager
def reading(batch: Path) -> Iterator[None]:
    """Turns a failure to read the batch into an error that names its source."""
    try:
        yield
    except (OSError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno not in (None, *_DAMAGE):
            raise
        holdings = LedgerFile(FolderLayout(batch.parent.parent)).read().holdings
        if damaged := [holding for holding in holdings if folder_of(batch.name) in holding.batches]:
            raise DamageError(damage_summary(damaged)) from error
        raise DamageError("Another command changed the store while this one read it. Run it again.") from error


def _checksum(file: Path) -> str:
    status = file.stat()
    return _remembered(file, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(4_096)
def _remembered(file: Path, *_version: int) -> str:
    return checksum(file)
