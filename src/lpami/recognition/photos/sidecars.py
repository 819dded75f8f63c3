"""Finds and reads the files that describe a photo: Google Takeout's JSON, and XMP."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from lpami.recognition.photos.metadata import Clue, Position, believable, valid_position
from lpami.recognition.photos.names import composed, unedited_stem

SUFFIXES = (".json", ".xmp")
_LARGEST = 4 << 20
_TAKEOUT_CUT = 46  # UTF-16 code units before `.json`


class Takeout(NamedTuple):
    time: Clue | None = None
    position: Position | None = None
    flaw: str | None = None


class Sidecars:
    """Lists each folder once."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, str]] = {}

    def takeout(self, photo: Path) -> Takeout | None:
        for content in self._contents(photo, takeout_names(photo.name)):
            with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
                return _takeout(json.loads(content))
        return None

    def xmp(self, photo: Path) -> str:
        names = (f"{base}.{suffix}" for base in (photo.name, photo.stem) for suffix in ("xmp", "XMP"))
        return next(self._contents(photo, names), b"").decode(errors="replace")

    def _contents(self, photo: Path, names: Iterator[str]) -> Iterator[bytes]:
        folder = photo.parent
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError), os.scandir(folder) as entries:
                found = (entry for entry in entries if entry.name.lower().endswith(SUFFIXES) and entry.is_file())
                self._listings[folder] = {composed(entry.name): entry.path for entry in found}
        for name in names if self._listings[folder] else ():
            if path := self._listings[folder].get(composed(name)):
                with suppress(OSError), Path(path).open("rb") as file:
                    yield file.read(_LARGEST)


def takeout_names(photo_name: str) -> Iterator[str]:
    """The names that a photo's sidecar may have, the likeliest first. An edit uses its original's."""
    stem, extension = os.path.splitext(composed(photo_name))  # noqa: PTH122
    for each in dict.fromkeys((stem, unedited_stem(stem))):
        yield from _spellings(each, extension, "")
        if numbered := re.fullmatch(r"(.*)(\(\d+\))", each):  # the number moves to the end
            yield from _spellings(numbered[1], extension, numbered[2])
            if _cut(numbered[1]) != numbered[1]:  # names that collide only once cut can share a sidecar
                yield f"{_cut(numbered[1])}.json"


def _spellings(stem: str, extension: str, number: str) -> Iterator[str]:
    for name in (stem + extension, stem):
        for whole in (f"{name}.supplemental-metadata", name):
            for base in dict.fromkeys((whole, _cut(whole))):
                yield f"{base}{number}.json"


def _cut(name: str) -> str:
    return name.encode("utf-16-le", "surrogatepass")[: 2 * _TAKEOUT_CUT].decode("utf-16-le", "ignore")


def _takeout(sidecar: dict[str, Any]) -> Takeout:
    """Raises KeyError for JSON that is not a photo's sidecar."""
    taken, time = sidecar["photoTakenTime"].get("timestamp"), None
    # For a photo that came with no time, Google fills in that of the upload.
    if taken != sidecar.get("creationTime", {}).get("timestamp"):
        with suppress(ValueError, TypeError, OverflowError, OSError):
            time = believable(Clue(datetime.fromtimestamp(int(taken), UTC), "sidecar", "second", in_utc=True))
    places = (sidecar.get(key) or {} for key in ("geoDataExif", "geoData"))
    positions = (valid_position(float(at.get("latitude", 0)), float(at.get("longitude", 0))) for at in places)
    flaw = "in the bin" if sidecar.get("trashed") else None
    if "fromPartnerSharing" in sidecar.get("googlePhotosOrigin", {}):
        flaw = "shared by a partner"
    return Takeout(time, next(filter(None, positions), None), flaw)
