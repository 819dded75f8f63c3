"""Forgetting, backing up and restoring."""

import hashlib
import shutil
import zipfile

import pytest

import lpami
from lpami import InputError
from lpami.store.folder import DataFolder
from lpami.store.photo_cache import photo_cache
from tests.graphs import assert_graph_is, files_holding, snapshot
from tests.lives import random_events, write_events
from tests.pictures import TEMPLE_OR_FLOWER, save, scene

# With spaces and signs, so that Neo4j stores them as they are and a search finds them.
PERSON, CLINIC, NOTE, SLIP = (
    "Zq~ secret person ~ of long name",
    "Zq~ secret clinic ~ on the hill",
    "Zq~ note ~",
    "Zq~ slip",
)
LOG = f"""person,time,label,note
a,2024-06-30 23:00,home,
a,2024-07-13 09:00,{CLINIC},{NOTE * 9}
a,2024-07-13 10:00,,{SLIP} with no label
a,2024-07-13 11:00,{SLIP},with,a field too many
a,2024-08-01 00:00,work,
{PERSON},2024-08-02 09:00,work,
"""


def labels(log):
    return [row["label"] for row in log.db.query("MATCH (e:Event) RETURN e.label AS label ORDER BY e.at")]


def test_nothing_forgotten_is_left_in_the_data_folder(managed, write):
    source = write(LOG)
    managed.text("import", source, "--keep-column", "note")
    managed.text("db", "stop")
    assert any(file.startswith("neo4j/") for file in files_holding(managed.folder, CLINIC))
    assert "removes 1 event and 2 rejected rows for good. Add --yes" in managed.error("forget", "--period", "2024-07")

    forgetter = managed.start_until("Emptying", "forget", "--person", PERSON, "--yes")
    forgetter.kill()
    forgetter.communicate()
    assert managed.json("forget", "--period", "2024-07", "--yes")["events"] == 1
    assert files_holding(managed.folder, "Zq~") == files_holding(managed.folder, "2024-07-13") == []
    assert managed.json("query", "MATCH (a:OOI)-->(b) RETURN a.label AS a, b.label AS b") == [
        {"a": "home", "b": "work"}
    ]
    listed = managed.json("imports")
    assert [each["events"] for each in listed["imports"]] == [2]
    assert listed["forgotten"] == [{"period": "2024-07-01..2024-07-31", "person": None}]


def test_a_forgotten_period_stays_out_until_it_is_lifted(log, write):
    source = write(LOG)
    log.imports.add(source)
    log.corrections.rename(CLINIC, "errand")
    log.forget(period="2024-07..2024-08-01")
    assert log.imports.add(source).sources[0].outcome == "unchanged"
    report = log.imports.add(write(LOG + "a,2024-09-01 09:00,gym,\n", "grown.csv"))
    assert (report.read, report.stored, report.already_known, report.rejected, report.forgotten) == (7, 1, 2, 1, 3)
    assert labels(log) == ["home", "work", "gym"]
    assert files_holding(log.path, CLINIC) == files_holding(log.path, SLIP) == []
    with pytest.raises(InputError, match="All of it lies in a forgotten period"):
        log.imports.add(write("time,label\n2024-07-02 09:00,x\n", "july.csv"))

    log.lift("2024-07-13")
    assert [gap.period for gap in log.imports.forgotten()] == ["2024-07-01..2024-07-12", "2024-07-14..2024-08-01"]
    assert log.imports.add(source).stored == 1
    assert labels(log) == ["home", CLINIC, "work", "gym"]
    with pytest.raises(InputError, match="No day of 2023 is forgotten"):
        log.lift("2023")


def test_a_period_goes_from_every_source_whatever_offset_each_gives(log, write):
    files = [
        write(f"time,label\n{time},party\n2024-03-01T10:00Z,work\n", f"{number}.csv")
        for number, time in enumerate(("2024-01-01T01:00+02:00", "2023-12-31T23:00+00:00"))
    ]
    log.imports.add(*files)
    assert log.forget(period="2024-01").events == 1
    assert labels(log) == ["work"]


def test_a_person_leaves_no_name_behind_and_takes_no_other_rows(log, write):
    log.imports.add(write("person,time,label,lat,lon\nZq~,2024-07-01 10:00,a,Zq~ N,2\ndee,2024-07-01 25:00,kept,,\n"))
    log.forget(person="Zq~")
    assert (files_holding(log.path, "Zq~"), len(log.imports.rejected())) == ([], 1)
    assert log.forget(person="dee").logs == 1


