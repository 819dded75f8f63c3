"""Adds photo files to the library, and works out the library again after any change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lpami.ingest.finding import Found
from lpami.ingest.media.accounting import photo_report
from lpami.ingest.media.catalogue import resolved
from lpami.ingest.media.choice import Choice, remembered_choice, remembering
from lpami.ingest.media.examining import Examiner, Facts
from lpami.ingest.media.merging import History, merged
from lpami.ingest.media.reading import as_photo, read_photos
from lpami.ingest.options import ImportOptions
from lpami.ingest.spark.runner import Spark
from lpami.model.arrays import Floats
from lpami.model.errors import DamageError, InputError
from lpami.model.events import DEFAULT_PERSON
from lpami.model.labels import tidy_label
from lpami.model.photos import Photo
from lpami.model.reports.imports import PhotoReport
from lpami.recognition.photos.dating import Dater
from lpami.recognition.scenes.recogniser import Recogniser
from lpami.runtime.progress import Progress
from lpami.store.checksums import is_whole
from lpami.store.folder import DataFolder
from lpami.store.ledger import Gap, Ledger, MediaLibrary, now
from lpami.store.media_catalogue import as_catalogue
from lpami.store.media_layers import place_catalogue
from lpami.store.photo_cache import photo_cache
from lpami.store.photo_library import deleted_contents, read_library


@dataclass(frozen=True)
class Scan:
    found: Found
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

    def scan(self, found: Found, options: ImportOptions, labels: Path | None, model: Path | None) -> Scan:
        """The long part of an import. It fills only the cache, so it needs no lock."""
        if options.kind not in (None, "scene"):
            raise InputError(f"Photos give events of kind scene, not {options.kind}. Leave out --kind.")
        choice = remembered_choice(self.folder).changed_by(labels, model)
        gaps = self.folder.ledger().gaps
        as_seen = self._seer(options, History(read_library(self.folder) if gaps else []))
        barred = (lambda path, facts: _is_forgotten(as_seen(path, facts), gaps)) if gaps else None
        return Scan(
            found, read_photos(found.photos, choice, self.folder, self.progress, barred).files, options, labels, model
        )

    def drop_if_unreadable(self, roots: Sequence[Path]) -> None:
        """A library whose list of photos is damaged is made anew, by an import that names all its folders."""
        try:
            read_library(self.folder)
        except DamageError:
            with self.folder.writing(self.progress):
                ledger = self.folder.ledger()
                known = ledger.media.roots if ledger.media else {}
                if not all(any(is_under(root, str(named)) for named in roots) for root in known):
                    raise
                self.folder.commit(ledger.changed(media=None))

    def add(self, scan: Scan, ledger: Ledger) -> tuple[Ledger, PhotoReport]:
        """Call it while `folder.writing`, and commit the ledger that it returns."""
        history = History(read_library(self.folder))
        seen = list(map(self._seer(scan.options, history), scan.files, scan.files.values()))
        allowed = [photo for photo in seen if not _is_forgotten(photo, ledger.gaps)]
        before, choice = history.library, remembered_choice(self.folder).changed_by(scan.labels, scan.model)
        # A known photo's time may have been corrected into a forgotten period.
        barred = {(photo.path, photo.content, photo.person) for photo in set(seen).difference(allowed)}
        kept = [photo for photo in before if (photo.path, photo.content, photo.person) not in barred]
        if barred:  # the period may also have been forgotten while they were scanned
            self._uncache({photo.content for photo in seen} - {photo.content for photo in (*allowed, *kept)})
        media, after, description, must_scrub = ledger.media, list(before), "", len(kept) < len(before)
        if allowed or must_scrub:
            photos = merged(History(kept), allowed)
            media, after, description = self.update(photos, choice, ledger.renames, fold=must_scrub)
            with photo_cache(self.folder) as cache:
                cache.remove_thumbnails(deleted_contents(before, after))
        media = media and replace(media, roots=_roots(media.roots, scan.found.photo_roots, after))
        zone, forgotten = self.folder.settings().home_zone, len(seen) - len(allowed)
        if media != ledger.media:
            self.check_database()
            ledger = ledger.changed(media=media, unscrubbed=ledger.unscrubbed or must_scrub)
        return ledger, photo_report(scan.found.photos, before, after, description, zone, forgotten)

    def update(
        self, photos: Sequence[Photo], choice: Choice, renames: Mapping[str, str], *, fold: bool = False
    ) -> tuple[MediaLibrary, list[Photo], str]:
        """Resolve `photos`, and place a layer if that changes anything."""
        recogniser = choice.open(self.progress)
        after = resolved(photos, recogniser, self._vectors(photos, recogniser), renames)
        media = remembering(choice, self.folder.ledger().media or MediaLibrary(), self.folder)
        fold = fold or not all(is_whole(self.folder.batches / layer) for layer in media.layers)
        layers = place_catalogue(self.folder, as_catalogue(after), over=() if fold else media.layers)
        return replace(media, layers=layers), after, recogniser.description

    def untaught_labels(self, photos: Sequence[Photo]) -> dict[str, str]:
        """By content, the label that each would have with no corrections and no renames."""
        recogniser = remembered_choice(self.folder).open(self.progress)
        untaught = [replace(photo, correction=None) for photo in photos]
        judged = resolved(untaught, recogniser, self._vectors(photos, recogniser), {})
        return {photo.content: photo.tag for photo in judged if photo.tag}

    def _vectors(self, photos: Sequence[Photo], recogniser: Recogniser) -> dict[str, Floats]:
        """By content. Any that the cache lacks is made again, if its file exists."""
        with photo_cache(self.folder) as cache:
            examiner = Examiner(cache, recogniser.encoder, self.progress)
            present = (photo for photo in photos if photo.content and not photo.missing)
            examiner.examine([Path(photo.path) for photo in present if photo.content not in examiner.vectors])
        return examiner.vectors

    def _uncache(self, contents: set[str]) -> None:
        with photo_cache(self.folder) as cache:
            if held := contents.intersection(cache.facts()):
                cache.remove(held)

    def _seer(self, options: ImportOptions, history: History) -> Callable[[Path, Facts | str], Photo]:
        dater = Dater(self.folder.settings().home_zone)
        return lambda path, facts: as_photo(path, facts, *_whose_and_where(path, facts, options, history), dater)


def is_under(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip("/") + "/")


def _is_forgotten(photo: Photo, gaps: Sequence[Gap]) -> bool:
    return any(
        gap.is_about(photo.person) and (photo.content in gap.photos or (photo.day and gap.period.holds(photo.day)))
        for gap in gaps
    )


def _roots(known: dict[str, str], named: Sequence[Path], photos: Sequence[Photo]) -> dict[str, str]:
    """The paths that were imported and still have photos. One that lies in another is not listed apart."""
    roots = dict.fromkeys(map(str, named), now()) | known
    with_photos = {str(place) for photo in photos for place in (photo.path, *Path(photo.path).parents)}
    outermost = (root for root in roots if not any(str(parent) in roots for parent in Path(root).parents))
    return {root: roots[root] for root in outermost if root in with_photos}


def _whose_and_where(
    path: Path, facts: Facts | str, options: ImportOptions, history: History
) -> tuple[str, str | None]:
    """A known photo keeps its person and zone unless they are given anew: importing ~/Pictures must not
    undo what was said about a folder in it. A new one is its folder's owner's."""
    person = (options.person_prefix or "") + tidy_label(options.person or DEFAULT_PERSON)
    old = None if isinstance(facts, str) else history.earlier(str(path), bytes.fromhex(facts.fingerprint), facts.pixels)
    if not (options.person or options.person_prefix):
        person = old.person if old else history.owner_of(path.parent) or person
    return person, options.timezone or (old.chosen_zone if old else None)
