"""A kind may have any plain name."""

import pytest

from lpami import InputError
from tests.ingest.plugging import command_on

SONGS = "time,end,label\n" + "".join(
    f"2024-01-0{day} {hour}:00,2024-01-0{day} {hour}:30,{label}\n"
    for day in "123"
    for hour, label in ((10, "jazz"), (11, "folk"))
)


def test_a_new_kind_goes_through_views_timelines_and_an_export(new_log, write, tmp_path):
    with new_log() as log:
        log.imports.add(write(SONGS), kind="music")
        log.imports.add(write("time,place\n2024-01-01 09:00,home\n", "places.csv"))
        lpami = command_on(log)
        assert "jazz → folk" in lpami.text("mine", "--kind", "music", "--granularity", "day", "--support", "3")
        assert "jazz" in lpami.text("timeline", "--date", "2024-01-02")
        assert "Did you mean 'music'?" in lpami.error("routines", "--kind", "musci")
        assert "Did you mean 'music'?" in lpami.error("export", "events", tmp_path / "none.csv", "--kind", "musci")
        assert log.timeline().time_spent("jazz", kind="music").to_dict() == log.timeline().time_spent("jazz").to_dict()
        with pytest.raises(InputError, match="Did you mean 'music'"):
            log.timeline().time_spent("jazz", kind="musci")
        log.export.events(export := tmp_path / "events.csv")
        events = log.db.query("MATCH (e:Event) RETURN e.id AS id, e.kind AS kind ORDER BY id")
    with new_log() as log:
        song = next(line for line in export.read_text().splitlines() if "music" in line)
        spoiled = export.read_text() + song.replace("music", "Loud music") + "\n"
        assert log.imports.add(write(spoiled, "export.csv")).sources[0].reasons == {"unknown kind": 1}
        assert [*log.db.query("MATCH (e:Event) RETURN e.id AS id, e.kind AS kind ORDER BY id")] == [*events]


def test_a_slip_makes_no_new_kind_unless_it_is_confirmed(log, write):
    with pytest.raises(InputError, match=r"There is no kind 'palce'\. Did you mean 'place'\?.*new_kind"):
        log.imports.add(write(SONGS), kind="palce")
    log.imports.add(write(SONGS), kind="scent", new_kind=True)
    assert log.imports.add(write(SONGS), kind="scent").sources[0].outcome == "unchanged"
    with pytest.raises(InputError, match="Did you mean 'scent'"):
        log.imports.add(write(SONGS), kind="scents")


@pytest.mark.parametrize("kind", ["Music", "loud music", "", "7up", "life", "a" * 31, "música", "music\n", 7])
def test_a_kind_has_a_plain_name(log, write, kind):
    with pytest.raises(InputError, match="cannot be a kind"):
        log.imports.add(write(SONGS), kind=kind)
