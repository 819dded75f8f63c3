"""Photos close in time and place are one occasion, which has a dominant label."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lpami.model.geography import metres_between
from lpami.model.photos import Photo

LONGEST_PAUSE = 30 * 60  # seconds
FURTHEST = 300  # metres from the occasion's first position
LONGEST_OCCASION = 4 * 3600
CORRECTION_VOTES = 3  # a recognised photo's vote is its confidence


def occasions(photos: Sequence[Photo]) -> Iterator[list[Photo]]:
    """One person's dated photos, in groups."""
    run: list[Photo] = []
    anchor: Photo | None = None
    for photo in sorted(photos, key=lambda photo: (_instant(photo), photo.content)):
        moved = anchor is not None and photo.lat is not None and _metres(anchor, photo) > FURTHEST
        if run and (moved or _instant(photo) - _instant(run[-1]) >= LONGEST_PAUSE):
            yield from _not_too_long(run)
            run, anchor = [], None
        run.append(photo)
        if anchor is None and photo.lat is not None:
            anchor = photo
    if run:
        yield from _not_too_long(run)


def dominant_label(occasion: Sequence[Photo]) -> str:
    """Of labels with equal votes, the one seen first."""
    votes: dict[str, float] = defaultdict(float)
    for photo in occasion:
        votes[photo.tag or ""] += CORRECTION_VOTES if photo.correction else photo.confidence or 0
    return max(votes, key=votes.__getitem__)


def _not_too_long(run: list[Photo]) -> Iterator[list[Photo]]:
    """A camera that never rests must not make a whole day one occasion: cut at the longest pauses."""
    pending = [run]
    while pending:
        part = pending.pop()
        instants = [*map(_instant, part)]
        if instants[-1] - instants[0] <= LONGEST_OCCASION:
            yield part
            continue
        pauses = [later - earlier for earlier, later in pairwise(instants)]
        cut = 1 + max(range(len(pauses)), key=lambda index: (pauses[index], -abs(2 * index - len(pauses))))
        pending += part[cut:], part[:cut]


def _instant(photo: Photo) -> float:
    return photo.taken.timestamp() if photo.taken else math.nan


def _metres(one: Photo, other: Photo) -> float:
    return float(metres_between(one.lat or 0, one.lon or 0, other.lat or 0, other.lon or 0))
