"""Applies what the user says: a photo's right label, or a new name for a label."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lpami.core.errors import InputError
from lpami.core.photos import Photo
from lpami.recognition.photos.pixels import LARGEST_FILE


def find_captures(library: Sequence[Photo], paths: Sequence[Path]) -> set[str]:
    """The captures at or under these paths. A file that has been moved is known by its content."""
    by_path = {photo.path: photo for photo in sorted(library, key=lambda photo: not photo.missing) if photo.content}
    by_content = {photo.content: photo for photo in library if photo.content}
    captures = set()
    for path in paths:
        where = str(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)
        exact = by_path.get(where) or by_content.get(_content(path))
        found = [exact] if exact else [photo for photo in by_path.values() if photo.path.startswith(f"{where}/")]
        if not found:
            raise InputError(f"{path} is not among the imported photos. Import it first; `lpami photos` lists them.")
        captures |= {photo.capture for photo in found}
    return captures


def corrected(library: Sequence[Photo], captures: Collection[str], correction: str | None) -> list[Photo]:
    """A correction goes on every file of a capture, so that it outlasts any one of them."""
    return [replace(photo, correction=correction) if photo.capture in captures else photo for photo in library]


def with_rename(renames: Mapping[str, str], old: Collection[str], new: str) -> dict[str, str]:
    """The renames, with every label that now shows as one of `old` showing as `new`."""
    shown_as = dict(zip(old, old, strict=True)) | dict(renames)
    updated = {imported: new if shown in old else shown for imported, shown in shown_as.items()}
    return {imported: shown for imported, shown in updated.items() if imported != shown}


def renamed(library: Sequence[Photo], old: Collection[str], new: str) -> list[Photo]:
    def rename(label: str | None) -> str | None:
        return new if label in old else label

    return [replace(photo, correction=rename(photo.correction), tag=rename(photo.tag)) for photo in library]


def _content(path: Path) -> str:
    readable = path.is_file() and path.stat().st_size <= LARGEST_FILE
    return hashlib.sha256(path.read_bytes()).hexdigest() if readable else ""
