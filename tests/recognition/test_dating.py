"""When and where a photo was taken. The home zone here is Europe/Paris."""

from pathlib import Path

import pytest
from PIL import Image

from lpami.model.photos import Photo
from lpami.recognition.photos.dating import Dater
from lpami.recognition.photos.metadata import read_embedded
from lpami.recognition.photos.names import is_screenshot, time_in_name
from lpami.recognition.photos.pixels import PhotoFile
from lpami.recognition.photos.sidecars import Sidecars
from tests.pictures import save, sidecar

PICTURE = Image.new("RGB", (80, 64), "teal")
TOKYO = (35.68, 139.69)
NOON_UTC = 1_720_872_000  # 2024-07-13


def dated(path, zone=None):
    _, exif, xmp = PhotoFile(path).decode(32)
    return Dater("Europe/Paris").dated(Photo(str(path), "me", chosen_zone=zone), read_embedded(exif, xmp))


def when(photo):
    return photo.taken and photo.taken.isoformat(), photo.time_source, photo.precision, photo.zone_source


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_each_format_is_read_by_content(tmp_path, format):
    metadata = {"offset": "-03:30", "subsecond": "25", "position": (-33.9, -70.6)}
    photo = dated(save(tmp_path / "misnamed.dat", PICTURE, "2024:07:13 18:30:01", format=format, **metadata))
    assert when(photo) == ("2024-07-13T18:30:01.250000-03:30", "exif", "subsecond", "recorded")
    assert (photo.lat, photo.lon) == pytest.approx((-33.9, -70.6))


@pytest.mark.parametrize(
    ("position", "zone", "offset", "source"),
    [
        (None, None, "+02:00", "home"),
        ((0, 0), None, "+02:00", "home"),
        (TOKYO, None, "+09:00", "position"),
        (TOKYO, "America/New_York", "-04:00", "option"),
    ],
)
def test_a_time_with_no_offset_keeps_its_wall_clock(tmp_path, position, zone, offset, source):
    photo = dated(save(tmp_path / "a.jpg", PICTURE, "2024:07:13 18:30:00", position=position), zone)
    assert when(photo) == (f"2024-07-13T18:30:00{offset}", "exif", "second", source)
    assert (photo.lat is None) == (position != TOKYO)


@pytest.mark.parametrize(
    "taken",
    [
        "0000:00:00 00:00:00",
        "    :  :     :  :  ",
        "1970:01:01 00:12:00",
        "1998:01:01 00:00:00",
        "2002:12:08 12:00:00",
        "2024:02:30 10:00:00",
        "2199:05:05 10:00:00",
    ],
)
def test_placeholders_and_the_modification_time_are_no_evidence(tmp_path, taken):
    photo = dated(save(tmp_path / "a.jpg", PICTURE, taken, DateTime="2020:05:05 10:00:00"))
    assert (photo.taken, photo.day) == (None, None)


def test_xmp_inside_and_beside_the_file(tmp_path):
    inside = save(tmp_path / "a.jpg", PICTURE, xmp='<x xmp:CreateDate="2013-09-23T10:09+02:00"/>')
    assert when(dated(inside)) == ("2013-09-23T10:09:00+02:00", "xmp", "minute", "recorded")
    (tmp_path / "b.jpg.xmp").write_text(
        "<exif:DateTimeOriginal>2024-07-13T18:30:00+05:30</exif:DateTimeOriginal>"
        "<x exif:GPSLatitude='53,30.0N' exif:GPSLongitude='8,15,0W'/>"
    )
    beside = dated(save(tmp_path / "b.jpg", PICTURE, "2024:07:13 18:30:00"))
    assert (*when(beside), beside.lat, beside.lon) == (
        "2024-07-13T18:30:00+05:30",
        "exif",
        "second",
        "recorded",
        53.5,
        -8.25,
    )


def test_a_sidecar_gives_an_instant_and_the_position_its_zone(tmp_path):
    sidecar(tmp_path / "a.jpg.json", NOON_UTC, position=TOKYO)
    assert when(dated(save(tmp_path / "a.jpg", PICTURE))) == (
        "2024-07-13T21:00:00+09:00",
        "sidecar",
        "second",
        "position",
    )


