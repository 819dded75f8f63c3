"""A backup is a zip file of the data folder, less what is derived or under way."""

import re
import shutil
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from lpami.model.errors import DamageError, InputError
from lpami.runtime.files import flush_to_disk, private_folder, writing
from lpami.store.checksums import CHECKSUMS, damage_summary, damaged_holdings, move_into_store, verified
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger, new_name
from lpami.store.photo_cache import CACHE_FILE, photo_cache

_MEMBER = re.compile(
    r"contexts\.ttl|advice\.toml|procedures/[^./][^/]*\.cypher|"
    rf"lpami\.json|ledger\.json|cache/{re.escape(CACHE_FILE)}|batches/[0-9a-f]{{32}}/\w[\w.-]*"
)


def write_backup(folder: DataFolder, target: Path) -> None:
    """Call it while `folder.writing`. The photo cache goes too, as it cannot be made again for photos that are gone."""
    if damaged := damaged_holdings(folder, folder.ledger()):
        raise DamageError(f"No backup was written. {damage_summary(damaged)}")
    files = [folder.settings_file, folder.ledger_file, *folder.procedures.glob("[!.]*.cypher")]
    files += filter(Path.exists, (folder.ontology, folder.advice))
    for batch in folder.ledger().batches:
        files += [*verified(folder.batches / batch), folder.batches / batch / CHECKSUMS]
    members = {file.relative_to(folder.path).as_posix(): file for file in files}
    if (folder.cache / CACHE_FILE).exists():
        with photo_cache(folder) as cache:
            members[f"cache/{CACHE_FILE}"] = cache.copy_to(folder.scratch / CACHE_FILE)
    # It takes the target's place only once it has been unpacked and checked, as `restore` will do.
    tried = writing(target, check=lambda draft: unpack_backup(draft, folder.scratch / "trial"))
    with tried as output, zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
        for name, file in members.items():
            archive.write(file, name)


def unpack_backup(backup: Path, target: Path) -> DataFolder:
    """The backup as a data folder of its own, checked."""
    try:
        with zipfile.ZipFile(backup) as archive:
            members = [member for member in archive.infolist() if _MEMBER.fullmatch(member.filename)]
            if not {"lpami.json", "ledger.json"} <= {member.filename for member in members}:
                raise InputError(f"{backup} is a zip file, but `lpami backup` did not make it.")
            if (size := sum(member.file_size for member in members)) > shutil.disk_usage(private_folder(target)).free:
                raise InputError(f"{backup} unpacks to {size >> 20:,} MB, which is more than the disk has free.")
            for member in members:
                Path(archive.extract(member, target)).chmod(0o600)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{backup} is damaged, or is not a backup ({error}). Nothing was changed.") from error
    unpacked = DataFolder(target)
    unpacked.settings()  # refuses a later format
    listed = unpacked.stored_ledger().holdings
    misnamed = [each for each in listed if not all(_MEMBER.fullmatch(f"batches/{name}/part") for name in each.batches)]
    if damaged := misnamed or damaged_holdings(unpacked, unpacked.ledger()):
        raise InputError(f"{backup} is damaged where it holds {damaged[0].source}. Nothing was changed.")
    return unpacked


def adopt(unpacked: DataFolder, folder: DataFolder, folder_id: str) -> Ledger:
    """Make `folder` hold just what `unpacked` does. Its earlier batches stay until the last step."""
    ledger = unpacked.ledger()
    names = {batch: new_name() for batch in ledger.batches}
    for old, new in names.items():
        move_into_store(unpacked.batches / old, new, folder).chmod(0o700)
    if (unpacked.cache / CACHE_FILE).exists():
        flush_to_disk(unpacked.cache / CACHE_FILE)
        shutil.rmtree(folder.cache, ignore_errors=True)
        unpacked.cache.rename(folder.cache).chmod(0o700)
    for file in unpacked.procedures.glob("*"):
        file.replace(private_folder(folder.procedures) / file.name)
    for file in filter(Path.exists, (unpacked.ontology, unpacked.advice)):
        file.replace(folder.path / file.name)
    folder.save_settings(replace(unpacked.settings(), id=folder_id))
    folder.commit(replace(ledger.with_batches_renamed(names), unscrubbed=True))
    return ledger
