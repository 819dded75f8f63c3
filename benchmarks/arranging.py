"""Score the ordering of undated photos, and time it: python -m benchmarks.arranging DATA

A query is up to 25 events of one day, in random order, and its history all the person's other days. Settings were
chosen on each person's even-numbered days alone; the queries here are the odd-numbered ones.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import kendalltau

import lpami
from benchmarks import arranging_days
from lpami.ingest.media.choice import RecogniserChoice
from lpami.ingest.media.corrections import content_of
from lpami.model.arrays import Ints
from lpami.model.photos import Photo
from lpami.model.time.parts_of_day import part_of
from lpami.recognition.arranging.arranger import arrange
from lpami.recognition.arranging.retrieval import Features, PastFeatures
from lpami.store.folder import DataFolder
from lpami.store.ledger import MediaLibrary
from lpami.store.media_catalogue import as_catalogue
from lpami.store.media_layers import place_catalogue
from lpami.store.photo_cache import photo_cache

PHOTOS_IN_A_DAY, PAST_PHOTOS = 25, 50_000
# With the draws from each day, and the fewest events that a day must have.
SETS = ((arranging_days.wearable_camera, 20, 25), (arranging_days.homes, 10, 10), (arranging_days.nyc_weeks, 1, 8))


def queries(log: pd.DataFrame, draws: int, fewest: int) -> Iterator[tuple[Features, PastFeatures, Ints]]:
    """Each with its true seconds of the day."""
    chance = np.random.default_rng(1)
    for _, life in log.sort_values("time", kind="stable").groupby("user"):
        day, label = pd.factorize(life.time.dt.date)[0], pd.factorize(life.label)[0]
        second = (life.time - life.time.dt.normalize()).dt.total_seconds().to_numpy().astype(int)
        vectors, nowhere = np.eye(label.max() + 1, dtype=np.float32)[label], np.full((len(life), 2), np.nan)
        for held_out in range(1, day.max() + 1, 2):
            own, rest = np.flatnonzero(day == held_out), day != held_out
            if len(own) >= fewest and np.ptp(second[own]):
                days = day[rest] - (day[rest] > held_out)
                past = PastFeatures(
                    vectors[rest], nowhere[rest], days, second[rest] // 60, np.ones(day.max(), np.float32)
                )
                for chosen in (chance.permutation(own)[:PHOTOS_IN_A_DAY] for _ in range(draws)):
                    yield Features(vectors[chosen], nowhere[chosen]), past, second[chosen]


def orders(features: Features, past: PastFeatures, seconds: Ints) -> Iterator[tuple[str, Ints, Ints]]:
    """Each method's order, and its parts of the day in that order."""
    same = features.vectors @ past.vectors.T > 0
    median = np.array([np.median(past.minute[row] if row.any() else past.minute) for row in same])
    yield "random order, commonest part", np.arange(len(features)), np.bincount(part_of(past.minute)).argmax()
    yield "each label's median time", np.argsort(median, kind="stable"), part_of(np.sort(median))
    for method in ("paper", "habits"):
        found = arrange(features, past, method)
        yield method, found.order, found.part
    truly = (features.vectors @ features.vectors.T) @ seconds / (features.vectors @ features.vectors.T).sum(axis=1)
    yield "told each label's true mean time", np.argsort(truly, kind="stable"), part_of(np.sort(truly) // 60)


def score(data: Path) -> None:
    for read, draws, fewest in SETS:
        rows = [
            (
                name,
                max(kendalltau(np.arange(len(order)), seconds[order])[0], 0),
                np.mean(parts == part_of(seconds[order] // 60)),
            )
            for features, past, seconds in queries(read(data), draws, fewest)
            for name, order, parts in orders(features, past, seconds)
        ]
        table = pd.DataFrame(rows, columns=["method", "tau", "part"]).groupby("method", sort=False).mean()
        print(
            f"{read.__name__}, {len(rows) // len(table):,} queries\n{table.assign(score=table.mean(axis=1)).round(3)}"
        )


def speed(data: Path) -> None:
    """25 real photos, already imported, against a library of made-up embeddings."""
    chance, files = np.random.default_rng(0), sorted((data / "scenes8" / "test").glob("*/*"))[::32][:PHOTOS_IN_A_DAY]
    scenes, start = chance.normal(size=(300, 768)) + chance.normal(size=768), datetime(2015, 1, 1, tzinfo=UTC)
    photos = [Photo(str(file.resolve()), "me", content_of(file), status="undated") for file in files] + [
        Photo(
            f"/{n}.jpg",
            "me",
            f"{n:064}",
            taken=start + timedelta(minutes=97 * n),
            time_source="exif",
            status="used",
            capture=str(n),
        )
        for n in range(PAST_PHOTOS)
    ]
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder(Path(path))
        encoder = RecogniserChoice().open(lambda *_: None).encoder.name
        with photo_cache(folder) as cache:
            for photo in photos:
                cache.add_photo(
                    photo.content,
                    None,
                    b"",
                    encoder,
                    chance.permuted(scenes[:1], axis=1)[0] / 2 + scenes[chance.integers(300)],
                )
        with folder.writing(lambda *_: None):
            folder.commit(folder.ledger().changed(media=MediaLibrary(place_catalogue(folder, as_catalogue(photos)))))
        log, times = lpami.open(path), []
        for _ in range(6):
            started = time.perf_counter()
            log.arrange(*files)
            times.append(time.perf_counter() - started)
    print(f"Against {PAST_PHOTOS:,} photos: first call {times[0]:.2f} s, then {statistics.median(times[1:]):.2f} s")


if __name__ == "__main__":
    speed(Path(sys.argv[1]))
    score(Path(sys.argv[1]))