@pytest.mark.parametrize(("taken", "uploaded"), [(NOON_UTC, NOON_UTC), (0, NOON_UTC), ("", NOON_UTC)])
def test_an_upload_time_is_no_evidence(tmp_path, taken, uploaded):
    sidecar(tmp_path / "a.jpg.json", taken, uploaded)
    assert dated(save(tmp_path / "a.jpg", PICTURE)).taken is None


def test_a_date_alone_gets_no_time_of_day(tmp_path):
    for path in (
        save(tmp_path / "IMG-20230325-WA0122.jpg", PICTURE),
        save(tmp_path / "a.jpg", PICTURE, "2023:03:25 00:00:00"),
    ):
        photo = dated(path)
        assert (photo.taken, str(photo.day), photo.precision) == (None, "2023-03-25", "day")


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("Copy of PXL_20231006_063000139.MP~2.jpg", "2023-10-06T06:30:00.139000+00:00"),
        ("MVIMG_20191230_232926.jpg", "2019-12-30T23:29:26"),
        ("20161009_084804_001.jpg", "2016-10-09T08:48:04"),
        ("2016_01_30_11_49_15.jpg", "2016-01-30T11:49:15"),
        ("00015IMG_00015_BURST20171111030039_COVER.jpg", "2017-11-11T03:00:39"),
        ("Photo 2019-05-21 at 1.45.52\u202fPM.png", "2019-05-21T13:45:52"),
        ("Drone_20180719194940+0200.jpg", "2018-07-19T19:49:40+02:00"),
        ("WhatsApp Image 2024-08-31 at 15.41.14.jpeg", None),
        ("signal-2020-10-26-163832.jpg", None),
        ("1603482657869.jpg", None),
        ("2234089303984509579.jpg", None),
        ("13039_327707840323_537645323_9470255_27214_n.jpg", None),
        ("IMG_20191399_101010.jpg", None),
    ],
)
def test_times_in_names(name, time):
    clue = time_in_name(name)
    assert (clue.time.isoformat() if clue and clue.precision != "day" else None) == time


LONG = "x" * 40


@pytest.mark.parametrize(
    ("photo", "name", "found"),
    [
        ("A.jpg", "A.jpg.supplemental-metadata.json", True),
        (f"{LONG}.jpg", f"{LONG}.jpg.s.json", True),
        (f"{LONG}abcdefg.jpg", f"{LONG}abcdef.json", True),
        (f"{LONG}abcdefg(1).jpg", f"{LONG}abcdef.json", True),
        ("🙂" * 24 + ".jpg", "🙂" * 23 + ".json", True),
        ("A(12).jpg", "A.jpg.supplemental-metadata(12).json", True),
        ("A(1).jpg", "A(1).jpg.json", True),
        ("A(1).jpg", "A.jpg.json", False),
        ("A.jpg", "A.jpg(1).json", False),
        ("A-modifie\u0301.jpg", "A.jpg.json", True),
        ("A-edited(1).jpg", "A.jpg(1).json", True),
        ("A.jpg", "A.json", True),
        ("A~2.jpg", "A.jpg.json", False),
    ],
)
def test_finding_a_sidecar(tmp_path, photo, name, found):
    sidecar(tmp_path / name, NOON_UTC)
    assert (Sidecars().takeout(tmp_path / photo) is not None) == found


@pytest.mark.parametrize("content", ["{", "[]", '{"title": "an album"}', '{"photoTakenTime": 3}'])
def test_other_json_is_no_sidecar(tmp_path, content):
    (tmp_path / "a.jpg.json").write_text(content)
    assert Sidecars().takeout(tmp_path / "a.jpg") is None


def test_screenshots_are_known_by_name_or_folder():
    names = (
        "Screenshot_20190919-053857.png",
        "Screenshots/a.png",
        "Capture d\u2019e\u0301cran 1.png",
        "sunscreen cap.jpg",
    )
    assert [is_screenshot(Path(name)) for name in names] == [True, True, True, False]
