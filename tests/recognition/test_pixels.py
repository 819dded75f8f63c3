import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from lpami.ingest.media.folders import list_photos
from lpami.recognition.photos.metadata import read_embedded
from lpami.recognition.photos.pixels import PhotoFile, UnreadablePhotoError, thumbnail
from tests.pictures import save, scene


def test_a_photo_is_turned_upright_and_its_thumbnail_holds_no_metadata(tmp_path):
    upright = scene("temple")
    path = save(tmp_path / "a.jpg", upright.rotate(90, expand=True), Orientation=6, position=(1, 2))
    picture = PhotoFile(path).decode(224).picture
    assert np.abs(np.asarray(picture, float) - np.asarray(upright)).mean() < 5
    small = Image.open(io.BytesIO(thumbnail(picture)))
    assert (small.width, dict(small.getexif())) == (256, {})


@pytest.mark.parametrize(
    ("mode", "colour", "expected"), [("I;16", 32896, 128), ("RGBA", (0, 0, 0, 0), 255), ("L", 90, 90), ("1", 1, 255)]
)
def test_every_mode_becomes_rgb(tmp_path, mode, colour, expected):
    path = save(tmp_path / "a.png", Image.new(mode, (64, 64), colour), format="PNG")
    assert PhotoFile(path).decode(32).picture.getpixel((0, 0)) == (expected,) * 3


def test_a_gigantic_image_is_refused_without_decoding(tmp_path):
    content = bytearray(save(tmp_path / "a.png", Image.new("L", (1, 1)), format="PNG").read_bytes())
    content[16:24] = struct.pack(">II", 60_000, 60_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(UnreadablePhotoError, match="larger than 110 megapixels"):
        PhotoFile(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_damage_gives_a_picture_or_a_reason_and_nothing_else(tmp_path, format):
    path = save(tmp_path / "a", scene("flower").reduce(6), "2024:07:13 18:30:01", format=format, position=(1, 2))
    whole, chance, outcomes = path.read_bytes(), random.Random(1), set()
    for _ in range(150):
        damaged = bytearray(whole[: chance.choice([len(whole), len(whole), chance.randrange(len(whole))])])
        for _ in range(chance.randrange(4) if damaged else 0):
            damaged[chance.randrange(min(len(damaged), chance.choice([700, len(damaged)])))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            picture, exif, xmp = PhotoFile(path).decode(32)
            read_embedded(exif, xmp)
            outcomes.add(picture.mode)
        except UnreadablePhotoError:
            outcomes.add("unreadable")
    assert outcomes == {"RGB", "unreadable"}


def test_thumbnail_and_system_folders_are_skipped_and_links_followed_once(tmp_path):
    for name in ("a/1.jpg", "a/._1.jpg", ".thumbnails/2.jpg", "a/@eaDir/3.jpg", "elsewhere/no-extension"):
        save(tmp_path / name, Image.new("RGB", (8, 8)))
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    (tmp_path / "a" / "film.mp4").write_bytes(b"\0\0\0\x18ftypmp42")
    listing = list_photos([tmp_path / "a", tmp_path / "a" / "1.jpg"])
    assert [str(path.relative_to(tmp_path)) for path in listing.photos] == ["a/1.jpg", "elsewhere/no-extension"]
    assert (len(listing.other_files), len(listing.skipped_folders)) == (2, 2)
