"""Times and positions that photo managers and Google Photos correct, or only repeat. The home zone is Europe/Paris."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags

from lpami.model.photos import Photo
from lpami.recognition.photos.dating import Dater
from lpami.recognition.photos.metadata import read_embedded
from tests.pictures import exif, save, sidecar, xmp
from tests.recognition.test_dating import PICTURE, TOKYO, dated

CAMERA = "2016:02:05 10:20:30"
UNCHANGED = "2016-02-05T10:20:30+01:00"


def epoch(time):
    return int(datetime.fromisoformat(time).timestamp())


def taken(path, zone=None):
    photo = dated(path, zone)
    return (photo.taken or photo.day) and (photo.taken or photo.day).isoformat()


@pytest.mark.parametrize(
    ("metadata", "beside", "time"),
    [
        ({}, {"DateTimeOriginal": "2022-08-01T09:15:00+05:30"}, "2022-08-01T09:15:00+05:30"),
        ({}, {"DateCreated": "2022-08-01T09:15:00"}, "2022-08-01T09:15:00+02:00"),
        ({}, {"DateCreated": "2022-08-01T09:15:00Z"}, "2022-08-01T11:15:00+02:00"),
        ({}, {"DateCreated": "2016-02-05T11:20:30+01:00"}, "2016-02-05T11:20:30+01:00"),
        ({}, {"DateCreated": "1984-06-09"}, "1984-06-09"),
        ({"offset": "+01:00"}, {"DateCreated": "2016-02-05T10:20:30+09:00"}, "2016-02-05T10:20:30+09:00"),
        ({"offset": "+01:00"}, {"DateCreated": "2016-02-05T18:20:30+09:00"}, "2016-02-05T18:20:30+09:00"),
        ({"offset": "+01:00"}, {"DateCreated": "2016-02-05T12:20:30Z"}, "2016-02-05T13:20:30+01:00"),
        ({"position": TOKYO}, {"DateCreated": "2016-02-05T13:20:30Z"}, "2016-02-05T22:20:30+09:00"),
        ({"position": TOKYO}, {"DateCreated": "2016-02-05T09:20:30Z"}, "2016-02-05T10:20:30+09:00"),
        ({}, {"DateCreated": "2016-02-05"}, UNCHANGED),
        ({}, {"DateCreated": "2016-02-05T10:20"}, UNCHANGED),
        ({}, {"CreateDate": "2022-08-01T09:15:00"}, UNCHANGED),
        ({}, {"DateCreated": "2016-02-05T15:20:30Z"}, "2016-02-05T10:20:30-05:00"),
        ({"offset": "+09:00"}, {"DateCreated": "2016-02-05T02:20:30+01:00"}, "2016-02-05T10:20:30+09:00"),
        ({"position": TOKYO}, {"DateCreated": "2016-02-05T04:20:30+03:00"}, "2016-02-05T10:20:30+09:00"),
        ({"digitised": "2009:03:03 08:00:00"}, {"DateCreated": "2009-03-03T08:00:00"}, UNCHANGED),
    ],
)
def test_a_time_in_an_xmp_sidecar(tmp_path, metadata, beside, time):
    (tmp_path / "a.xmp").write_text(xmp(**beside))
    assert taken(save(tmp_path / "a.jpg", PICTURE, CAMERA, **metadata)) == time


@pytest.mark.parametrize(
    ("inside", "time"),
    [
        ({"DateTimeOriginal": "2022-08-01T09:15:00", "CreateDate": "2016-02-05T10:20:30"}, "2022-08-01T09:15:00+02:00"),
        ({"DateCreated": "2022-08-01T09:15:00"}, "2022-08-01T09:15:00+02:00"),
        ({"DateCreated": "2022-08-01T09:15:00", "CreateDate": "2016-02-05T10:20:30"}, UNCHANGED),
        ({"DateCreated": "2016-01-20"}, UNCHANGED),
        ({"CreateDate": "2022-08-01T09:15:00"}, UNCHANGED),
    ],
)
def test_a_time_in_the_files_own_xmp(tmp_path, inside, time):
    assert taken(save(tmp_path / "a.jpg", PICTURE, CAMERA, xmp=xmp(**inside))) == time


@pytest.mark.parametrize(
    ("metadata", "instant", "time"),
    [
        ({"taken": CAMERA}, "2022-08-01T07:15Z", "2022-08-01T09:15:00+02:00"),
        ({"taken": CAMERA}, "2016-02-06T09:20:30Z", "2016-02-06T10:20:30+01:00"),
        ({"taken": CAMERA}, "2016-02-05T09:45Z", "2016-02-05T10:45:00+01:00"),
        ({"digitised": CAMERA}, "1968-05-04T13:00Z", "1968-05-04T14:00:00+01:00"),
        ({"taken": CAMERA, "offset": "+01:00"}, "2022-08-01T07:15Z", "2022-08-01T09:15:00+02:00"),
        ({"taken": CAMERA, "offset": "+09:00"}, "2022-08-01T07:15Z", "2022-08-01T16:15:00+09:00"),
        ({"taken": CAMERA, "position": TOKYO}, "2022-08-01T07:15Z", "2022-08-01T16:15:00+09:00"),
        ({"taken": CAMERA}, "2016-02-05T04:35:32Z", "2016-02-05T10:20:30+05:45"),
        ({"taken": "2016:02:05 16:00:00"}, "2016-02-06T00:00Z", "2016-02-05T16:00:00-08:00"),
        ({"taken": CAMERA, "offset": "+01:00"}, "2016-02-05T10:20:30Z", UNCHANGED),
        ({"taken": CAMERA, "position": TOKYO}, "2016-02-05T09:20:30Z", "2016-02-05T10:20:30+09:00"),
        ({"taken": CAMERA}, "2025-06-15T15:06:35Z", UNCHANGED),  # seconds before the upload
        ({"taken": "2016:02:05 00:00:00"}, "2016-02-04T23:00Z", "2016-02-05"),
    ],
)
def test_an_instant_from_google_photos(tmp_path, metadata, instant, time):
    sidecar(tmp_path / "a.jpg.json", epoch(instant))
    assert taken(save(tmp_path / "a.jpg", PICTURE, **metadata)) == time


def test_the_zone_of_a_name_and_the_order_of_corrections(tmp_path):
    sidecar(tmp_path / "IMG_20160205_102030.jpg.json", epoch("2016-02-05T18:20:30Z"))
    photo = save(tmp_path / "IMG_20160205_102030.jpg", PICTURE)
    assert (taken(photo), dated(photo).zone_source) == ("2016-02-05T10:20:30-08:00", "sidecar")
    assert taken(save(photo, PICTURE, CAMERA), "Asia/Tokyo") == "2016-02-05T10:20:30+09:00"
    photo.with_suffix(".xmp").write_text(xmp(DateTimeOriginal="2022-08-01T09:15:00"))
    assert taken(photo) == "2022-08-01T09:15:00+02:00"


@given(st.datetimes(datetime(2003, 1, 2), datetime(2024, 12, 30)), st.integers(-12, 14))
def test_an_uncorrected_photo_keeps_its_wall_clock_and_takes_the_sidecars_instant(tmp_path_factory, clock, hours):
    shot = clock.replace(second=7, microsecond=0, tzinfo=timezone(timedelta(hours=hours)))
    folder = tmp_path_factory.mktemp("takeout")
    sidecar(folder / "a.jpg.json", int(shot.astimezone(UTC).timestamp()))
    assert taken(save(folder / "a.jpg", PICTURE, f"{shot:%Y:%m:%d %H:%M:%S}")) == shot.isoformat()


CUT = "Grandmother_s_ninetieth_birthday_in_the_garden"  # as long as a sidecar's name gets


@pytest.mark.parametrize(
    ("titles", "days"),
    [
        ({0: "_1", 1: "_2", 2: "_3"}, {"_": 10, "_(1)": 11, "_(2)": 12}),
        ({0: "", 1: ""}, {"": 10, "(1)": 11, "-edited(1)": 11}),
        ({0: "A1", 1: "B1", 2: "B2", 3: "A2"}, {"A": 10, "B": 11, "B(1)": 12, "A(1)": 13}),
        ({0: "_1", 2: "_3"}, {"_": 10, "_(1)": None, "_(2)": 12}),
        ({0: "A1"}, {"A": 10, "A(1)": 10, "B": None}),
    ],
)
def test_long_names_take_their_own_sidecars(tmp_path, titles, days):
    for number, ending in titles.items():
        title = f"{CUT}{ending}.jpg".replace("_s_", "'s_")
        name = f"{CUT}({number}).json" if number else f"{CUT}.json"
        sidecar(tmp_path / name, epoch(f"2022-08-1{number}T10:00Z"), title=title)
    photos = {ending: dated(save(tmp_path / f"{CUT}{ending}.jpg", PICTURE)) for ending in days}
    assert {ending: photo.day and photo.day.day for ending, photo in photos.items()} == days


def test_a_sidecar_that_may_be_anothers_corrects_nothing(tmp_path):
    sidecar(tmp_path / f"{CUT}.json", epoch("2022-08-10T10:00Z"))
    assert taken(save(tmp_path / f"{CUT}_(1).jpg", PICTURE, CAMERA)) == UNCHANGED


@pytest.mark.parametrize(
    "written",
    [
        {"GPSLatitude": "33.5", "GPSLatitudeRef": "S", "GPSLongitude": "70.75", "GPSLongitudeRef": "W"},
        {"GPSLatitude": "-33.5", "GPSLatitudeRef": "South", "GPSLongitude": "-70.75", "GPSLongitudeRef": "West"},
        {"GPSLatitude": "-33,30", "GPSLongitude": "70,45.0w"},
    ],
)
def test_hemispheres_in_xmp(tmp_path, written):
    (tmp_path / "a.xmp").write_text(xmp(**written))
    for path in (
        save(tmp_path / "a.jpg", PICTURE, CAMERA),
        save(tmp_path / "b.jpg", PICTURE, CAMERA, xmp=xmp(**written)),
    ):
        assert (dated(path).lat, dated(path).lon, taken(path)) == (-33.5, -70.75, "2016-02-05T10:20:30-03:00")


def test_hemispheres_that_exif_holds_as_bytes():
    tags = exif(CAMERA)
    tags[ExifTags.IFD.GPSInfo] = {1: b"S\0", 2: (33, 30, 0), 3: b"W\0", 4: (70, 45, 0)}
    tags.load(tags.tobytes())
    tags.get_ifd(ExifTags.IFD.GPSInfo).update({1: b"S\0", 3: b"W\0"})
    photo = Dater("UTC").dated(Photo("a.jpg", "me"), read_embedded(tags, ""))
    assert (photo.lat, photo.lon) == (-33.5, -70.75)


def test_a_position_that_was_moved(tmp_path):
    def position(name):
        photo = dated(save(tmp_path / f"{name}.jpg", PICTURE, position=(-33.5, -70.75)))
        return photo.lat, photo.lon

    (tmp_path / "managed.xmp").write_text(xmp(GPSLatitude="35.68", GPSLongitude="139.69"))
    (tmp_path / "unsigned.xmp").write_text(xmp(GPSLatitude="33.5", GPSLongitude="70.75"))
    sidecar(tmp_path / "google.jpg.json", 0, position=TOKYO, geoDataExif={"latitude": -33.5, "longitude": -70.75})
    assert [*map(position, ("managed", "google", "unsigned"))] == [TOKYO, TOKYO, (-33.5, -70.75)]
