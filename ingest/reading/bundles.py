"""A bundle is one recording made of several CSV files, in a folder or a zip file. Some may lie in a folder `meta`."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

from lpami.ingest.reading import limits
from lpami.ingest.reading.source_file import SourceFile
from lpami.model.errors import InputError


class Bundle(NamedTuple):
    """How to tell one format's bundles: the folder has one of the `main` files, and one of those `beside` it.

    >>> bundle = Bundle(main=("*.csv",), beside=("meta/time.csv",))
    >>> [str(root) for root in bundle.roots(map(PurePath, ["run/x.csv", "run/meta/time.csv", "other/x.csv"]))]
    ['run']
    """

    main: tuple[str, ...]  # names, or globs
    beside: tuple[str, ...]  # paths from the folder

    def roots(self, files: Iterable[PurePath]) -> set[PurePath]:
        """The folders that these files make one bundle each."""
        files = set(files)
        folders = {file.parent for file in files if file.suffix == ".csv" and any(map(file.match, self.main))}
        return {folder for folder in folders if any(folder / name in files for name in self.beside)}

    def is_in(self, source: SourceFile) -> bool:
        """Whether the source is such a folder, or a zip file that holds one."""
        if source.path.is_dir():
            return source.path in self.roots(files_of(source.path))
        return bool(self.roots(source.zipped_files))

    def is_around(self, file: Path) -> bool:
        """Whether the file is the main part of a bundle, as acceleration is that needs its gravity or its clock."""
        return bool(self.roots([file, *filter(Path.is_file, (file.parent / name for name in self.beside))]))


def files_of(folder: Path) -> list[Path]:
    """The files that make up the bundle in this folder."""
    return sorted([*folder.glob("[!.]*.csv"), *folder.glob("meta/[!.]*.csv")])


def folder_of(file: Path) -> Path:
    """The folder whose bundle, if it is one, this file would belong to."""
    return file.parent.parent if file.parent.name == "meta" else file.parent


@contextmanager
def unpacked(source: SourceFile, bundles: Sequence[Bundle]) -> Iterator[Path]:
    """The one bundle in a zip file, as a temporary folder."""
    roots = {root for bundle in bundles for root in bundle.roots(source.zipped_files)}
    if len(roots) > 1:
        raise InputError(f"it holds {len(roots):,} recordings. Unpack it, and import the folder.")
    with zipfile.ZipFile(source.path) as archive, tempfile.TemporaryDirectory(prefix="lpami-") as scratch:
        members = [member for member in archive.infolist() if member.filename.endswith(".csv")]
        limits.check_unpacked(sum(member.file_size for member in members), source.path.stat().st_size)
        archive.extractall(scratch, members)
        yield Path(scratch, roots.pop())
