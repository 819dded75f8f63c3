"""Applies what the user says: a photo's right label, or a new name for a label."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from lpami.ingest.finding import absolute
from lpami.model.errors import InputError
from lpami.model.photos import Photo
from lpami.recognition.photos.dating import Dater
from lpami.recognition.photos.folders import list_photos
from lpami.recognition.photos.pixels import LARGEST_FILE
from lpami.store.ledger import Gap, refuse_forgotten

Capture = tuple[str, str]  # a person, and the content of the file that stands for it


def capture_of(photo: Photo) -> Capture:
    return photo.person, photo.capture


def find_captures(library: Sequence[Photo], paths: Sequence[Path]) -> set[Capture]:
    """The captures at or under these paths. A moved file is known by its content, and any by the end of its path."""
    by_path = {photo.path: photo for photo in sorted(library, key=lambda photo: not photo.missing) if photo.content}
    by_content = {photo.content: photo for photo in library if photo.content}
    captures = set()
    for path in paths:
        where = str(absolute(path))
        found = (
            [by_path[where]] if where in by_path else [p for p in by_path.values() if p.path.startswith(f"{where}/")]
        )
        if not found and path.exists():
            found = [by_content[each] for each in map(content_of, list_photos([path]).photos) if each in by_content]
        if not found and not path.exists():
            found = [photo for photo in by_path.values() if photo.path.endswith(f"/{path}")]
            if len(set(map(capture_of, found))) > 1:
                raise InputError(f"Several photos are called {path}, such as {found[0].path}. Give more of its path.")
        if not found:
            raise InputError(f"{path} is not among the imported photos. Import it first; `lpami photos` lists them.")
        captures |= set(map(capture_of, found))
    return captures


def corrected(
    library: Sequence[Photo], captures: Collection[Capture], correction: Callable[[Photo], str | None]
) -> list[Photo]:
    """A correction goes on every file of a capture, so that it outlasts any one of them."""
    named = [photo for photo in library if capture_of(photo) in captures]
    said = {capture_of(photo): correction(photo) for photo in sorted(named, key=lambda p: p.status != "duplicate")}
    return [
        replace(photo, correction=said[capture], renamed_from=None)
        if (capture := capture_of(photo)) in said and photo.correction != said[capture]
        else photo
        for photo in library
    ]


def with_estimates(
    library: Sequence[Photo], times: Mapping[str, datetime | None], dater: Dater, gaps: Sequence[Gap]
) -> list[Photo]:
    """An estimate goes on every file of a capture, unless the capture has a time of its own."""
    said = {capture_of(photo): times[photo.path] for photo in library if photo.path in times and photo.content}
    for (person, _), time in said.items():
        if time:
            refuse_forgotten(gaps, person, time.date())
    dated = {capture_of(photo) for photo in library if photo.taken and not photo.is_estimated}
    said = {capture: None if capture in dated else time for capture, time in said.items()}
    return [dater.estimated(p, said[capture_of(p)]) if capture_of(p) in said else p for p in library]


def with_rename(renames: Mapping[str, str], old: Collection[str], new: str) -> dict[str, str]:
    """The renames, with every label that now shows as one of `old` showing as `new`."""
    shown_as = dict(zip(old, old, strict=True)) | dict(renames)
    updated = {imported: new if shown in old else shown for imported, shown in shown_as.items()}
    return {imported: shown for imported, shown in updated.items() if imported != shown}


def renamed(library: Sequence[Photo], old: Collection[str], new: str) -> list[Photo]:
    def rename(photo: Photo) -> Photo:
        if photo.correction in old:
            photo = replace(photo, correction=new, renamed_from=photo.renamed_from or photo.correction)
        return replace(photo, tag=new) if photo.tag in old else photo

    return list(map(rename, library))


def content_of(path: Path) -> str:
    readable = path.is_file() and path.stat().st_size <= LARGEST_FILE
    return hashlib.sha256(path.read_bytes()).hexdigest() if readable else ""
