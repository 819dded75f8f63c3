"""What a correction says of the photos that it did not name."""

from dataclasses import replace

from lpami.ingest.media.corrections import capture_of
from lpami.ingest.media.outcomes import relabel_report
from tests.pictures import TEMPLE_OR_FLOWER, save, scene


def test_it_counts_the_photos_that_leave_the_graph_or_come_into_it(log, write, tmp_path):
    for day in range(2):
        save(tmp_path / "Pictures" / f"{day}.jpg", scene("temple", day), f"2024:07:1{day} 12:00:00")
    log.imports.add(tmp_path / "Pictures", labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
    named, other = log.photos.find()
    sure, unsure = [named, other], [named, replace(other, label=None, verdict="unsure")]
    assert "1 other photo left the graph" in str(relabel_report(sure, unsure, {capture_of(named)}, {}))
    assert "1 other photo came into the graph" in str(relabel_report(unsure, sure, {capture_of(named)}, {}))
