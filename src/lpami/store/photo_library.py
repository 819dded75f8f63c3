"""Reads the media library as a list of photos, and keeps the cache in line with it."""

import os
from collections.abc import Sequence

import pyarrow as pa

from lpami.model.photos import Photo
from lpami.store.folder import DataFolder
from lpami.store.media_catalogue import as_photos
from lpami.store.media_layers import read_catalogue
from lpami.store.photo_cache import CACHE_FILE, photo_cache
from lpami.store.score_cache import scrub_scores


def current_catalogue(folder: DataFolder) -> pa.Table:
    """The catalogue as it is committed. It needs no lock."""
    return folder.read(lambda: read_catalogue(folder, folder.ledger()))


def read_library(folder: DataFolder) -> list[Photo]:
    """Every file in the library, by path. It needs no lock."""
    return as_photos(current_catalogue(folder))


def scrub_cache(folder: DataFolder) -> None:
    """Remove from the photo cache every file that is not in the library, and the thumbnails of missing ones."""
    if folder.cache.exists():
        scrub_scores(folder, current_catalogue(folder)["content"].combine_chunks())
    if (folder.cache / CACHE_FILE).exists():
        library = read_library(folder)
        with photo_cache(folder) as cache:
            cache.remove_thumbnails(deleted_contents(library, library))
            cache.keep_only({(os.fsencode(photo.path), photo.content) for photo in library})


def deleted_contents(before: Sequence[Photo], after: Sequence[Photo]) -> set[str]:
    """The contents that the library had before, and that no file has afterwards."""
    return {photo.content for photo in before} - {photo.content for photo in after if not photo.missing}
