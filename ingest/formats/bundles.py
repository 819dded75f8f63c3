"""Recordings that are a folder or a zip file of several CSV files."""

import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath

PHYPHOX_CLOCK = "meta/time.csv"
_SENSOR_LOGGER = ("Accelerometer.csv", "TotalAcceleration.csv", "Location.csv")
_BESIDE_THOSE = ("Metadata.csv", "Gravity.csv")


def bundle_roots(files: Iterable[PurePath]) -> set[PurePath]:
    """The folders that are one recording each."""
    files = set(files)
    of_logger = {
        f.parent for f in files if f.name in _SENSOR_LOGGER and any(f.with_name(n) in files for n in _BESIDE_THOSE)
    }
    return of_logger | {
        f.parent.parent for f in files if f.parent.name == "meta" and f.name in ("time.csv", "device.csv")
    }


def bundle_in_zip(archive: zipfile.ZipFile) -> list[str]:
    inside = (
        PurePath(name) for name in archive.namelist() if ".." not in name and not name.startswith(("/", "__MACOSX"))
    )
    return sorted(map(str, bundle_roots(inside)))


def bundle_around(file: Path) -> Path | None:
    """The recording of which a file is only part: acceleration needs its gravity, or its clock."""
    others = (file.parent / name for name in (*_BESIDE_THOSE, PHYPHOX_CLOCK))
    return file.parent if file.suffix == ".csv" and bundle_roots([file, *filter(Path.is_file, others)]) else None


def files_of(bundle: Path) -> list[Path]:
    return sorted([*bundle.glob("[!.]*.csv"), *bundle.glob("meta/[!.]*.csv")])
