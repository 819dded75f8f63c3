"""Sensors beside a log that tells of the same moments."""

from tests.sensors.made_up import commute, gpx

EVENTS = "MATCH (e:Event) RETURN e.id AS id, e.label AS label, e.end AS end, e.mood AS mood ORDER BY e.at"


def test_a_row_and_a_stay_with_one_start_and_label_are_one_event(log, write):
    log.imports.add(write(gpx(commute(3)), "track.gpx"))
    stays = [*log.db.query(EVENTS)]
    [work] = log.db.query("MATCH (e:Event {label: 'work'}) RETURN e.id AS id, e.at AS at ORDER BY e.at LIMIT 1")
    log.imports.add(write(f"time,place,mood\n{work['at']},work,keen\n"))
    assert [*log.db.query(EVENTS)] == [row | {"mood": "keen"} if row["id"] == work["id"] else row for row in stays]
