"""Works out what becomes of each photo in the library."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from lpami.model.arrays import Floats
from lpami.model.events import PhotoStatus
from lpami.model.photos import NOT_A_SCENE, Guess, Photo
from lpami.recognition.photos.captures import group_captures
from lpami.recognition.photos.occasions import dominant_label, occasions
from lpami.recognition.scenes.recogniser import Lessons, Recogniser
from lpami.recognition.scenes.zero_shot import ZeroShot
from lpami.recognition.siglip.encoder import SiglipEncoder


def resolved(
    library: Sequence[Photo], recogniser: Recogniser, vectors: Mapping[str, Floats], renames: Mapping[str, str]
) -> list[Photo]:
    """Every photo with its status and labels. The result does not depend on the library's order."""
    embeddings = vectors if isinstance(recogniser.encoder, SiglipEncoder) else {}
    readable = sorted((photo for photo in library if photo.content), key=lambda photo: photo.person)
    captures = [
        files
        for _, own in groupby(readable, key=lambda photo: photo.person)
        for files in group_captures(list(own), embeddings)
    ]
    firsts = [_standing_for(files) for files in captures]
    guesses = _guesses(firsts, recogniser, vectors, renames)
    terms = recogniser.terms if isinstance(recogniser, ZeroShot) else ()
    groups = {renames.get(term.label, term.label): term.group for term in terms}
    firsts = list(_with_occasions([_judged(first, guesses.get(first.content)) for first in firsts], groups))
    by_capture = {(first.person, first.capture): first for first in firsts}
    copies = [_as_copy(copy, by_capture[copy.person, files[0].content]) for files in captures for copy in files[1:]]
    unreadable = [replace(photo, reason=photo.flaw) for photo in library if not photo.content]
    return sorted([*firsts, *copies, *unreadable], key=lambda photo: (photo.path, photo.missing, photo.content))


def _standing_for(files: list[Photo]) -> Photo:
    correction = next((photo.correction for photo in files if photo.correction is not None), None)
    return files[0] if correction == files[0].correction else replace(files[0], correction=correction)


def _guesses(
    firsts: list[Photo], recogniser: Recogniser, vectors: Mapping[str, Floats], renames: Mapping[str, str]
) -> dict[str, Guess]:
    contents = sorted({photo.content for photo in firsts} & vectors.keys())
    if not contents:
        return {}
    corrections = {photo.content: photo.correction for photo in firsts if photo.correction}
    lessons = Lessons({row: corrections[each] for row, each in enumerate(contents) if each in corrections}, renames)
    return dict(zip(contents, recogniser.judge(np.stack([vectors[each] for each in contents]), lessons), strict=True))


def _judged(photo: Photo, guess: Guess | None) -> Photo:
    """With no guess, as when both the file and the cache are gone, the last one stands."""
    if photo.correction:
        guess = Guess(photo.correction, 1.0, "recognised")
    guess = guess or Guess(photo.tag or "", photo.confidence or 0.0, photo.verdict or "unsure")
    status, reason = _status(photo, guess)
    return replace(
        photo,
        status=status,
        reason=reason,
        verdict=guess.verdict,
        tag=guess.label or None,
        confidence=guess.confidence,
        label=None,
        group=None,
        capture=photo.content,
    )


def _status(photo: Photo, guess: Guess) -> tuple[PhotoStatus, str | None]:
    if photo.correction == NOT_A_SCENE:
        return "set_aside", "by a correction"
    if not photo.correction and photo.flaw:
        return "set_aside", photo.flaw
    if guess.verdict == "set_aside":
        return "set_aside", guess.label
    if photo.taken is None:
        return "undated", "it has a date, but no time of day" if photo.day else "it has no date"
    if guess.verdict == "unsure":
        return "unsure", f"perhaps {guess.label}" if guess.label else "not recognised"
    return "used", None


def occasions_of(library: Sequence[Photo]) -> Iterator[list[Photo]]:
    """The photos that give events, in their occasions."""
    used: dict[tuple[str, bool], list[Photo]] = defaultdict(list)
    for photo in library:
        if photo.status == "used":
            used[photo.person, photo.is_estimated].append(photo)  # an estimate has no say in a real occasion
    for photos in used.values():
        yield from occasions(photos)


def _with_occasions(firsts: list[Photo], groups: Mapping[str, str | None]) -> Iterator[Photo]:
    """Each takes its occasion's label, unless it has a correction."""
    yield from (photo for photo in firsts if photo.status != "used")
    for occasion in occasions_of(firsts):
        dominant = dominant_label(occasion)
        for photo in occasion:
            label = photo.correction or dominant
            yield replace(photo, label=label, group=groups.get(label))


def _as_copy(copy: Photo, first: Photo) -> Photo:
    shared = {
        name: getattr(first, name)
        for name in ("correction", "verdict", "tag", "confidence", "label", "group", "capture")
    }
    return replace(copy, status="duplicate", reason=f"of {printable(first.path)}", **shared)


def printable(path: str) -> str:
    """A file's name need not be valid text."""
    return path.encode(errors="surrogateescape").decode(errors="replace")
