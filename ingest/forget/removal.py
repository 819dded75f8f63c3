"""Works out the store without an import, a person or a period."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from lpami.ingest.accounting import photo_ids, unseen_events
from lpami.ingest.forget.statements import lessons_left, names_left
from lpami.ingest.forget.stored_prose import without_prose
from lpami.ingest.forget.used_renames import used_by_logs, used_by_photos, with_derived
from lpami.ingest.media.choice import remembered_choice
from lpami.ingest.media.corrections import capture_of
from lpami.ingest.media.library import Library, is_under
from lpami.model.arrays import joined
from lpami.model.errors import DamageError
from lpami.model.photos import Photo
from lpami.model.reports.imports import ForgetReport, StoredProse
from lpami.model.time.periods import Period
from lpami.recognition.scenes.zero_shot import forget_own_labels
from lpami.store import batches
from lpami.store.erasing import Eraser
from lpami.store.folder import DataFolder
from lpami.store.ledger import BY_HAND, Entry, Gap, Holding, Ledger, MediaLibrary, digest, new_name
from lpami.store.media_layers import media_summary, place_catalogue, read_catalogue
from lpami.store.photo_library import read_library


@dataclass(frozen=True)
class Loss:
    """What is to go. Finding it changes nothing."""

    report: ForgetReport = field(default_factory=lambda: ForgetReport(0, 0, 0, 0))
    dropped: Sequence[Entry] = ()  # logs that go whole
    cut: Sequence[Entry] = ()  # logs that lose some rows, to the eraser
    eraser: Eraser = field(default_factory=Eraser)
    photos: Sequence[Photo] = ()
    root: str | None = None
    damaged: Sequence[Holding] = ()  # which go whole too, without being read
    prose: Sequence[StoredProse] = ()


def loss_of_imports(folder: DataFolder, logs: list[Entry], root: str | None) -> Loss:
    """Of some logs, and of the photos under `root`. An event lives on while another import holds it."""
    gone = [folder.batches / entry.batch for entry in logs]
    others = [folder.batches / entry.batch for entry in folder.ledger().entries if entry not in logs]
    library = read_library(folder) if root else []
    photos = [photo for photo in library if is_under(photo.path, root or "")]
    elsewhere = set(map(capture_of, set(library).difference(photos)))
    report = ForgetReport(
        events=sum(unseen_events(others, gone, also_seen=photo_ids(folder)))
        + sum(photo.status == "used" and capture_of(photo) not in elsewhere for photo in photos),
        rejected=sum(batches.read_summary(batch).rejected for batch in gone),
        photos=len(photos),
        logs=len(logs),
        fixes=sum(batches.read_summary(batch).fix_count for batch in gone),
    )
    return Loss(report, logs, [], Eraser(), photos, root)


def loss_of_damaged(folder: DataFolder, damaged: list[Holding]) -> Loss:
    """Their events are counted from their summaries, where those can still be read."""
    events = rejected = 0
    for holding in damaged:
        with suppress(DamageError):
            if isinstance(holding, MediaLibrary):
                events += sum(media_summary(folder, folder.ledger()).people.values())
            else:
                summary = batches.read_summary(folder.batches / holding.batch)
                events, rejected = events + summary.events, rejected + summary.rejected
    logs = sum(isinstance(holding, Entry) for holding in damaged)
    return Loss(ForgetReport(events, rejected, 0, logs), damaged=damaged)


def loss_of_life(folder: DataFolder, person: str | None, period: Period | None) -> Loss:
    """Of all of a person, or of a period of everyone or of one person."""
    photos = _with_copies(
        read_library(folder),
        lambda photo: (
            person in (None, photo.person) and (period is None or bool(photo.day and period.holds(photo.day)))
        ),
    )
    eraser = Eraser(person=person)
    logs = {folder.batches / entry.batch: entry for entry in folder.ledger().entries}
    if period:
        copies = sorted({photo.content for photo in photos if not (photo.day and period.holds(photo.day))})
        eraser = Eraser([Gap(str(period), None if person is None else digest(person), copies)])
        eraser = replace(eraser, ids=joined(eraser.find(log).ids for log in logs))
    found = [(entry, eraser.find(batch)) for batch, entry in logs.items()]
    # An emptied log stays if only its options say whose it is. Else its rows could come back as somebody else's.
    named = {"person", "person_prefix"} if period and person else set()
    dropped = [entry for entry, finding in found if not finding.left and named.isdisjoint(entry.options)]
    events = len(np.unique(joined(finding.ids for _, finding in found)))
    rejected = sum(finding.rejected + finding.blanked for _, finding in found)
    report = ForgetReport(events + sum(photo.status == "used" for photo in photos), rejected, len(photos), len(dropped))
    report = replace(report, fixes=sum(finding.fixes for _, finding in found))
    return Loss(
        report, dropped, [entry for entry, finding in found if finding.changes and entry not in dropped], eraser, photos
    )


def ledger_after(loss: Loss, folder: DataFolder, library: Library) -> Ledger:
    """Place the batches that it needs. Call it while `folder.writing`."""
    before = folder.ledger()
    before = before.without(loss.damaged)
    after = before.changed(gaps=(*before.gaps, *(gap for gap in loss.eraser.gaps if gap not in before.gaps)))
    entries = {entry.content: entry for entry in before.entries if entry not in loss.dropped}
    for entry in loss.cut:
        name = new_name()
        batches.place(loss.eraser.copy(folder.batches / entry.batch, folder.scratch / name), name, folder)
        current = loss.eraser.gaps and before.is_current(entry)
        entries[entry.content] = entry.cut(name, after.gaps_digest if current else BY_HAND)
    for found in loss.prose:
        [entry], name = (each for each in before.entries if each.id == found.id), new_name()
        draft = without_prose(found, folder.batches / entry.batch, folder.scratch / name)
        entries[entry.content] = entry.cut(name, BY_HAND)
        if batches.read_summary(batches.place(draft, name, folder)).is_empty:
            del entries[entry.content]
    gone = set(loss.photos)
    photos = [photo for photo in read_library(folder) if photo not in gone] if before.media else []
    renames = used_by_logs(before.renames, entries.values(), folder) | used_by_photos(before.renames, photos, library)
    media = before.media
    if loss.photos or loss.root:
        media = _library_of(photos, renames, folder, library)
    elif media and len(media.layers) > 1:  # an older layer may have a label that went with a log
        media = replace(media, layers=place_catalogue(folder, read_catalogue(folder, before)))
    if loss.photos or loss.root or any(isinstance(each, MediaLibrary) for each in loss.damaged):
        forget_own_labels()
    after = replace(after, entries=tuple(entries.values()), media=media, renames=renames, unscrubbed=True)
    places = tuple(names_left(after, folder))
    after = replace(after, places=places, lessons=tuple(lessons_left(after, before, folder)))
    return replace(after, renames=with_derived(before.renames, after, folder))


def lifted(ledger: Ledger, person: str | None, period: Period) -> tuple[Gap, ...]:
    """The gaps, less these days: of every gap, or of those that are one person's."""
    return tuple(
        replace(gap, days=str(left))
        for gap in ledger.gaps
        for left in (gap.period.without(period) if person is None or gap.person == digest(person) else [gap.period])
    )


def _with_copies(library: list[Photo], goes: Callable[[Photo], bool]) -> list[Photo]:
    captures = {capture_of(photo) for photo in library if photo.content and goes(photo)}
    return [photo for photo in library if goes(photo) or capture_of(photo) in captures]


def _library_of(
    photos: list[Photo], renames: dict[str, str], folder: DataFolder, library: Library
) -> MediaLibrary | None:
    """With the last photo go the library's vocabulary and its trained model."""
    if not photos:
        return None
    media, _, _ = library.update(photos, remembered_choice(folder), renames, fold=True)
    roots = {root: when for root, when in media.roots.items() if any(is_under(photo.path, root) for photo in photos)}
    return replace(media, roots=roots)
