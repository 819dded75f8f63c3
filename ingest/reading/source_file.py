"""A file or folder that is to be imported, as a format sees it."""

import csv
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath

from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.limits import LONGEST_LINE
from lpami.ingest.reading.streams import TextFile, open_bytes
from lpami.model.errors import InputError, NotALogError
from lpami.runtime.text_files import decode_text

_HEAD_BYTES = 8192


@dataclass(frozen=True)
class SourceFile:
    """A path, with the options that it is to be read with. Each view of its content is read once, when asked for."""

    path: Path
    options: ImportOptions = field(default_factory=ImportOptions)
    home_zone: str = "UTC"  # the data folder's

    @property
    def zone(self) -> str:
        """The zone of times that have no offset."""
        return self.options.timezone or self.home_zone

    @cached_property
    def signature(self) -> bytes:
        """The first eight bytes, as they are on disk."""
        with self.path.open("rb") as file:
            return file.read(8)

    @cached_property
    def head(self) -> str:
        """The first 8 KB or so, unpacked if the file is gzipped. It is quick, but drops letters that are not UTF-8."""
        with open_bytes(self.path) as file:
            head = file.read(_HEAD_BYTES)
        try:
            return decode_text(head if b"\0" in head else head.decode(errors="ignore").encode())[0]
        except InputError:
            return ""

    @cached_property
    def text(self) -> TextFile:
        """All of the text. Finding its encoding may take a pass over the file, and raises InputError if it fails."""
        return TextFile(self.path, self.options.encoding)

    @cached_property
    def opening(self) -> str:
        """Up to a million characters of `text`. It raises NotALogError if they are all blank."""
        opening = next(self.text.pieces(LONGEST_LINE), "")
        if not opening.strip():
            raise NotALogError("it is empty.")
        return opening

    @cached_property
    def zipped_files(self) -> list[PurePath]:
        """The names in a zip file that are safe to unpack. Any other file has none, nor has a damaged zip file."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                names = archive.namelist()
        except (zipfile.BadZipFile, IsADirectoryError):
            return []
        return [PurePath(name) for name in names if ".." not in name and not name.startswith(("/", "__MACOSX"))]


@contextmanager
def readable() -> Iterator[None]:
    """Turns the errors that a damaged file causes in the libraries that read it into an InputError."""
    try:
        yield
    except Exception as error:
        arrow = sys.modules.get("pyarrow")  # it has raised nothing unless it is loaded
        of_files = isinstance(error, OSError | EOFError | zlib.error | zipfile.BadZipFile | csv.Error)
        is_damage = of_files or (arrow is not None and isinstance(error, arrow.ArrowException))
        if not is_damage or getattr(error, "errno", None):  # a number means that the disk is at fault, not the file
            raise
        raise InputError(f"it is damaged or cut short ({error}). Copy or export it again.") from error
