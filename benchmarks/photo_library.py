"""Real cameras' and Takeout's metadata, and the time to import 10,000 photos: python -m benchmarks.photo_library DATA

DATA holds `camera`, `camera-expected.csv` (what exiftool reads from those), `takeout` and `scenes8`.
"""

import csv
import json
import random
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image

from benchmarks.commands import lpami, scratch_data_folder
from lpami.recognition.photos.metadata import xmp_times
from lpami.recognition.photos.positions import xmp_position
from lpami.recognition.photos.takeout_names import takeout_names
from tests.pictures import save

PHOTOS = 10_000
PLACEHOLDERS = ("", "0000:00:00 00:00:00", "    :  :     :  :  ", "1998:01:01 00:00:00")


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def imported(folder: Path) -> dict[Path, dict]:
    photos = json.loads(lpami("import", folder, "--json")[0])["photos"]["photos"]
    return {Path(photo["path"]).relative_to(folder.resolve()): photo for photo in photos}


def agrees(photo: dict, row: dict[str, str]) -> bool:
    times = (row[name] for name in ("DateTimeOriginal", "XMP_DateTimeOriginal", "XMP_CreateDate"))
    time = next((time for time in times if time not in PLACEHOLDERS), "")
    taken = photo["taken"] or ""
    position = [float(row[name] or 0) for name in ("GPSLatitude", "GPSLongitude")]
    return (
        taken[:19] == time[:19].replace(":", "-", 2).replace(" ", "T")
        and taken.endswith(row["OffsetTimeOriginal"])
        and all(
            abs((photo[axis] or 0) - degrees) < 1e-6 for axis, degrees in zip(("lat", "lon"), position, strict=True)
        )
    )


def cameras(data: Path) -> None:
    photos, rows = imported(data / "camera"), rows_of(data / "camera-expected.csv")
    for row in rows:
        if row["FileType"] == "XMP":  # a sidecar without its photo
            xmp = (data / "camera" / row["file"]).read_text(encoding="utf-8")
            lat, lon = xmp_position(xmp)
            photos[Path(row["file"])] = {"taken": next(filter(None, xmp_times(xmp))), "lat": lat, "lon": lon}
    wrong = [row["file"] for row in rows if not agrees(photos[Path(row["file"])], row)]
    print(f"camera files: {len(rows) - len(wrong)} of {len(rows)} agree on time, offset and position {wrong}")


def takeout(data: Path) -> None:
    pairs = rows_of(data / "takeout" / "name-pairs.csv")
    right = sum((pair["sidecar"] in takeout_names(pair["media"])) == (pair["should_match"] == "1") for pair in pairs)
    print(f"sidecar names: {right} of {len(pairs)} pairs judged right")
    pixel = {path: photo for path, photo in imported(data / "takeout").items() if path.name.startswith("PXL_")}
    in_paris = {path: datetime.strptime(path.name[4:19], "%Y%m%d_%H%M%S") + timedelta(hours=2) for path in pixel}
    right = sum(photo["taken"].startswith(in_paris[path].isoformat()) for path, photo in pixel.items())
    print(f"Takeout photos: {right} of {len(pixel)} have the right local time", flush=True)


def large_library(data: Path) -> None:
    chance, scenes = random.Random(1), sorted((data / "scenes8").glob("*/*/*.jpg"))
    with tempfile.TemporaryDirectory() as name:
        folder, taken = Path(name), datetime(2020, 2, 1)
        for number in range(PHOTOS):
            taken += timedelta(seconds=chance.choice([5, 60, 600, 7200, 40_000]))
            picture = Image.open(chance.choice(scenes)).crop((chance.randrange(40), chance.randrange(40), 256, 256))
            path = folder / f"{taken:%Y-%m}" / f"IMG_{number}.jpg"
            save(path, picture, f"{taken:%Y:%m:%d %H:%M:%S}", position=(48 + chance.random() / 1000, 2))
        print(f"{PHOTOS:,} photos: first import {lpami('import', folder)[1]:.0f} s", flush=True)
        print(f"  unchanged: {sorted(lpami('import', folder)[1] for _ in range(3))[1]:.1f} s")
        print(f"  one correction: {lpami('relabel', path, '--to', 'allotment')[1]:.1f} s")
        print(f"  the folder moved: {lpami('import', path.parent.parent.rename(f'{name}-moved'))[1]:.1f} s")
        Path(f"{name}-moved").rename(name)


if __name__ == "__main__":
    for check in (cameras, takeout, large_library):
        with scratch_data_folder():
            check(Path(sys.argv[1]))
