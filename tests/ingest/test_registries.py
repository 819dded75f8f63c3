"""One new file is a new format or a new recogniser, and every list knows it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from lpami import InputError
from lpami.api.importable import declarations, endings_of, every_format, log_endings
from lpami.cli.importing import import_
from lpami.ingest.finding import find_sources
from lpami.ingest.formats.registry import format_of
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.recognisers.registry import Recogniser, recognisers
from tests.ingest.plugging import command_on, in_a_command, plugged_in
from tests.pictures import save, scene
from tests.sensors import made_up

FORMATS, RECOGNISERS = "lpami.ingest.formats", "lpami.ingest.recognisers"

SCROBBLES = """
    from lpami.ingest.formats.registry import Precedence, TableFormat
    from lpami.ingest.reading.table import TextTable, blocks_of


    def _read(file):
        lines = ((number, line.split("\\t")) for number, line in enumerate(file.text.lines(), start=1))
        rows = ((number, None, None, cells[6], cells[0]) for number, cells in lines if len(cells) > 6)
        return TextTable("a scrobbler's log", ["time", "label"], blocks_of(rows), kind="music")


    SCROBBLES = TableFormat(
        name="Scrobbler log",
        endings=("scrobbles",),
        precedence=Precedence.LINES,
        fits=lambda file: file.head.startswith("#AUDIOSCROBBLER"),
        read=_read,
    )
"""
QUESTIONS = """
    from lpami.ingest.recognisers.registry import Label, Skipped, TextRecogniser


    def _load(progress):
        return lambda texts: [Label("asking", 0.9) if "?" in text else Skipped("no question") for text in texts]


    QUESTIONS = TextRecogniser(kind="speech_act", load=_load)
"""
WORN = """
    from lpami.ingest.recognisers.registry import MotionRecogniser


    def _load(progress):
        from lpami.model.sensing import SensedEvent

        return lambda windows: [SensedEvent("phone", "carried", *windows.starts[[0, -1]].tolist(), "accelerometer")]


    WORN = MotionRecogniser(kind="phone", load=_load)
"""
BRIGHTNESS = """
    from lpami.ingest.recognisers.registry import Label, PictureRecogniser


    def _load(progress):
        from PIL.ImageStat import Stat

        return lambda picture: Label("bright" if Stat(picture.convert("L")).mean[0] > 40 else "dark")


    BRIGHTNESS = PictureRecogniser(kind="light", load=_load)
