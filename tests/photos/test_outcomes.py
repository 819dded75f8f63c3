"""What a correction says of the photos that it did not name."""

from dataclasses import replace

import numpy as np

from lpami.ingest.media.outcomes import relabel_report
from lpami.store.media_catalogue import as_catalogue
from tests.pictures import TEMPLE_OR_FLOWER, save, scene


def test_it_counts_the_photos_that_leave_the_graph_or_come_into_it(log, write, tmp_path):
    for day in range(2):
        save(tmp_path / "Pictures" / f"{day}.jpg", scene("temple", day), f"2024:07:1{day} 12:00:00")
    log.imports.add(tmp_path / "Pictures", labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
    named, other = log.photos.find()
    sure, unsure = as_catalogue([named, other]), as_catalogue([named, replace(other, label=None, verdict="unsure")])
    assert "1 other photo left the graph" in str(relabel_report(sure, unsure, np.array([True, False]), {}))
    assert "1 other photo came into the graph" in str(relabel_report(unsure, sure, np.array([True, False]), {}))