def test_what_is_left_is_as_if_the_rest_had_never_come(log, cypher, tmp_path):
    events = random_events(3, each=120)
    first, second = write_events(tmp_path / "1.csv", events), write_events(tmp_path / "2.csv", events[:120])
    log.imports.add(first, second)
    log.forget(person="p1")
    log.forget(person="p0", period="2024-01")
    left = [e for e in events if e[0] == "p2" or (e[0] == "p0" and f"{e[2]:%Y-%m}" != "2024-01")]
    assert_graph_is(cypher, left)
    assert log.forget(log.imports.all()[1].id).events == 0  # the first file holds them too
    log.imports.add(first)  # a person comes back, and a period does not
    assert_graph_is(cypher, left + events[120:240])
    log.forget(first)
    assert (log.contents(), cypher("MATCH (n) RETURN labels(n)")) == ([], [[["LPaMI"]]])


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ({}, "Say what to forget"),
        ({"source": "log.csv", "person": "a"}, "Say what to forget"),
        ({"source": "~nobody/x"}, "Nothing was imported from"),
        ({"source": ""}, "Nothing was imported from"),
        ({"person": "A"}, "Did you mean 'a'"),
        ({"period": "July"}, "not a period"),
        ({"period": ".."}, "not a period"),
    ],
)
def test_a_slip_forgets_nothing(log, write, what, message):
    log.imports.add(write(LOG))
    with pytest.raises(InputError, match=message):
        log.forget(**what)
    assert len(labels(log)) == 4


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "Pictures"
    shots = {
        "home/0.jpg": ("flower", "06:01"),
        "home/1.jpg": ("temple", "06:02"),
        "Zq~ trip/2.jpg": ("temple", "07:13"),
    }
    for seed, (name, (shown, day)) in enumerate(shots.items()):
        save(folder / name, scene(shown, seed), f"2024:{day} 12:00:00")
    save(folder / "Zq~ trip" / "sent.jpg", scene("temple", 2), quality=70)
    return folder


def test_photos_go_with_their_copies_embeddings_and_thumbnails(log, photos, write):
    log.imports.add(photos, labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
    trip = [photo for photo in log.photos.find() if "trip" in photo.path]
    thumbnail = log.photos.thumbnail(trip[0])
    assert [photo.status for photo in trip] == ["used", "duplicate"]
    assert log.forget(period="2024-07").photos == 2
    assert log.imports.add(photos).forgotten == 2
    assert labels(log) == ["flower", "temple"]
    assert files_holding(log.path, "Zq~") == files_holding(log.path, trip[0].content) == []
    assert not any(thumbnail[-300:] in file.read_bytes() for file in log.path.rglob("*") if file.is_file())

    log.forget(photos / "home" / "0.jpg")
    assert [(each.source, each.holds, each.events) for each in log.imports.all()] == [(str(photos), "photos", 1)]
    log.forget(log.imports.all()[0].id)
    with photo_cache(DataFolder(log.path)) as cache:
        assert cache.facts() == cache.contents() == {}
    assert log.imports.all() == log.photos.find() == labels(log) == []


def test_a_backup_brings_back_everything(new_log, cypher, photos, write, tmp_path):
    def everything(log):
        found = log.photos.find()
        thumbnails = [hashlib.sha256(log.photos.thumbnail(photo)).digest() for photo in found]
        listed = log.imports.all(), log.imports.forgotten(), log.imports.rejected(), log.corrections.renames
        return (
            snapshot(cypher),
            found,
            thumbnails,
            listed,
            DataFolder(log.path).settings(),
            log.procedures.get("mine").text,
        )

    with new_log() as log:
        log.imports.add(write(LOG), photos, labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
        log.corrections.relabel(photos / "home" / "0.jpg", label="garden")
        log.corrections.rename("work", "office")
        log.forget(period="2020")
        (log.procedures.own_folder / "mine.cypher").write_text("RETURN 1")
        before, backup = everything(log), tmp_path / "backup.zip"
        assert (log.backup(backup).logs, backup.stat().st_mode & 0o077) == (1, 0)
    shutil.rmtree(photos)
    with new_log() as log:
        log.restore(backup)
        assert everything(log) == before
        assert all(path.stat().st_mode & 0o077 == 0 for path in log.path.glob("*/*"))
        with pytest.raises(InputError, match="already holds data"):
            log.restore(backup)

        log.forget(period="2024-08")
        with pytest.raises(InputError, match="restoring would bring it back"):
            log.restore(backup, replace=True)
        (log.path / "ledger.json").write_text("{")
        log.restore(backup, replace=True)
        assert everything(log) == before


def test_a_bad_backup_changes_nothing(log, write, tmp_path):
    log.imports.add(write(LOG))
    backup = log.backup(tmp_path / "backup.zip").file
    whole = (tmp_path / "backup.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("../lpami.json", "{}")
    for bad in (
        write(whole[:-50], "cut.zip"),
        write(whole.replace(b"PAR1", b"PAR2"), "rot.zip"),
        tmp_path / "other.zip",
    ):
        with pytest.raises(InputError, match=r"damaged|did not make it"):
            log.restore(bad, replace=True)
    with pytest.raises(InputError, match="exists"):
        log.backup(backup)
    with pytest.raises(InputError, match="nothing to back up"):
        lpami.open(tmp_path / "empty").backup(backup, replace=True)
    assert len(labels(log)) == 4
