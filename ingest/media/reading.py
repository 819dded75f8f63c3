"""From the paths that a user names to examined photo files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lpami.ingest.media.choice import Choice
from lpami.ingest.media.examining import Barred, Examiner, Facts
from lpami.model.arrays import Floats
from lpami.model.errors import InputError
from lpami.model.photos import Photo
from lpami.recognition.photos.dating import Dater
from lpami.recognition.photos.folders import Listing, list_photos
from lpami.recognition.scenes.recogniser import Lessons, Recogniser
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder
from lpami.store.photo_cache import photo_cache


class Reading(NamedTuple):
    listing: Listing
    files: dict[Path, Facts | str]  # or why it is unreadable
    recogniser: Recogniser
    vectors: dict[str, Floats]


def find_photos(paths: Sequence[Path]) -> Listing:
    listing = list_photos(paths)
    if not listing.photos:
        raise InputError(
            f"There are no JPEG, HEIC, PNG or WebP photos in {', '.join(map(str, paths))}. Unpack any archives first."
        )
    return listing


def read_photos(
    listing: Listing, choice: Choice, folder: DataFolder | None, progress: Progress, barred: Barred | None = None
) -> Reading:
    """With no folder, nothing is cached."""
    recogniser = choice.open(progress)
    with photo_cache(folder) as cache:
        examiner = Examiner(cache, recogniser.encoder, progress)
        files = examiner.examine(listing.photos, barred)
    if all(isinstance(facts, str) for facts in files.values()):
        raise InputError(f"No photo could be read. {listing.photos[0]} is {files[listing.photos[0]]}.")
    return Reading(listing, {path: files[path] for path in listing.photos}, recogniser, examiner.vectors)


def unimported(
    paths: Sequence[Path], recogniser: Recogniser, renames: Mapping[str, str], progress: Progress
) -> tuple[list[Photo], dict[str, Floats]]:
    """Each with its tag, and their vectors. Nothing is cached."""
    with photo_cache(None) as cache:
        examiner, dater = Examiner(cache, recogniser.encoder, progress), Dater("UTC")
        photos = [as_photo(path, facts, "", "UTC", dater) for path, facts in examiner.examine(paths).items()]
    contents, tags = sorted(examiner.vectors), {}
    if contents:
        guesses = recogniser.judge(np.stack([examiner.vectors[each] for each in contents]), Lessons({}, renames))
        tags = {content: guess.label for content, guess in zip(contents, guesses, strict=True)}
    return [replace(photo, tag=tags.get(photo.content)) for photo in photos], examiner.vectors


def as_photo(path: Path, facts: Facts | str, person: str, zone: str | None, dater: Dater) -> Photo:
    if isinstance(facts, str):
        return Photo(str(path), person, flaw=facts)
    fingerprint = bytes.fromhex(facts.fingerprint)
    photo = Photo(str(path), person, facts.content, chosen_zone=zone, pixels=facts.pixels, fingerprint=fingerprint)
    return dater.dated(photo, facts.embedded)
