"""Lines up one person's activities, places and emotions in time, and makes events of what they mean together."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from lpami.core.events import Kind
from lpami.core.spans import MINUTE, Span, aligned, runs
from lpami.ingest.derived.tables import track_of

Combination = tuple[str | None, ...]  # an activity, a place and an emotion
Classifier = Callable[[Sequence[Combination]], Sequence[str | None]]

# An event with no end is taken to hold until the next of its kind, for at most this long.
HOLDS_FOR: dict[Kind, int] = {"activity": 5 * MINUTE, "place": 60 * MINUTE, "emotion": 60 * MINUTE}
_INFERRED = {"origin": "inferred"}


def find_contexts(events: pa.Table, classify: Classifier) -> list[Span]:
    """`classify` is called once, with each distinct combination."""
    tracks = [track_of(events, kind, by_role=True).held(longest) for kind, longest in HOLDS_FOR.items()]
    cuts, active = aligned([(track.start, track.end) for track in tracks])
    if not active.size:
        return []
    codes, offset = np.zeros_like(active), np.zeros(active.shape[1], np.int64)
    for code, track, on in reversed([*zip(codes, tracks, active, strict=True)]):
        code[:] = np.append(track.label, len(track.labels))[on]
        offset = np.where(on >= 0, np.append(track.offset, 0)[on], offset)
    names = [[*track.labels, None] for track in tracks]
    keys = (codes[0] * len(names[1]) + codes[1]) * len(names[2]) + codes[2]
    _, example, which = np.unique(keys, return_index=True, return_inverse=True)
    combinations = [tuple(map(list.__getitem__, names, row)) for row in codes[:, example].T.tolist()]
    label = np.array(classify(combinations), object)[which]
    return [
        Span("context", label[first], int(cuts[first]), int(cuts[beyond]), offset=int(offset[first]), other=_INFERRED)
        for first, beyond in zip(*runs(label), strict=True)
        if label[first]
    ]
