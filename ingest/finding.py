"""From the files, folders, globs and URLs that a user names to the logs and photos among them."""

import glob
import re
from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from lpami.ingest.formats.bundles import bundle_around, bundle_roots
from lpami.ingest.formats.sniffing import sensor_format
from lpami.ingest.options import ImportOptions
from lpami.model.errors import InputError
from lpami.model.uploads import Upload
from lpami.recognition.photos.folders import Listing, list_photos, looks_like_photo
from lpami.runtime.files import user_path

_TABLE = r"[^.~].*\.(csv|tsv|tab|jsonl|ndjson|xlsx|xlsm|xlsb|xls|ods|xes|parquet|gpx|rec)(\.gz)?"
_OTHER_TEXT = r"(?!readme|licen[cs]e|changelog)[^._~].*\.(txt|log|json)(\.gz)?|part-[\w-]+(\.gz)?"
LOG_NAME = re.compile(f"{_TABLE}|{_OTHER_TEXT}", re.IGNORECASE)
_LOG_NAME_AMONG_PHOTOS = re.compile(_TABLE, re.IGNORECASE)
_LARGEST_SIDECAR = 2_000  # bytes, about
_URL = re.compile(r"[a-zA-Z][a-zA-Z\d+.-]+:/")


class Source(NamedTuple):
    name: str  # as the user knows it
    path: Path
    is_named: bool = True  # or else it was found in a folder or by a glob, and is passed over if it cannot be used


class Found(NamedTuple):
    logs: list[Source]
    urls: list[str]
    photos: Listing
    photo_roots: list[Path]


def find_sources(named: Sequence[str | PathLike[str]]) -> Found:
    logs, urls, roots = list[Source](), list[str](), list[Path]()
    for each in named:
        path = user_path(text := fspath(each))
        if _URL.match(text) and not path.exists():
            urls.append(text)
            continue
        by_pattern = not path.exists() and glob.has_magic(text)
        for match in _matches(path) if by_pattern else [path]:
            if match.is_dir() or (match.is_file() and looks_like_photo(match)):
                roots.append(match)
            elif not match.name.startswith("~$"):  # Excel's mark on an open workbook
                bundle = bundle_around(match) if match.is_file() else None
                source = _source(bundle or match, is_named=not by_pattern)
                if isinstance(each, Upload) and all(each.name != log.name for log in logs):
                    source = source._replace(name=each.name)
                logs.append(source)
    listing = list_photos(roots)
    names = _LOG_NAME_AMONG_PHOTOS if listing.photos else LOG_NAME  # text among photos is seldom meant as a log
    logs += [_source(path, is_named=False) for path in _logs_among(listing, names)]
    if not (logs or urls or listing.photos):
        raise InputError(
            f"There are no logs and no JPEG, HEIC, PNG or WebP photos in {', '.join(map(str, roots or named))}. "
            "Unpack any archives first, and name a log itself if its name ends unusually."
        )
    named_logs = {source.name: source for source in logs if source.is_named}
    distinct = {source.name: source for source in logs} | named_logs
    return Found(list(distinct.values()), urls, listing, list(map(absolute, roots)))


def _logs_among(listing: Listing, names: re.Pattern[str]) -> list[Path]:
    """A recording's folder is one source. A zip file, or JSON among photos, counts if it comes from a sensor."""
    files = [path for path in listing.other_files + listing.sidecars if path.is_file()]
    bundles = {Path(root) for root in bundle_roots(files)}
    rest = (
        path
        for path in files
        if bundles.isdisjoint((path.parent, path.parent.parent if path.parent.name == "meta" else None))
    )

    def is_log(path: Path) -> bool:
        may_be_sensors = path.suffix == ".zip" or (path.suffix == ".json" and path.stat().st_size > _LARGEST_SIDECAR)
        return bool(names.fullmatch(path.name) or (may_be_sensors and sensor_format(path, ImportOptions())))

    return sorted([*bundles, *filter(is_log, rest)])


def absolute(path: Path) -> Path:
    """A link to a file keeps its own name."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _source(path: Path, *, is_named: bool) -> Source:
    if is_named and not path.exists():
        raise InputError(f"There is no file {path}. Check its name and folder.")
    return Source(str(absolute(path)), path, is_named)


def _matches(pattern: Path) -> list[Path]:
    matches = sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(f"No file matches {pattern}. Check the pattern and its folder.")
    return matches
