"""Reads each photo file once: its metadata, fingerprint, thumbnail and vector go into the cache."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lpami.model.arrays import Floats
from lpami.recognition.photos.metadata import Embedded, read_embedded
from lpami.recognition.photos.pixels import PhotoFile, UnreadablePhotoError, fingerprint, thumbnail
from lpami.recognition.scenes.recogniser import Encoder
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import Progress
from lpami.store.photo_cache import PhotoCache

READER = 2  # raise it when `read_embedded` changes: photos are then read again, though not recognised again


class Facts(NamedTuple):
    """What depends only on a file's content."""

    content: str
    pixels: int
    fingerprint: str
    embedded: Embedded
    reader: int = READER


Barred = Callable[[Path, Facts], bool]  # whether a file must be neither recognised nor cached


class _Decoded(NamedTuple):
    facts: Facts
    thumbnail: bytes
    vector: Floats


class Examiner:
    def __init__(self, cache: PhotoCache, encoder: Encoder, progress: Progress) -> None:
        self._cache = cache
        self._encoder = encoder
        self._progress = progress
        self.vectors = cache.vectors(encoder.name)
        complete = cache.with_thumbnails().intersection(self.vectors)  # a file that was missing has no thumbnail
        self._facts = {
            content: Facts(content, pixels, bits, Embedded(*embedded))
            for content, pixels, bits, embedded, *reader in cache.facts().values()
            if content in complete and reader == [READER]
        }

    def examine(self, paths: Sequence[Path], barred: Barred | None = None) -> dict[Path, Facts | str]:
        """Each file's facts, or why it is unreadable. A file that has not changed is not opened."""
        contents, stamps = self._cache.contents(), {path: _stamp(path) for path in paths}
        results: dict[Path, Facts | str] = {}
        for path, stamp in stamps.items():
            if facts := self._facts.get(contents.get((os.fsencode(path), stamp), "")):
                results[path] = facts
        fresh = [path for path in paths if path not in results]
        for done, (path, result) in enumerate(
            zip(fresh, on_all_cores(partial(self._read, barred), fresh), strict=True), start=1
        ):
            if isinstance(result, _Decoded):
                facts = result.facts
                self._cache.add_photo(facts.content, facts, result.thumbnail, self._encoder.name, result.vector)
                self.vectors[facts.content], self._facts[facts.content] = result.vector, facts
            results[path] = outcome = result.facts if isinstance(result, _Decoded) else result
            if isinstance(outcome, Facts) and outcome.content in self._facts:
                self._cache.add_file(os.fsencode(path), stamps[path], outcome.content)
            self._progress("Recognising photos", done, len(fresh))
        self._cache.save()
        return results

    def _read(self, barred: Barred | None, path: Path) -> _Decoded | Facts | str:
        try:
            file = PhotoFile(path)
            content = hashlib.sha256(file.content).hexdigest()
            if content in self._facts:
                return self._facts[content]
            picture, exif, xmp = file.decode(self._encoder.side)
        except UnreadablePhotoError as error:
            return str(error)
        facts = Facts(content, file.pixel_count, fingerprint(picture).hex(), read_embedded(exif, xmp))
        if barred and barred(path, facts):
            return facts
        vector = self.vectors[content] if content in self.vectors else self._encoder.encode(picture)
        return _Decoded(facts, thumbnail(picture), vector)


def _stamp(path: Path) -> str:
    """Tools that rewrite metadata often restore the modification time, but cannot the change time."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
