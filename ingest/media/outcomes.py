"""Compares the library before and after a correction, to tell the user what it did."""

from collections.abc import Collection, Mapping, Sequence

from lpami.ingest.media.catalogue import occasions_of
from lpami.ingest.media.corrections import Capture, capture_of
from lpami.model.photos import Photo
from lpami.model.reports.relabelling import OccasionOutcome, RelabelReport


def relabel_report(
    before: Sequence[Photo], after: Sequence[Photo], named: Collection[Capture], renames: Mapping[str, str]
) -> RelabelReport:
    was = {(photo.path, photo.content): photo for photo in before}
    pairs = [(was[photo.path, photo.content], photo) for photo in after if photo.status != "duplicate"]
    changed = [new for old, new in pairs if old.label != new.label]
    # A photo that is set aside leaves its occasion, so the photos that were with it before count too.
    concerned = {*named, *(capture_of(photo) for each in _holding(named, before) for photo in each)}
    relabelled, outcomes, outvoted = set(map(capture_of, changed)), [], 0
    for occasion in _holding(concerned, after):
        own = [photo for photo in occasion if capture_of(photo) in named]
        if others := [photo for photo in occasion if capture_of(photo) not in named and not photo.correction]:
            first, label = occasion[0], str(others[0].label)
            start = first.taken.isoformat() if first.taken else ""
            followed = sum(capture_of(photo) in relabelled for photo in others)
            outcomes.append(OccasionOutcome(first.person, start, label, len(others), followed))
            outvoted += sum(photo.tag != label for photo in own)
    unnamed = [(old, new) for old, new in pairs if capture_of(new) not in named]
    return RelabelReport(
        named=len(named),
        others_changed=sum(old.tag != new.tag for old, new in unnamed),
        others_left=sum(old.label is not None and new.label is None for old, new in unnamed),
        others_entered=sum(old.label is None and new.label is not None for old, new in unnamed),
        photo_events_changed=len(changed),
        outvoted=outvoted,
        renames=dict(renames),
        occasions=sorted(outcomes, key=lambda outcome: (not outcome.changed, outcome.start)),
    )


def _holding(captures: Collection[Capture], library: Sequence[Photo]) -> list[list[Photo]]:
    """The occasions that hold any of these captures."""
    return [each for each in occasions_of(library) if any(capture_of(photo) in captures for photo in each)]
