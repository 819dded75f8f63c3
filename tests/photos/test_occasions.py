"""A correction holds for its photo, and the user learns what became of the others of its occasion."""

import pytest

from tests.conftest import Command
from tests.pictures import TEMPLE_OR_FLOWER, save, scene


@pytest.fixture
def occasion(log, tmp_path, write):
    """Imports photos of these scenes, taken two minutes apart."""

    def imported(*names):
        paths = [
            save(tmp_path / "Pictures" / f"{n}.jpg", scene(name, n), f"2024:07:13 12:{2 * n:02}:00")
            for n, name in enumerate(names)
        ]
        log.imports.add(tmp_path / "Pictures", labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
        return paths

    return imported


def labels(log):
    return [row["e.label"] for row in log.db.query("MATCH (e:Event) RETURN e.label ORDER BY e.at")]


def test_an_outvoted_photo_keeps_its_correction(log, neo4j, occasion):
    photos = occasion("temple", "temple", "flower", "temple", "temple", "temple")
    assert Command(log.path, neo4j).text("relabel", photos[2], "--to", "gift").splitlines() == [
        "Changed 1 photo. 1 event in the graph changed.",
        "On 13 July 2024 from 12:00, 5 other photos of that occasion kept the label 'temple'.",
    ]
    assert labels(log) == [photo.label for photo in log.photos.find()] == ["temple"] * 2 + ["gift"] + ["temple"] * 3
    assert [photo.path for photo in log.photos.find(label="gift")] == [str(photos[2])]
    assert len(log.photos.find(label="temple")) == 5
    assert log.corrections.relabel(photos[2], label="present").outvoted == 1


def test_the_photos_that_follow_a_correction_are_told_of(log, occasion):
    photos = occasion("temple", "flower", "temple")
    report = log.corrections.relabel(photos[1], label="gift")
    assert [vars(each) for each in report.occasions] == [
        {"person": "me", "start": "2024-07-13T12:00:00+02:00", "label": "gift", "others": 2, "changed": 2}
    ]
    assert str(report).endswith("2 other photos of that occasion changed to 'gift'.")
    assert labels(log) == ["gift"] * 3
    assert str(log.corrections.set_aside(photos[1])).endswith("2 other photos of that occasion changed to 'temple'.")


def test_two_corrections_in_one_occasion_both_hold(log, occasion):
    photos = occasion("temple", "flower")
    log.corrections.relabel(photos[0], label="shrine")
    assert log.corrections.relabel(photos[1], label="gift").occasions == []
    assert labels(log) == ["shrine", "gift"]


def test_confirming_keeps_the_label_that_a_photo_shows(log, occasion):
    log.corrections.confirm(occasion("temple", "flower", "temple")[1])
    assert labels(log) == ["temple"] * 3
