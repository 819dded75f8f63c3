"""Captures and occasions."""

import random
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from lpami.model.photos import Photo
from lpami.recognition.photos.captures import group_captures
from lpami.recognition.photos.occasions import dominant_labels, find_occasions
from lpami.store.media_catalogue import as_catalogue

START = datetime(2024, 7, 13, 18, tzinfo=UTC)


def photo(path, seconds=None, picture=None, **fields):
    """Files with the same `picture` look alike; others do not."""
    fields = {"content": path, "fingerprint": random.Random(picture or path).randbytes(32)} | fields
    if seconds is not None:
        precision = "subsecond" if isinstance(seconds, float) else "second"
        fields = {"taken": START + timedelta(seconds=seconds), "time_source": "exif", "precision": precision} | fields
    return Photo(path, "me", **fields)


LIBRARY = [
    [photo("year/A.jpg", 0), photo("album/AA.jpg", 0, content="year/A.jpg"), photo("year/A-edited.jpg", 900)],
    [photo("year/A(1).jpg", 5000)],
    [photo("year/other in the same second.jpg", 0)],
    [photo("IMG_0001.heic", 60.25, camera="P"), photo("exported crop.jpg", 60.25, camera="P")],
    [photo("IMG_0002.heic", 70), photo("IMG_E0002.jpg", 70)],
    [photo("IMG_0003.heic", 80)],
    [photo("IMG_E0003.jpg", 99_999)],  # the counter has come round
    [photo("burst1.jpg", 120.1, "burst", camera="P"), photo("burst, resized.jpg", 120, "burst")],
    [photo("burst2.jpg", 120.6, "burst", camera="P")],
    [photo("B.jpg", 200, "b"), photo("sent back.jpg", 7000, "b", time_source="sidecar"), photo("WA1.jpg", None, "b")],
    [photo("the same view next day.jpg", 86_600, "b2")],
    [photo("x/1.jpg")],
    [photo("x/1.png")],
]


@given(st.permutations([file for files in LIBRARY for file in files]))
def test_captures_are_found_in_any_order(files):
    assert sorted(group_captures(files, {}), key=repr) == sorted(LIBRARY, key=repr)


def occasions(photos):
    found = find_occasions(as_catalogue(photos))
    return [[photos[row] for row in found.rows[found.numbers == number]] for number in sorted({*found.numbers})]


def dominant_label(photos):
    [label] = dominant_labels(table := as_catalogue(photos), find_occasions(table)).to_pylist()
    return label


def sizes(*photos):
    return [len(occasion) for occasion in occasions(photos)]


def test_a_pause_or_a_move_ends_an_occasion():
    assert sizes(photo("a", 0), photo("b", 1799), photo("c", 3599)) == [2, 1]
    places = [(48.0, 2.0), (None, None), (48.002, 2.0), (48.004, 2.0)]
    assert sizes(*(photo(str(n), 60 * n, lat=lat, lon=lon) for n, (lat, lon) in enumerate(places))) == [3, 1]


@given(st.lists(st.integers(0, 2500), max_size=60))
def test_occasions_hold_every_photo_once_and_last_at_most_four_hours(pauses):
    photos = [photo(f"{number:02}", sum(pauses[: number + 1])) for number in range(len(pauses))]
    found = list(occasions(photos[::-1]))
    assert [each for occasion in found for each in occasion] == photos
    assert all(occasion[-1].taken - occasion[0].taken <= timedelta(hours=4) for occasion in found)


def test_confidence_and_corrections_weigh_the_vote():
    votes = [photo("a", 0, tag="food", confidence=0.4), photo("b", 1, tag="food", confidence=0.4)]
    assert dominant_label([*votes, photo("c", 2, tag="bar", confidence=0.9)]) == "bar"
    assert dominant_label(votes * 3 + [photo("c", 2, tag="party", correction="party")]) == "party"
