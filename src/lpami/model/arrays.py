"""The types of arrays, and the integer ones that graphs are made of."""

import hashlib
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
    """The values as a contiguous array of 32-bit integers, which is what kernels take.

    >>> ids([1, 2])
    array([1, 2], dtype=int32)
    """
    return np.ascontiguousarray(values, np.int32)


def joined(parts: Iterable[Ints]) -> Ints:
    """Some arrays of integers, one after another. There may be none.

    >>> joined([np.arange(2), np.arange(3)]).tolist()
    [0, 1, 0, 1, 2]
    """
    return np.concatenate([np.zeros(0, np.int64), *parts])


def offsets(lengths: NDArray[Any] | Sequence[int]) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends.

    >>> offsets([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined.

    >>> spans(np.array([10, 20]), np.array([2, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def run_numbers(starts: NDArray[Any]) -> Ids:
    """For each item of some consecutive runs, the number of its run.

    >>> run_numbers(offsets([2, 0, 3])).tolist()
    [0, 0, 2, 2, 2]
    """
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def scrambled(values: Ints) -> Ints:
    """SplitMix64's finaliser: each bit of the result depends on every bit of the value.

    >>> (scrambled(np.array([1, 2])) & 0xFFFF).tolist()
    [1509, 5258]
    """
    bits = values.view(np.uint64)
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return (bits ^ (bits >> 31)).view(np.int64)


def text_hash(text: str) -> int:
    """64 bits that are the same in every process.

    >>> text_hash("gym") == text_hash("Gym")
    False
    """
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
