"""`log.corrections`: right labels for photos, and new names for labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike

from lpami.api.choices import names, require
from lpami.api.database import Database
from lpami.ingest.media import corrections
from lpami.ingest.media.choice import remembered_choice
from lpami.ingest.media.library import Library
from lpami.ingest.media.outcomes import relabel_report
from lpami.ingest.spark.runner import Spark
from lpami.model.errors import InputError
from lpami.model.labels import tidy_label
from lpami.model.photos import NOT_A_SCENE, Photo
from lpami.model.reports.relabelling import RelabelReport
from lpami.recognition.photos.dating import Dater
from lpami.runtime.files import user_path
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder
from lpami.store.photo_library import read_library


class Corrections:
    """Each change is stored, survives later imports, and brings the graph up to date."""

    def __init__(self, folder: DataFolder, db: Database, spark: Spark, progress: Progress) -> None:
        self._folder = folder
        self._db = db
        self._progress = progress
        self._library = Library(folder, spark, progress, db.check_ready)

    @property
    def renames(self) -> dict[str, str]:
        """From each renamed label, as it was imported, to its name now."""
        return dict(self._folder.ledger().renames)

    def relabel(self, *photos: str | PathLike[str], label: str) -> RelabelReport:
        """Give these photos, or all in these folders, their right label. Similar photos, and the others of
        their occasions, may follow; the report says which did."""
        tidy = tidy_label(label)
        return self._correct(photos, lambda _: tidy)

    def confirm(self, *photos: str | PathLike[str]) -> RelabelReport:
        """Say that the label which each of these photos shows is right, even if the recogniser was unsure."""
        return self._correct(photos, lambda photo: photo.correction if photo.verdict == "set_aside" else photo.shown)

    def set_aside(self, *photos: str | PathLike[str]) -> RelabelReport:
        """Keep these photos out of the graph."""
        return self._correct(photos, lambda _: NOT_A_SCENE)

    def undo(self, *photos: str | PathLike[str]) -> RelabelReport:
        """Leave these photos to the recogniser again."""
        return self._correct(photos, lambda _: None)

    def rename(self, old: str | Iterable[str], new: str) -> RelabelReport:
        """Rename labels of any kind. Several, or one whose new name is in use, are merged."""
        old, new = set(map(tidy_label, names(old) or ())), tidy_label(new)
        if not old:
            raise InputError("Name at least one label to rename.")
        in_graph = {
            label for row in self._db.read(lambda client: client.read("lookup/catalogue")) for label in row["labels"]
        }
        with self._folder.writing(self._progress):
            before = read_library(self._folder)
            require(old, in_graph | {photo.tag for photo in before if photo.tag}, "label")
            renames = corrections.with_rename(self.renames, old, new)
            return self._store(before, corrections.renamed(before, old, new), renames, set())

    def undo_rename(self, label: str | Iterable[str]) -> RelabelReport:
        """Give back their own names to the labels that were renamed from or to this one."""
        labels = set(names(label) or ())
        with self._folder.writing(self._progress):
            require(labels, {*self.renames, *self.renames.values()}, "renamed label")
            renames = {old: new for old, new in self.renames.items() if labels.isdisjoint((old, new))}
            before = read_library(self._folder)
            return self._store(before, before, renames, set())

    def set_times(self, times: Mapping[str, datetime | None]) -> list[Photo]:
        """Give imported photos estimated local times, or take those back. Returns the photos whose time changed."""
        with self._folder.writing(self._progress):
            before, dater = read_library(self._folder), Dater(self._folder.settings().home_zone)
            timed = corrections.with_estimates(before, times, dater, self._folder.ledger().gaps)
            changed = {new.path for old, new in zip(before, timed, strict=True) if old.taken != new.taken}
            self._store(before, timed, self.renames, set())
        return [photo for photo in read_library(self._folder) if photo.path in changed]

    def _correct(
        self, photos: Sequence[str | PathLike[str]], correction: Callable[[Photo], str | None]
    ) -> RelabelReport:
        if not photos:
            raise InputError("Name at least one photo.")
        with self._folder.writing(self._progress):
            before = read_library(self._folder)
            captures = corrections.find_captures(before, [user_path(photo) for photo in photos])
            return self._store(before, corrections.corrected(before, captures, correction), self.renames, captures)

    def _store(
        self, before: list[Photo], photos: list[Photo], renames: Mapping[str, str], named: set[corrections.Capture]
    ) -> RelabelReport:
        ledger, after = self._folder.ledger(), photos
        if photos:
            media, after, _ = self._library.update(photos, remembered_choice(self._folder), renames)
            ledger = ledger if media == ledger.media else ledger.changed(media=media)
        self._db.commit(ledger if renames == ledger.renames else ledger.changed(renames=dict(renames)))
        return relabel_report(before, after, named, renames)
