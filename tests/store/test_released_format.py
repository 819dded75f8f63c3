"""What the release stored opens whole. `scripts/make_format_1.py` made these files, and recorded what they hold."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("format-1")
CONTENTS = json.loads((STORED / "contents.json").read_text())


def unpack(log):
    with zipfile.ZipFile(STORED / "folder.zip") as archive:
        archive.extractall(log.path)


def restore(log):
    log.restore(STORED / "backup.zip")


def assert_whole(log):
    """Later versions may say more about each thing, but never less."""
    events = "MATCH (e:Event) RETURN properties(e) AS event ORDER BY e.person, e.kind, e.at, e.seq"
    found = {
        "events": [row["event"] for row in log.db.query(events)],
        "imports": [*map(asdict, log.imports.all())],
        "rejected": [*map(asdict, log.imports.rejected())],
        "forgotten": [*map(asdict, log.imports.forgotten())],
        "photos": [photo.to_dict() for photo in log.photos.find()],
        "places": [*map(asdict, log.places.all())],
    }
    for name, items in json.loads(json.dumps(found, default=str)).items():
        pairs = zip(items, CONTENTS[name], strict=True)
        assert [{key: item.get(key) for key in stored} for item, stored in pairs] == CONTENTS[name]
    assert log.corrections.renames == CONTENTS["renames"]
    assert log.procedures.get("mine").purpose == "My people."


@pytest.mark.parametrize("bring", [unpack, restore])
def test_it_opens_whole(log, bring):
    bring(log)
    assert_whole(log)
    labels = {event["label"] for event in CONTENTS["events"]}
    assert {"cinema", "boathouse", "allotment", "temple", "eating", "rowing"} <= labels