"""


def held(log):
    return {each.kind: sorted(each.labels) for each in log.contents()}


def test_a_new_format_is_found_listed_and_read_with_its_own_kind(log, write, tmp_path):
    (tmp_path / "all").mkdir()
    save(tmp_path / "all" / "photo.jpg", scene("flower"))
    source = write("#AUDIOSCROBBLER/1.1\nBach\tMass\tKyrie\t1\t600\tL\t1710005400\n", "all/march.scrobbles")
    assert not find_sources([tmp_path / "all"]).logs
    with plugged_in(FORMATS, tmp_path / "new", scrobbles=SCROBBLES):
        assert [each.path for each in find_sources([tmp_path / "all"]).logs] == [source]
        assert "scrobbles" in log_endings()
        assert re.search(r"Scrobbler log +\.scrobbles", CliRunner().invoke(import_, ["--help"]).output)
        with pytest.raises(InputError, match=r"There are no logs and no JPEG.* photos.*\.scrobbles"):
            find_sources([tmp_path / "new"])
        log.imports.add(source)
    assert held(log) == {"music": ["Bach"]}


def test_new_recognisers_of_text_and_motion_give_their_events_beside_the_others(log, write, tmp_path):
    notes = write("time,note\n2024-03-04 09:00,I am so happy today\n2024-03-04 10:00,Where is the station?\n")
    recording = write(made_up.plain_csv(made_up.motion("walking", 60), made_up.MONDAY), "walk.csv")
    with plugged_in(RECOGNISERS, tmp_path / "new", questions=QUESTIONS, worn=WORN):
        report = command_on(log).json("import", notes, recording, **in_a_command(RECOGNISERS, tmp_path / "new"))
        assert report["sources"][0]["reasons"] == {"no question": 1}
        found = held(log)
        assert (found["speech_act"], found["phone"], found["activity"]) == (["asking"], ["carried"], ["walking"])
        assert "joy" in found["emotion"]
        assert "station" not in str(log.imports.rejected()) + str(log.db.query("MATCH (e:Event) RETURN e"))

        log.imports.add(notes, kind="speech_act")
        assert "emotion" not in held(log)


def test_a_new_recogniser_of_pictures_gives_events_that_follow_their_photos(log, tmp_path):
    def lights():
        query = "MATCH (e:Event {kind: 'light'}) RETURN e.label AS label, e.photo AS photo ORDER BY e.at"
        return [(row["label"], Path(row["photo"]).name) for row in log.db.query(query)]

    folder = tmp_path / "photos"
    save(folder / "day.jpg", scene("temple"), "2024:07:13 12:00:00")
    save(folder / "night.jpg", scene("flower").point(lambda value: value // 3), "2024:07:14 22:00:00")
    save(folder / "undated.jpg", scene("flower", 1).rotate(30))
    log.imports.add(folder)
    with plugged_in(RECOGNISERS, tmp_path / "new", brightness=BRIGHTNESS):
        command_on(log).json("import", folder, **in_a_command(RECOGNISERS, tmp_path / "new"))
    assert lights() == [("bright", "day.jpg"), ("dark", "night.jpg")]
    log.imports.add(folder)
    log.corrections.relabel(folder / "day.jpg", label="holiday")
    assert lights() == [("bright", "day.jpg"), ("dark", "night.jpg")]
    command_on(log).text("forget", "--period", "2024-07-14", "--yes")
    assert lights() == [("bright", "day.jpg")]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("time,x,y,z\n1,2,3,4\n", "CSV with x, y and z"),
        ("time,x,y,z,activity\n1,2,3,4,rowing\n", "CSV, TSV"),
        (made_up.gpx([]), "GPX"),
        ('<?xml version="1.0"?><log/>', "XES"),
        ('{"timelineObjects": []}', "Google Timeline"),
        ('{"_type": "location"}', "OwnTracks"),
        ('{"time": 1, "label": "gym"}', "JSON Lines"),
        ("[2024-03-09, 19:30:01] Ann: Hi\n", "WhatsApp chat"),
        ("gym 2024-03-09 19:30:01\n", "Raw lines"),
        ("label,time\ngym,2024-03-09 19:30:01\n", "CSV, TSV"),
    ],
)
def test_the_content_tells_the_format_whatever_the_name(write, content, name):
    assert format_of(SourceFile(write(content, "misnamed.parquet"))).name == name


def test_listing_the_formats_loads_no_heavy_library():
    code = "import sys, lpami.cli.main as m; m.app(['import', '-h'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "Parquet" in output
    assert {"numpy", "pyarrow", "scipy", "PIL", "pyspark", "neo4j", "pandas"}.isdisjoint(output.split())


def test_formats_and_recognisers_name_only_declared_options():
    named = {name for each in (*every_format(), *recognisers(Recogniser)) for name in each.options}
    assert named <= {each.name for each in declarations()}


def test_the_docs_list_every_format_with_its_endings():
    page = (Path(__file__).parents[2] / "docs" / "importing.md").read_text()
    rows = re.findall(r"(?m)^\| (.+?) \| (.*?) \|", page.partition("| Format | Endings |")[2].partition("\n\n")[0])
    listed = {name: re.findall(r"`\.(\w+)`", endings) for name, endings in rows}
    assert listed == {each.name: endings_of(each) for each in every_format()}
