"""Adds photo files to the library, and works out the library again after any change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lpami.core.errors import InputError
from lpami.core.events import DEFAULT_PERSON
from lpami.core.labels import tidy_label
from lpami.core.photos import Photo
from lpami.core.progress import Progress
from lpami.core.reports import PhotoReport
from lpami.ingest.options import ImportOptions
from lpami.ingest.photos.accounting import photo_report
from lpami.ingest.photos.batch import place_library
from lpami.ingest.photos.catalogue import resolved
from lpami.ingest.photos.choice import Choice, remembered_choice
from lpami.ingest.photos.examining import Examiner, Facts
from lpami.ingest.photos.merging import History, merged
from lpami.ingest.photos.reading import as_photo, read_photos
from lpami.ingest.spark.runner import Spark
from lpami.recognition.photos.dating import Dater
from lpami.recognition.photos.folders import Listing
from lpami.store.folder import DataFolder
from lpami.store.ledger import PHOTOS, Entry, new_entry
from lpami.store.photo_cache import photo_cache
from lpami.store.photo_library import library_table, read_library


@dataclass(frozen=True)
class Scan:
    listing: Listing
    files: dict[Path, Facts | str]
    options: ImportOptions
    labels: Path | None
    model: Path | None


@dataclass(frozen=True)
class Library:
    folder: DataFolder
    spark: Spark
    progress: Progress
    check_database: Callable[[], object]

    def scan(self, paths: Sequence[Path], options: ImportOptions, labels: Path | None, model: Path | None) -> Scan:
        """The long part of an import. It fills only the cache, so it needs no lock."""
        if options.kind not in (None, "scene"):
            raise InputError(f"Photos give events of kind scene, not {options.kind}. Leave out --kind.")
        choice = remembered_choice(self.folder).changed_by(labels, model)
        reading = read_photos(paths, choice, self.folder, self.progress)
        return Scan(reading.listing, reading.files, options, labels, model)

    def add(self, scan: Scan) -> tuple[list[Entry], PhotoReport]:
        """Call it while `folder.writing`, and commit the entries that it returns."""
        history, dater = History(read_library(self.folder)), Dater(self.folder.settings().home_zone)
        seen = [
            as_photo(path, facts, *_whose_and_where(path, facts, scan.options, history), dater)
            for path, facts in scan.files.items()
        ]
        choice = remembered_choice(self.folder).changed_by(scan.labels, scan.model)
        before, renames = history.library, self.folder.ledger().renames
        entries, after, description = self.update(before, merged(history, seen), choice, renames)
        return entries, photo_report(scan.listing, before, after, description, dater.home_zone)

    def update(
        self, before: Sequence[Photo], photos: Sequence[Photo], choice: Choice, renames: Mapping[str, str]
    ) -> tuple[list[Entry], list[Photo], str]:
        """Resolve `photos`, and place a new batch if that changes anything."""
        recogniser = choice.open(self.progress)
        with photo_cache(self.folder) as cache:
            examiner = Examiner(cache, recogniser.encoder, self.progress)
            present = (photo for photo in photos if photo.content and not photo.missing)
            examiner.examine([Path(photo.path) for photo in present if photo.content not in examiner.vectors])
        after = resolved(photos, recogniser, examiner.vectors, renames)
        entry = self.folder.ledger().entry_for(PHOTOS)
        if entry and entry.options == choice.to_options() and library_table(after).equals(library_table(before)):
            return [], after, recogniser.description
        if any(photo.status == "used" for photo in after):
            self.spark.start(self.progress)
        self.check_database()
        entry = new_entry(PHOTOS, PHOTOS, choice.to_options(), [])
        place_library(entry.batch, after, choice.trained_model, self.folder, self.spark, self.progress)
        return [entry], after, recogniser.description


def _whose_and_where(
    path: Path, facts: Facts | str, options: ImportOptions, history: History
) -> tuple[str, str | None]:
    """A known photo keeps its person and zone unless they are given anew: importing ~/Pictures must not
    undo what was said about a folder in it."""
    person = (options.person_prefix or "") + tidy_label(options.person or DEFAULT_PERSON)
    old = None if isinstance(facts, str) else history.earlier(str(path), bytes.fromhex(facts.fingerprint), facts.pixels)
    if old is None:
        return person, options.timezone
    return person if options.person or options.person_prefix else old.person, options.timezone or old.chosen_zone
