"""Counting sort, which suits the small numbers that graphs are made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Ids, ids
from lpami.runtime.compiled import kernel


def group_by(keys: NDArray[Any], bound: int) -> tuple[Ids, Ids]:
    """A stable argsort of keys below `bound`, and where each key's group starts in it."""
    order, start = np.empty(len(keys), np.int32), np.zeros(bound + 2, np.int32)
    _group(ids(keys), start, order)
    return order, start[:-1]


@kernel
def _group(keys: Ids, start: Ids, order: Ids) -> None:
    for key in keys:
        start[np.uint32(key + 2)] += 1
    for key in range(2, len(start)):
        start[key] += start[key - 1]
    for index in range(len(keys)):
        cursor = np.uint32(keys[index] + 1)
        order[np.uint32(start[cursor])] = index
        start[cursor] += 1
