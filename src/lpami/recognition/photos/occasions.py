"""Photos close in time and place are one occasion, which has a dominant label.

The functions take a table of dated photos whose columns are named as the fields of `Photo` are.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints
from lpami.model.event_tables import codes
from lpami.model.events import MICROSECONDS
from lpami.model.geography import in_space

LONGEST_PAUSE_SECONDS = 30 * 60
FURTHEST_METRES = 300  # from the occasion's first position
LONGEST_OCCASION_SECONDS = 4 * 3600
CORRECTION_VOTES = 3  # a recognised photo's vote is its confidence

COLUMNS = (
    "person",
    "time_source",
    "taken",
    "content",
    "lat",
    "lon",
    "tag",
    "confidence",
    "correction",
)


class PhotoOccasions(NamedTuple):
    """Photos in their occasions."""

    rows: Ints  # of the table, by person and time
    numbers: Ints  # for each of those, its occasion's, which rise from 0


def find_occasions(photos: pa.Table) -> PhotoOccasions:
    """Group the photos. Those with an estimated time have occasions of their own, and no say in real ones."""
    is_estimated = np.asarray(pc.equal(photos["time_source"], "estimate").fill_null(False), np.int64)
    chains, instants = 2 * codes(photos["person"]) + is_estimated, photos["taken"].cast(pa.int64()).to_numpy()
    keys = pa.table({"chain": chains, "instant": instants, "content": photos["content"]})
    rows = np.asarray(pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]), np.int64)
    chains, instants = chains[rows], instants[rows]
    opens = np.ones(len(rows), bool)
    opens[1:] = (np.diff(chains) != 0) | (np.diff(instants) >= LONGEST_PAUSE_SECONDS * MICROSECONDS)
    lat, lon = (photos[name].to_numpy()[rows] for name in ("lat", "lon"))
    located = np.flatnonzero(~np.isnan(lat))
    opens[located[list(_moves(in_space(lat[located], lon[located]), np.cumsum(opens)[located]))]] = True
    opens[list(_longest_pauses(instants, np.flatnonzero(opens)))] = True
    return PhotoOccasions(rows, np.cumsum(opens) - 1)


def dominant_labels(photos: pa.Table, occasions: PhotoOccasions) -> pa.Array:
    """For each occasion, the tag with the most votes. Of tags with equal votes, it is the one seen first."""
    tags = photos["tag"].combine_chunks().take(occasions.rows).dictionary_encode(null_encoding="encode")
    is_corrected = pc.not_equal(photos["correction"], "").fill_null(False)
    votes = pc.if_else(is_corrected, CORRECTION_VOTES, photos["confidence"]).fill_null(0).to_numpy()[occasions.rows]
    candidates = occasions.numbers * len(tags.dictionary) + np.asarray(tags.indices)
    _, firsts, candidate = np.unique(candidates, return_index=True, return_inverse=True)
    ranked = firsts[np.lexsort((firsts, -np.bincount(candidate, votes), occasions.numbers[firsts]))]
    winners = ranked[np.diff(occasions.numbers[ranked], prepend=-1) != 0]
    return tags.dictionary.take(tags.indices.take(winners))


def _moves(points: np.ndarray, runs: Ints) -> Iterator[int]:
    """The points that are too far from the first of their occasion. `runs` numbers the stretches with no long pause."""
    firsts = np.searchsorted(runs, runs)
    wanders = np.isin(runs, runs[np.linalg.norm(points - points[firsts], axis=1) > FURTHEST_METRES])
    anchor, last_run = (0, 0, 0), -1
    for number, run, point in zip(
        *(each[wanders].tolist() for each in (np.arange(len(runs)), runs, points)), strict=True
    ):
        if run != last_run:
            anchor, last_run = point, run
        elif math.dist(anchor, point) > FURTHEST_METRES:
            anchor = point
            yield number


def _longest_pauses(instants: Ints, starts: Ints) -> Iterator[int]:
    """Where to cut the runs that last too long: a camera that never rests must not make a whole day one occasion."""
    stops = np.append(starts, len(instants))[1:]
    is_long = instants[stops - 1] - instants[starts] > LONGEST_OCCASION_SECONDS * MICROSECONDS
    pending = list(zip(starts[is_long].tolist(), stops[is_long].tolist(), strict=True))
    while pending:
        start, stop = pending.pop()
        if instants[stop - 1] - instants[start] > LONGEST_OCCASION_SECONDS * MICROSECONDS:
            pauses = np.diff(instants[start:stop])
            longest = np.flatnonzero(pauses == pauses.max())
            cut = start + 1 + int(longest[np.abs(2 * longest - len(pauses)).argmin()])  # the nearest to the middle
            pending += (start, cut), (cut, stop)
            yield cut
