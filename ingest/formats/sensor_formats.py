"""Hands each sensor's file or folder to its reader."""

import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lpami.ingest.formats import google, recordings, tracks
from lpami.ingest.formats.axes import read_axes
from lpami.ingest.formats.bundles import PHYPHOX_CLOCK, bundle_in_zip
from lpami.ingest.formats.sniffing import SensorFormat, head_of
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading import limits
from lpami.ingest.reading.readings import Readings
from lpami.ingest.reading.streams import TextFile
from lpami.model.errors import InputError, NotALogError

_READERS: dict[SensorFormat, Callable[[TextFile], Readings]] = {
    "records": google.read_records,
    "edits": google.read_edits,
    "semantic": google.read_semantic_history,
    "android": partial(google.read_phone_export, is_android=True),
    "ios": partial(google.read_phone_export, is_android=False),
    "logger json": recordings.read_sensor_logger_json,
}


def read_sensors(path: Path, format: SensorFormat, options: ImportOptions, zone: str) -> Readings:
    if format == "axes":
        return read_axes(path, options, zone)
    if format == "bundle":
        return _read_bundle(path, options, zone)
    if format == "gpx":
        return tracks.read_gpx(TextFile(path, options.encoding), options.timezone)
    if format == "owntracks":
        return tracks.read_owntracks(TextFile(path, options.encoding), head_of(path))
    if format == "settings":
        raise NotALogError(
            "it holds Google Timeline's settings, and no history. That is now kept on the phone: export it from "
            "the phone's Timeline settings."
        )
    return _READERS[format](TextFile(path, options.encoding))


def _read_bundle(path: Path, options: ImportOptions, zone: str) -> Readings:
    if path.is_dir():
        is_phyphox = (path / PHYPHOX_CLOCK).exists() or (path / "meta" / "device.csv").exists()
        return (recordings.read_phyphox if is_phyphox else recordings.read_sensor_logger)(path, options, zone)
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory(prefix="lpami-") as scratch:
        roots = bundle_in_zip(archive)
        if len(roots) > 1:
            raise InputError(f"it holds {len(roots):,} recordings. Unpack it, and import the folder.")
        members = [member for member in archive.infolist() if member.filename.endswith(".csv")]
        limits.check_unpacked(sum(member.file_size for member in members), path.stat().st_size)
        archive.extractall(scratch, members)
        return _read_bundle(Path(scratch, roots[0]), options, zone)
