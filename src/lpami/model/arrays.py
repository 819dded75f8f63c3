"""The types of arrays, and the integer ones that graphs are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]  # numbers of nodes, edges, labels or graphs


def ids(values: ArrayLike) -> Ids:
    return np.ascontiguousarray(values, np.int32)


def joined(parts: Iterable[Ints]) -> Ints:
    """One after another. There may be none."""
    return np.concatenate([np.zeros(0, np.int64), *parts])


def offsets(lengths: NDArray[Any] | Sequence[int]) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def run_numbers(starts: NDArray[Any]) -> Ids:
    """For each item of some consecutive runs, the number of its run."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def scrambled(values: Ints) -> Ints:
    """SplitMix64's finaliser: each bit of the result depends on every bit of the value."""
    bits = values.view(np.uint64)
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return (bits ^ (bits >> 31)).view(np.int64)
