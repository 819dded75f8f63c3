"""A library follows the times that are corrected outside it."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.pictures import TEMPLE_OR_FLOWER, save, scene, sidecar, xmp

CAMERA = "2016:02:05 10:20:30"
IN_2022 = 1_659_338_100  # 1 August, 09:15 in Paris


@pytest.fixture
def labels(write):
    return write(TEMPLE_OR_FLOWER, "labels.txt")


def events(log):
    return [(*row.values(),) for row in log.db.query("MATCH (e:Event) RETURN e.at, e.label ORDER BY e.at, e.label")]


def test_a_correction_holds_for_every_copy_and_joins_no_other_shots(log, tmp_path, labels):
    folder = tmp_path / "Pictures"
    for number, time in enumerate((CAMERA, "2016:02:05 10:20:41")):
        save(folder / "Takeout" / f"{number}.jpg", scene("temple", number), time, quality=60)
        sidecar(folder / "Takeout" / f"{number}.jpg.json", IN_2022)
    save(folder / "Camera" / "0.jpg", scene("temple", 0), CAMERA)
    shutil.copy(folder / "Takeout" / "1.jpg", folder / "Camera")
    report = log.imports.add(folder, labels=labels).photos
    assert (report.duplicate, events(log)) == (2, [("2022-08-01T09:15:00+02:00", "temple")] * 2)
    assert "For 2 photos, a time corrected in XMP or Google Photos replaces the camera's." in report.assumed


def test_metadata_that_an_earlier_version_cached_is_read_again(log, tmp_path, labels):
    south_west = xmp(GPSLatitude="33.5", GPSLatitudeRef="S", GPSLongitude="70.75", GPSLongitudeRef="W")
    photo = save(tmp_path / "Pictures" / "0.jpg", scene("temple"), CAMERA, xmp=south_west)
    log.imports.add(photo.parent, labels=labels)
    log.corrections.relabel(photo, label="shrine")
    with closing(sqlite3.connect(log.path / "cache" / "photos.sqlite")) as cache, cache:
        facts = json.loads(cache.execute("SELECT facts FROM facts").fetchone()[0])
        as_first_cached = [*facts[:3], [CAMERA, "", [], [33.5, 70.75], "Phone", False]]
        cache.execute("UPDATE facts SET facts = ?", (json.dumps(as_first_cached),))
    photo.with_suffix(".xmp").write_text(xmp(DateCreated="2022-08-01T09:15:00"))
    log.imports.add(photo.parent)
    assert events(log) == [("2022-08-01T09:15:00-04:00", "shrine")]
    assert [(each.lat, each.lon) for each in log.photos.find()] == [(-33.5, -70.75)]


def test_a_photo_that_is_corrected_into_a_forgotten_period_goes(log, tmp_path, labels):
    photo = save(tmp_path / "Pictures" / "0.jpg", scene("temple"), CAMERA)
    log.imports.add(photo.parent, labels=labels)
    log.forget(period="2022")
    sidecar(photo.with_suffix(".json"), IN_2022)
    assert log.imports.add(photo.parent).forgotten == 1
    assert log.photos.find() == events(log) == []
