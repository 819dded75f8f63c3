"""Where sensors disagree about an activity, the more reliable ones win."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from lpami.model.time.spans import IN_VEHICLE, Span, aligned

# How often each is right when it is sure.
RELIABILITY = {"accelerometer": 0.97, "location": 0.9, "google": 0.8}
_ALSO_IN_A_VEHICLE = ("sitting", "standing", "still")
_SAYS_NOTHING = "still"


def overlapping(starts: np.ndarray, ends: np.ndarray) -> list[np.ndarray]:
    """The groups of two or more spans that overlap. `starts` is in order."""
    groups = np.split(np.arange(len(starts)), np.flatnonzero(starts[1:] >= np.maximum.accumulate(ends)[:-1]) + 1)
    return [group for group in groups if len(group) > 1]


def fused(spans: Sequence[Span]) -> list[Span]:
    """From spans in order to ones that do not overlap. Each sensor adds the log-odds of its being right."""
    result: list[Span] = []
    for start, end, voters in _pieces(spans):
        weights: dict[str, float] = defaultdict(float)
        is_ride = any(voter.label == IN_VEHICLE for voter in voters)
        for voter in voters:
            right = RELIABILITY.get(voter.other["sensor"], 0.8) * (voter.confidence or 1)
            label = IN_VEHICLE if is_ride and voter.label in _ALSO_IN_A_VEHICLE else voter.label
            weights[label] += 1e-3 if label == _SAYS_NOTHING else max(log(right / (1 - right)), 0.01)
        label = max(sorted(weights), key=weights.__getitem__)
        if result and result[-1].label == label and result[-1].end == start:
            result[-1] = result[-1]._replace(end=end)
        else:
            result.append(next(voter for voter in voters if voter.label == label)._replace(start=start, end=end))
    return result


def _pieces(spans: Sequence[Span]) -> Iterator[tuple[int, int, list[Span]]]:
    tracks: list[list[Span]] = []
    for span in spans:
        if (free := next((track for track in tracks if track[-1].end <= span.start), None)) is None:
            tracks.append(free := [])
        free.append(span)
    cuts, active = aligned([(np.array([s.start for s in track]), np.array([s.end for s in track])) for track in tracks])
    for start, end, on in zip(cuts.tolist(), cuts[1:].tolist(), active.T.tolist(), strict=False):
        if voters := [track[each] for track, each in zip(tracks, on, strict=True) if each >= 0]:
            yield start, end, voters
