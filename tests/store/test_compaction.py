"""Many small commits end up in a few packs, and nothing shows it but the speed."""

import random

import pytest

import lpami
from lpami.model.errors import DamageError
from lpami.model.observations import checked_events
from lpami.runtime.progress import silent
from lpami.store import compaction
from lpami.store.folder import DataFolder
from lpami.store.live import LiveEvents
from tests.graphs import files_holding, snapshot
from tests.sensors import made_up
from tests.stores import with_rows


def batch_count(folder):
    return len(list((folder.path / "batches").iterdir()))


def clashing_rows(chance):
    """Few instants and labels, so that precedence decides many ties and duplicates."""
    count = chance.randint(1, 4)
    return checked_events(
        count,
        {"note": [str(chance.random()) for _ in range(count)]},
        person=chance.choices("ab", k=count),
        kind="place",
        label=chance.choices(["gym", "Gym", "home", " "], k=count),
        at=[chance.randrange(20) * 3_600_000_000 for _ in range(count)],
        offset=[0] * count,
    )


@pytest.mark.parametrize("seed", range(2))
def test_packs_hold_the_same_events_as_loose_batches(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(compaction, "FULL", 3_000)
    seen = {}
    for most_loose in (7, 10_000):
        monkeypatch.setattr(compaction, "MOST_LOOSE", most_loose)
        chance, folder, seen[most_loose] = random.Random(seed), DataFolder(tmp_path / str(most_loose)), []
        for step in range(90):
            with folder.writing(silent):
                ledger = with_rows(folder, clashing_rows(chance), f"{chance.getrandbits(64):016x}")
                folder.commit(ledger.without([chance.choice(ledger.entries)]) if step % 7 == 6 else ledger)
            if step % 15 == 14:
                log = lpami.open(folder.path)
                listed = [(each.id, each.events, each.rejected, each.period) for each in log.imports.all()]
                seen[most_loose].append((LiveEvents(folder).logged("ab").to_pylist(), listed, log.imports.rejected()))
        assert batch_count(folder) < 15 if most_loose == 7 else batch_count(folder) == 78
    assert seen[7] == seen[10_000]


@pytest.fixture
def days(tmp_path):
    (folder := tmp_path / "days").mkdir()
    for day in range(1, 13):
        (folder / f"{day}.csv").write_text(
            f"time,place\n2024-01-{day:02} 08:00,home\n2024-01-{day:02} 09:00,spot{day}x\n"
        )
    return folder


def test_an_import_in_a_pack_is_revised_forgotten_and_restored_like_any(log, cypher, days, tmp_path):
    def labels():
        return {label for [label] in cypher("MATCH (e:Event) RETURN e.label")} - {"home"}

    log.imports.add(days)
    assert (batch_count(log), len(log.imports.all())) == (1, 12)
    assert {source.outcome for source in log.imports.add(days).sources} == {"unchanged"}
    with (days / "2.csv").open("a") as file:
        file.write("2024-01-02 10:00,later\n")
    report = log.imports.add(days / "2.csv")
    assert (report.sources[0].outcome, report.stored, report.already_known) == ("updated", 1, 2)
    assert (log.forget(days / "5.csv").events, log.forget(period="2024-01-07").events) == (2, 2)
    assert labels() == {"later", *(f"spot{day}x" for day in range(1, 13) if day not in (5, 7))}
    assert not files_holding(log.path, "spot5x") + files_holding(log.path, "spot7x")

    before = snapshot(cypher)
    log.restore(log.backup(tmp_path / "backup.zip").file, replace=True)
    assert (snapshot(cypher), log.check().damaged) == (before, [])


def test_a_damaged_pack_names_its_imports_and_is_mended_by_them(log, cypher, days):
    log.imports.add(days)
    before = snapshot(cypher)
    [part] = log.path.glob("batches/*/part-*")
    part.write_bytes(part.read_bytes()[:-9])
    assert len(log.check().damaged) == 12
    with pytest.raises(DamageError, match=r"mended, but there is more damage.*10 other imports"):
        log.imports.add(days / "3.csv")
    with pytest.raises(DamageError, match="share a damaged file with others"):
        log.forget(days / "4.csv")
    log.imports.add(days)
    assert (snapshot(cypher), log.check().damaged) == (before, [])


def test_a_track_in_many_files_keeps_its_stays_through_packing_and_without_its_fixes(log, cypher, tmp_path):
    (folder := tmp_path / "track").mkdir()
    fixes = made_up.commute()
    for number in range(9):
        (folder / f"{number}.gpx").write_text(made_up.gpx(fixes[480 * number : 480 * (number + 1)]))
    log.imports.add(folder)
    places, before = log.places.all(), snapshot(cypher)
    assert (batch_count(log), [place.stays for place in places]) == (1, [7, 3, 3])
    log.fixes.only_stays()
    assert (log.fixes.status().stored, snapshot(cypher)) == ({}, before)
