"""Damage to the store is noticed, names its source, never reaches a backup, and can be mended."""

import json
import random
import threading

import pytest

from lpami import LpamiError
from lpami.store import batches
from tests.conftest import Command
from tests.pictures import TEMPLE_OR_FLOWER, save, scene

ANN = "user,time,place\nann,2024-01-01 20:00,cinema\nann,2024-01-02 09:00,office\nann,never,office\n"
BO = "user,time,place\nbo,2024-01-01 08:00,harbour\n"


def batch_of(log, name):
    entries = json.loads((log.path / "ledger.json").read_text())["entries"]
    return next(log.path / "batches" / entry["batch"] for entry in entries if entry["source"].endswith(name))


def cut(file):
    file.write_bytes(file.read_bytes()[:-40])


def flip(file):
    content = file.read_bytes()
    assert b"cinema" in content
    file.write_bytes(content.replace(b"cinema", b"cknema"))


def delete(file):
    file.unlink()


def labels(log):
    return sorted(row["label"] for row in log.db.query("MATCH (e:Event) RETURN e.label AS label"))


@pytest.mark.parametrize(
    ("harm", "name"),
    [(cut, "part*"), (flip, "part*"), (delete, "part*"), (flip, "_summary.json"), (delete, "_checksums.json")],
)
def test_damage_is_named_kept_from_backups_and_mended_by_importing_again(log, write, tmp_path, harm, name):
    ann = write(ANN, "ann.csv")
    log.imports.add(ann, write(BO, "bo.csv"), timezone="Asia/Tokyo")
    log.backup(good := tmp_path / "good.zip")
    before = good.read_bytes()
    harm(*batch_of(log, "ann.csv").glob(name))

    for action in (lambda: log.backup(good, replace=True), lambda: log.export.events(tmp_path / "events.csv")):
        with pytest.raises(LpamiError, match=r"ann\.csv are damaged"):
            action()
    assert (good.read_bytes(), (tmp_path / "events.csv").exists()) == (before, False)
    assert [damage.source for damage in log.check().damaged] == [str(ann)]
    assert len(log.imports.all()) == 2

    assert log.imports.add(ann).sources[0].outcome == "replaced"
    assert (log.check().whole, labels(log)) == (True, ["cinema", "harbour", "office"])
    assert log.db.query("MATCH (e:Event) RETURN DISTINCT e.at.offset AS offset") == [{"offset": "+09:00"}]


def test_any_changed_byte_of_the_store_is_found(log, write):
    log.imports.add(write(ANN, "ann.csv"))
    chance = random.Random(0)
    for file in [log.path / "ledger.json", *batch_of(log, "ann.csv").iterdir()] * 5:
        whole = file.read_bytes()
        at = chance.choice([index for index, byte in enumerate(whole) if byte > 32])
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :])
        with pytest.raises(LpamiError, match=r"damaged|cannot be read"):
            log.backup(log.path.parent / "backup.zip")
        file.write_bytes(whole)
    assert log.check().whole


def test_the_other_sources_go_on_and_the_damaged_one_can_be_forgotten(log, neo4j, write):
    log.imports.add(ann := write(ANN, "ann.csv"))
    cut(*batch_of(log, "ann.csv").glob("part*"))
    assert log.imports.add(write(BO, "bo.csv")).stored == 1
    with pytest.raises(LpamiError, match=r"ann\.csv are damaged.*taken back"):
        log.imports.add(write("user,time,place\nann,2024-02-01 08:00,pool\n", "more.csv"))
    with pytest.raises(LpamiError, match=r"Nothing was forgotten.*ann\.csv"):
        log.forget(person="bo")
    assert labels(log) == ["cinema", "harbour", "office"]

    check = Command(log.path, neo4j).start("check", "--json")
    [damage] = json.loads(check.communicate()[0])["damaged"]
    assert (check.returncode, damage["source"]) == (1, str(ann))
    log.forget(damage["id"])
    assert "whole" in Command(log.path, neo4j).text("check")
    assert labels(log) == ["harbour"]


def test_two_damaged_sources_are_mended_in_turn_even_if_a_file_has_grown(log, write):
    first, second = write(ANN, "ann.csv"), write(BO.replace("bo,", "ann,"), "more.csv")
    log.imports.add(first, second)
    cut(*batch_of(log, "ann.csv").glob("part*"))
    delete(batch_of(log, "more.csv") / "_summary.json")
    first.write_text(ANN + "ann,2024-01-03 09:00,pool\n")
    with pytest.raises(LpamiError, match=r"That is mended.*more\.csv"):
        log.imports.add(first)
    log.forget(second)
    assert labels(log) == ["cinema", "office", "pool"]


def test_a_file_that_may_lack_the_damaged_rows_takes_their_place_only_if_told_to(log, write):
    log.imports.add(write(ANN))
    cut(*batch_of(log, "log.csv").glob("part*"))
    with pytest.raises(LpamiError, match="Add `replace=True`"):
        log.imports.add(other := write(BO))
    assert labels(log) == ["cinema", "office"]
    log.imports.add(other, replace=True)
    assert (log.check().whole, labels(log)) == (True, ["harbour"])


def test_settings_that_make_no_sense_reach_no_backup(log, write, tmp_path):
    log.imports.add(write(ANN))
    (settings := log.path / "lpami.json").write_text(settings.read_text().replace("Paris", "Parks"))
    with pytest.raises(LpamiError, match=r"lpami\.json cannot be read"):
        log.backup(tmp_path / "backup.zip")


@pytest.mark.parametrize(("name", "label"), [("_library.json", "pond"), ("_rows.parquet", "temple")])
def test_a_damaged_library_is_mended_by_importing_its_folders(log, write, tmp_path, name, label):
    photo = save(tmp_path / "Pictures" / "a.jpg", scene("temple"), "2024:07:13 12:00:00")
    log.imports.add(photo.parent, labels=(vocabulary := write(TEMPLE_OR_FLOWER, "labels.txt")))
    log.corrections.relabel(photo, label="pond")
    cut(log.path / "batches" / json.loads((log.path / "ledger.json").read_text())["media"]["layers"][-1] / name)
    assert f"lpami import {photo.parent}" in log.check().damaged[0].remedy
    log.imports.add(photo.parent, labels=vocabulary)
    assert (log.check().whole, labels(log)) == (True, [label])


def test_a_graph_that_differs_from_the_store_is_noticed(log, cypher, write):
    log.imports.add(write(ANN))
    for harm in ("MATCH (e:Event {label: 'cinema'}) SET e.label = 'cknema'", "MATCH ()-[t:THEN]->() DELETE t"):
        cypher(harm)
        assert log.check().graph == "differs"
        log.db.rebuild()
        assert log.check().graph == "whole"


@pytest.mark.parametrize(
    "read",
    [lambda log: log.imports.rejected(), lambda log: log.imports.all(), lambda log: log.timeline("ann").logged_days],
    ids=["rejected", "imports", "timeline"],
)
def test_a_write_under_a_reader_is_no_damage(log, write, monkeypatch, read):
    log.imports.add(file := write(ANN))
    writer, verified = threading.Thread(target=lambda: log.imports.add(file, kind="activity")), batches.reading

    def after_a_write(batch):
        if writer.ident is None:
            writer.start()
            writer.join()
        return verified(batch)

    monkeypatch.setattr(batches, "reading", after_a_write)
    assert read(log)
    assert log.contents()[0].kind == "activity"
