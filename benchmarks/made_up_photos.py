"""Fills a data folder with a large photo library in seconds, for timing edits. No photo files are made."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from lpami.ingest.media.library import Library
from lpami.model.photos import Photo
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.recogniser import encode_files
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder
from lpami.store.ledger import now
from lpami.store.media_catalogue import as_photos
from lpami.store.photo_cache import photo_cache

ROOT = "/made-up/Pictures"
SUBJECTS = 40


def fill_library(home: Path, scenes8: Path, count: int = 10_000, person: str = "me") -> list[Photo]:
    """Commit `count` photos to the data folder `home`, and return them. The next command builds the graph.

    Each vector is that of a real photo from the folder `scenes8`, drawn towards a label's words, with noise for its
    subject, its occasion and itself. Photos of one occasion have a cosine of about 0.9, and unrelated ones of 0.6.
    One photo in a hundred is undated.
    """
    chance, folder = np.random.default_rng(0), DataFolder(home)
    with folder.writing(silent):
        library = Library(folder, silent)
        encoder, files = library.recogniser.encoder, sorted(scenes8.glob("*/*/*.jpg"))
        real = np.stack(list(encode_files(files[:: len(files) // SUBJECTS][:SUBJECTS], encoder, silent)))
        words = encoder.encode_phrases([term.meanings[0][0] for term in vocabulary.built_in()])
        words = (words - words.mean(axis=0))[chance.choice(len(words), SUBJECTS, replace=False)]

        def noise(rows: int) -> np.ndarray:
            return chance.normal(0, real.shape[1] ** -0.5, (rows, real.shape[1]))

        pauses = chance.choice([5, 60, 600, 7200, 40_000], count)
        occasion, popularity = np.cumsum(pauses > 600), 1 / np.arange(2, SUBJECTS + 2)
        subject = chance.choice(SUBJECTS, count + 1, p=popularity / popularity.sum())
        subjects = real + 0.35 * words / (words * words).sum(axis=1, keepdims=True) ** 0.5 + 0.3 * noise(SUBJECTS)
        vectors = (subjects[subject] + 0.4 * noise(count + 1))[occasion] + 0.4 * noise(count)
        vectors += 0.45 * real.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        spots = [48, 2] + chance.random((SUBJECTS, 2))[subject[occasion]] / 10 + chance.random((count, 2)) / 1000
        photos = [
            _photo(number, person, seconds, *spot)
            for number, (seconds, spot) in enumerate(zip(pauses.cumsum().tolist(), spots.tolist(), strict=True))
        ]
        with photo_cache(folder) as cache:
            for photo, vector in zip(photos, vectors, strict=True):
                cache.add_photo(photo.content, [photo.content, 0, "", []], b"", encoder.name, vector)
        catalogue = library.labelled(library.grouped(photos), folder.ledger().renames)
        folder.commit(folder.ledger().changed(media=replace(library.stored(catalogue), roots={ROOT: now()})))
    return as_photos(catalogue)


def _photo(number: int, person: str, seconds: int, lat: float, lon: float) -> Photo:
    content, taken = (
        hashlib.sha256(f"{person} {number}".encode()),
        datetime(2020, 2, 1, tzinfo=UTC) + timedelta(0, seconds),
    )
    path = f"{ROOT}/{taken:%Y-%m}/IMG_{number}.jpg"
    photo = Photo(path, person, content.hexdigest(), pixels=12_000_000, fingerprint=content.digest())
    if number % 100 == 99:
        return photo
    dated = {"time_source": "exif", "precision": "second", "zone_source": "recorded"}
    return replace(photo, taken=taken, day=taken.date(), lat=lat, lon=lon, **dated)
