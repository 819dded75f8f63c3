"""Marks the copies of each capture in the catalogue: in all of it, or only where a changed time could matter."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Flags, Floats, Ints
from lpami.model.event_tables import flags
from lpami.model.events import MICROSECONDS
from lpami.model.photos import Photo
from lpami.recognition.photos.captures import SAME_PICTURE_BITS, group_captures, original_of
from lpami.store.media_catalogue import printable


def with_captures(photos: Sequence[Photo], embeddings: Mapping[str, Floats]) -> list[Photo]:
    """The photos in the same order, each with its `capture` and that capture's correction.

    Copies get the status `duplicate`. The files that stand for them wait for `with_labels` to give them theirs.
    """
    by_person = defaultdict(list)
    for photo in photos:
        if photo.content:
            by_person[photo.person].append(photo)
    captures = (files for own in by_person.values() for files in group_captures(own, embeddings))
    marked = {(photo.path, photo.content): photo for files in captures for photo in _marked(files)}
    return [marked[each.path, each.content] if each.content else replace(each, reason=each.flaw) for each in photos]


def linked_rows(catalogue: pa.Table, changed: pa.Table) -> Flags:
    """The rows that `group_captures` could compare with the changed ones, or with those in turn, and so on.

    `changed` holds them both as they were and as they are. No other row's capture can differ, and grouping these rows
    alone gives what grouping all would.
    """
    is_readable, is_linked = flags(pc.not_equal(catalogue["content"], "")), np.zeros(len(catalogue), bool)
    rows = catalogue.filter(is_readable)
    seconds, fingerprints, original = _seconds(rows), _fingerprints(rows), cache(_original)
    is_found, newest = np.zeros(len(rows), bool), changed
    while len(newest):
        their_seconds = _seconds(newest)
        is_near = np.isin(seconds, their_seconds[~np.isnan(their_seconds)]).any(axis=0)
        is_near |= flags(pc.is_in(rows["content"], newest["content"].combine_chunks()))
        for fingerprint in _fingerprints(newest).T:
            is_near |= (
                np.bitwise_count(fingerprints ^ fingerprint[:, None]).sum(axis=0, dtype=np.int16) <= SAME_PICTURE_BITS
            )
        names = set(map(original, newest["path"].to_pylist()))
        for folder in {folder for folder, _ in names}:
            inside: Ints = np.flatnonzero(flags(pc.starts_with(rows["path"], os.fsencode(folder))))
            is_near[inside] |= np.array([original(path) in names for path in rows["path"].take(inside).to_pylist()])
        newest, is_found = rows.filter(is_near & ~is_found), is_found | is_near
    is_linked[is_readable] = is_found
    return is_linked


def _marked(files: list[Photo]) -> Iterator[Photo]:
    first, *copies = files
    correction = next((photo.correction for photo in files if photo.correction is not None), None)
    yield replace(first, status="unsure", correction=correction, capture=first.content)
    for copy in copies:
        reason = f"of {printable(os.fsencode(first.path))}"
        yield replace(copy, status="duplicate", reason=reason, correction=correction, capture=first.content)


def _original(path: bytes) -> tuple[str, str]:
    return original_of(os.fsdecode(path))


def _seconds(rows: pa.Table) -> np.ndarray:
    """[3, rows]: the instant, the wall clock and the camera's clock, in whole seconds since 1970, or NaN."""
    taken, camera = (rows[name].cast(pa.int64()).to_numpy() // MICROSECONDS for name in ("taken", "camera_time"))
    return np.array([taken, taken + rows["offset"].to_numpy(), camera], np.float64)


def _fingerprints(rows: pa.Table) -> np.ndarray:
    """[4, rows]: the 256 bits of each."""
    return np.frombuffer(b"".join(rows["fingerprint"].to_pylist()), np.uint64).reshape(-1, 4).T.copy()
