"""Arranging real photos, and what accepting an arrangement does and does not change."""

import shutil
from datetime import date

import pytest

from lpami import InputError
from tests.conftest import Command
from tests.graphs import snapshot
from tests.pictures import TEMPLE_OR_FLOWER, save, scene


@pytest.fixture
def undated(tmp_path):
    for number, name in enumerate(("temple", "flower", "temple", "flower")):
        save(tmp_path / "chat" / f"{number}.jpg", scene(name, 40 + number).rotate(25 * number - 40))
    return tmp_path / "chat"


@pytest.fixture
def habits(log, tmp_path, write):
    """Flowers at nine and the temple at six, with two shots of each."""
    shots = [(day, name, time) for day in (1, 2, 3) for name, time in (("flower", 9), ("temple", 18))]
    for number, (day, name, hour) in enumerate(shots):
        for minute in (0, 20):
            taken = f"2024:07:0{day} {hour:02}:{minute:02}:00"
            save(tmp_path / "camera" / f"{number}-{minute}.jpg", scene(name, 2 * number + minute // 20), taken)
    log.imports.add(tmp_path / "camera", labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
    return log


def test_with_no_history_it_says_so(log, undated):
    assert "no history" in Command(log.path).error("arrange", undated)
    assert not log.path.exists()


def test_names_and_order_play_no_part(habits, undated, tmp_path, neo4j):
    placed = Command(habits.path, neo4j).json("arrange", undated)
    assert [(each["rank"], each["label"], each["part_of_day"]) for each in placed] == [
        (1, "flower", "morning"),
        (2, "flower", "morning"),
        (3, "temple", "evening"),
        (4, "temple", "evening"),
    ]
    assert {voter["taken"][11:13] for voter in placed[0]["voters"]} == {"09"}
    renamed = [shutil.copy(each["path"], tmp_path / f"IMG_20240101_{23 - each['rank']}0000.jpg") for each in placed]
    (tmp_path / "broken.jpg").write_bytes(b"no picture")
    again = habits.arrange(tmp_path / "broken.jpg", *renamed[::-1])
    assert [each.path for each in again] == [*map(str, renamed)]
    assert [*again.unreadable] == [str(tmp_path / "broken.jpg")]
    assert len(habits.photos.find()) == 12


def test_accepted_times_are_marked_stay_out_of_views_survive_an_import_and_can_be_undone(habits, undated, cypher):
    log, shapes = habits, ("sequence", "cumulated")
    graph, views = snapshot(cypher), [log.view().to_dicts(shape) for shape in shapes]
    arrangement = log.arrange(undated)
    assert len(log.arrangements.accept(arrangement, "2024-07-02")) == 4  # among that day's own photos
    log.imports.add(undated)
    estimated = cypher(
        "MATCH (v:Visit)-->(e:Event {origin: 'estimated'}) RETURN e.photo, v.origin ORDER BY e.at, e.seq"
    )
    assert estimated == [[each.path, "estimated"] for each in arrangement]
    assert [log.view().to_dicts(shape) for shape in shapes] == views
    assert (len(log.view().timeline), len(log.view(estimated=True).timeline)) == (6, 8)
    assert log.arrange(undated).history == 12
    assert [*log.arrangements.accepted()] == [date(2024, 7, 2)]

    log.forget(period="2024-08")
    with pytest.raises(InputError, match="forgotten period"):
        log.arrangements.accept(arrangement, "2024-08-02")
    assert [photo.status for photo in log.arrangements.undo(date="2024-07-02")] == ["undated"] * 4
    assert len(snapshot(cypher)) == len(graph)
    assert [log.view(estimated=True).to_dicts(shape) for shape in shapes] == views
