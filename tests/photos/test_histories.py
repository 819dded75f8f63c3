"""An edit works out only what it can change. The result must be what working out the whole library afresh gives."""

import random
import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest

from lpami.ingest.media.captures import linked_rows, with_captures
from lpami.ingest.media.library import Library
from lpami.model.photos import Photo
from lpami.recognition.scenes.recogniser import Guesses
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder
from lpami.store.media_catalogue import as_catalogue, as_photos
from tests.graphs import files_holding
from tests.pictures import save, scene

LABELS = ["flowers", "temple", "Sunday walk", "park", "document"]
WORKED_OUT = dict.fromkeys(("reason", "verdict", "tag", "confidence", "label", "group"))


def afresh(log, scratch):
    """From what the files and the user say, in a folder that has no scores."""
    (scratch / "cache").mkdir(parents=True)
    (folder := DataFolder(scratch)).settings_file.write_bytes((log.path / "lpami.json").read_bytes())
    shutil.copy(log.path / "cache" / "photos.sqlite", folder.cache)
    bare = [replace(photo, status="unreadable", capture="", **WORKED_OUT) for photo in reversed(log.photos.find())]
    library = Library(folder, silent)
    return as_photos(library.labelled(library.grouped(bare), log.corrections.renames))


def albums(root, chance):
    """Four folders, with bursts, copies, undated photos and a damaged file."""
    for number in range(20):
        picture = scene(chance.choice(["temple", "flower"]), number).reduce(2)
        taken = chance.choice([None, *(f"2024:07:1{day} 12:{number:02}:00" for day in range(4))])
        file = save(root / str(number % 4) / f"{number}.jpg", picture, taken)
        if number % 5 == 0:
            save(file.with_stem(f"{number}-edited"), picture, quality=60)
        if number % 7 == 0:
            shutil.copy(file, root / "0" / f"copy {number}.jpg")
    (root / "1" / "cut.jpg").write_bytes(b"")
    return sorted(root.iterdir())


@pytest.mark.parametrize("seed", range(2))
def test_any_history_of_edits_gives_what_a_fresh_library_would(log, tmp_path, seed):
    chance, change = random.Random(seed), log.corrections
    folders = albums(tmp_path / "Pictures", chance)
    log.imports.add(*folders[:2])

    def some():
        return chance.sample([photo.path for photo in log.photos.find() if photo.content], chance.randint(1, 3))

    def estimate():
        undated = [photo.path for photo in log.photos.find() if not photo.taken or photo.is_estimated]
        times = [None, datetime(2024, 7, 11, 12, 5), datetime(2024, 7, 20, 9)]
        change.set_times({path: chance.choice(times) for path in chance.sample(undated, min(3, len(undated)))})

    steps = [
        lambda: log.imports.add(chance.choice(folders), person=chance.choice(["me", "me", "ann"])),
        lambda: change.relabel(*some(), label=chance.choice(LABELS)),
        lambda: change.relabel(*some(), label=chance.choice(LABELS)),
        lambda: chance.choice([change.confirm, change.set_aside, change.undo])(*some()),
        lambda: change.rename(chance.choice([p.tag for p in log.photos.find() if p.tag]), chance.choice(LABELS)),
        lambda: change.renames and change.undo_rename(chance.choice(sorted(change.renames))),
        estimate,
    ]
    for number, step in enumerate(chance.sample(steps * 2, 2 * len(steps))):
        step()
        photos = log.photos.find()
        assert photos == afresh(log, tmp_path / str(number))
        events = log.db.query("MATCH (e:Event) RETURN e.photo AS path, e.label AS label, e.confidence AS confidence")
        assert sorted(tuple(event.values()) for event in events) == [
            (photo.path, photo.label, photo.confidence) for photo in photos if photo.status == "used"
        ]


@pytest.mark.parametrize("seed", range(60))
def test_regrouping_the_linked_rows_is_regrouping_all(seed):
    chance = random.Random(seed)

    def timed(photo, source):
        if source is None:
            return replace(photo, taken=None, time_source=None)
        zone = chance.choice([UTC, timezone(timedelta(hours=1))])
        taken = datetime(2024, 1, 1, chance.randrange(3), 0, chance.randrange(12), tzinfo=zone)
        return replace(photo, taken=taken, time_source=source, precision="second")

    def made_up(number):
        name = f"/{chance.randrange(3)}/{chance.randrange(14)}{chance.choice(['', '-edited'])}.{number}"
        content = chance.randrange(120)
        photo = Photo(name, "me", str(content), fingerprint=random.Random(content % 50).randbytes(32))
        photo = replace(photo, camera_time=chance.choice([None] * 9 + [datetime(2024, 1, 1, 1, 0, number)]))
        return timed(photo, chance.choice([None, "estimate", "exif", "name"]))

    before = with_captures([made_up(number) for number in range(30)], {})
    row = chance.randrange(30)
    after = [*before[:row], timed(before[row], chance.choice([None, "estimate"])), *before[row + 1 :]]
    is_linked = linked_rows(as_catalogue(after), as_catalogue([before[row], after[row]])).tolist()
    some = iter(with_captures([photo for photo, linked in zip(after, is_linked, strict=True) if linked], {}))
    merged = [next(some) if linked else photo for photo, linked in zip(after, is_linked, strict=True)]
    assert [(photo.capture, photo.status) for photo in merged] == [
        (photo.capture, photo.status) for photo in with_captures(after, {})
    ]


def test_a_confidence_that_only_rounds_up_to_the_bar_is_unsure():
    [guess] = Guesses.of(["pond"], np.array([0]), np.array([0.3496]))
    assert (guess.confidence, guess.verdict) == (0.35, "unsure")


def test_a_correction_leaves_unlike_photos_exactly_as_they_were(log, tmp_path):
    for day in range(6):
        save(
            tmp_path / "Pictures" / f"{day}.jpg", scene(("temple", "flower")[day % 2], day), f"2024:07:1{day} 12:00:00"
        )
    log.imports.add(tmp_path / "Pictures")
    flowers = log.photos.find()[1::2]
    log.corrections.relabel("0.jpg", label="garden walk")
    assert log.photos.find()[1::2] == flowers


def test_forgetting_leaves_nothing_in_older_layers_or_in_the_scores(log, tmp_path, write):
    for day in range(1, 9):
        save(tmp_path / "Pictures" / f"{day}.jpg", scene("temple", day), f"2024:07:0{day} 12:00:00")
    log.imports.add(tmp_path / "Pictures", diary := write("time,place\n2024-08-01 09:00,gym\n"))
    log.corrections.set_aside("1.jpg")
    log.corrections.relabel("1.jpg", label="Zq~ secret")
    log.corrections.undo("1.jpg")
    log.forget(diary)
    assert files_holding(log.path, "Zq~ secret") == []
    [gone] = (photo for photo in log.photos.find() if photo.day == date(2024, 7, 2))
    log.corrections.confirm(gone.path)
    log.forget(period="2024-07-02")
    assert files_holding(log.path, gone.content) == []


@pytest.mark.parametrize("kept_bytes", [0, 600, -9])
def test_damaged_scores_are_made_again(log, tmp_path, kept_bytes):
    log.imports.add(photo := save(tmp_path / "a.jpg", scene("flower"), "2024:07:13 12:00:00"))
    before, scores = log.photos.find(), log.path / "cache" / "scores.arrow"
    scores.write_bytes(scores.read_bytes()[:kept_bytes])
    log.corrections.undo(photo)
    assert log.photos.find() == before
