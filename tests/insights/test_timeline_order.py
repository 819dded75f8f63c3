"""On a day of travel, the timeline follows the instants and not the clocks."""

from tests.conftest import Command

LOG = """start,end,activity,battery
2024-06-03T10:20:00+01:00,2024-06-03T11:00:00+01:00,taxi,50
2024-06-03T11:00:00+03:00,,boarding,90
2024-06-03T11:30:00+03:00,2024-06-03T12:15:00+03:00,flight,88
"""


def test_a_flight_west(log, neo4j, write):
    log.imports.add(write(LOG))
    lpami = Command(log.path, neo4j)
    day = lpami.json("timeline")
    assert day == log.timeline().days().to_dict()
    assert [(band["label"], band["start"][11:], band["end"][11:]) for band in day["bands"]] == [
        ("boarding", "11:00:00+03:00", "11:00:00+03:00"),
        ("flight", "11:30:00+03:00", "12:15:00+03:00"),
        ("taxi", "10:20:00+01:00", "11:00:00+01:00"),
    ]
    assert [reading["level"] for reading in day["battery"]] == [90, 88, 50]
    assert day["drops"] == [{"start": "2024-06-03T11:30:00+03:00", "end": "2024-06-03T10:20:00+01:00", "points": 38}]
    assert "10:20-11:00 (UTC+01:00)  activity  taxi" in lpami.text("timeline")
