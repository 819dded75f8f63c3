"""Gradient local auto-correlations (Kobayashi and Otsu, 2008), of the 0th and 1st order.

Each pixel's gradient has a magnitude m, and an orientation that votes for its two nearest bins. The 0th
order sums m by bin. The 1st order sums min(m, m') by pair of bins, over pixel pairs a fixed step apart
in each of four directions. Both are taken at several scales, and pooled over the whole picture, its
quarters, and four bands each way.
"""

import numpy as np
from PIL import Image

from lpami.model.arrays import Floats
from lpami.runtime.compiled import kernel

SIZE = (384, 256)
BINS = 8
GRID = 4
STEPS_BY_REDUCTION = {1: (2,), 2: (2, 6), 4: (2,), 8: (1,)}
DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))
LENGTH = 5 * 13 * (BINS + len(DIRECTIONS) * BINS * BINS + 2)


class GlacEncoder:
    """The paper's features: how a picture's gradients correlate with their neighbours."""

    name = "glac1"
    side = SIZE[1]

    def fetch(self) -> None:
        """It needs no download."""

    def encode(self, picture: Image.Image) -> Floats:
        grey = picture.convert("L").resize(SIZE, Image.Resampling.BILINEAR)
        cells = []
        for reduction, steps in STEPS_BY_REDUCTION.items():
            gradients = _gradients(np.asarray(grey.reduce(reduction), np.float32))
            cells += [correlations(*gradients, step) for step in steps]
        return _normalised(_pooled(np.stack(cells)))


def _gradients(grey: Floats) -> tuple[Floats, Floats]:
    """Magnitudes, and orientations in bins, by Roberts' cross."""
    falling, rising = grey[1:, 1:] - grey[:-1, :-1], grey[1:, :-1] - grey[:-1, 1:]
    across, down = falling - rising, falling + rising
    return np.sqrt(across * across + down * down), np.arctan2(down, across) * np.float32(BINS / (2 * np.pi)) + BINS


def correlations(magnitude: Floats, orientation: Floats, step: int) -> Floats:
    """[GRID, GRID, features]: each cell's 0th order, then its 1st order by direction, bin and bin."""
    cells = np.zeros((GRID, GRID, BINS + len(DIRECTIONS) * BINS * BINS), np.float32)
    _correlate(magnitude, orientation, step, cells)
    return cells


@kernel
def _correlate(magnitude: Floats, orientation: Floats, step: int, cells: Floats) -> None:
    height, width = magnitude.shape
    for y in range(height):
        for column in range(GRID):
            cell = cells[y * GRID // height, column]
            for x in range(column * width // GRID, (column + 1) * width // GRID):
                low, high, share = _votes(orientation[y, x])
                cell[low] += magnitude[y, x] * (np.float32(1) - share)
                cell[high] += magnitude[y, x] * share
                for direction in range(len(DIRECTIONS)):
                    other_y, other_x = y + DIRECTIONS[direction][0] * step, x + DIRECTIONS[direction][1] * step
                    if other_y < height and 0 <= other_x < width:
                        other_low, other_high, other_share = _votes(orientation[other_y, other_x])
                        weight = min(magnitude[y, x], magnitude[other_y, other_x])
                        to_high = weight * share
                        first = np.uint64(BINS + direction * BINS * BINS)
                        for row, part in ((low, weight - to_high), (high, to_high)):
                            cell[first + row * np.uint64(BINS) + other_low] += part - part * other_share
                            cell[first + row * np.uint64(BINS) + other_high] += part * other_share


@kernel
def _votes(orientation: np.float32) -> tuple[np.uint64, np.uint64, np.float32]:
    """The two nearest bins, and the second one's share. Unsigned indices spare numba a check."""
    whole = np.int32(orientation)
    return np.uint64(whole & (BINS - 1)), np.uint64((whole + 1) & (BINS - 1)), orientation - np.float32(whole)


def _pooled(cells: Floats) -> Floats:
    scales, half = len(cells), GRID // 2
    quarters = cells.reshape(scales, 2, half, 2, half, -1).sum(axis=(2, 4)).reshape(scales, 4, -1)
    return np.concatenate((cells.sum(axis=2), cells.sum(axis=1), quarters, quarters.sum(axis=1, keepdims=True)), axis=1)


def _normalised(regions: Floats) -> Floats:
    """Each order as shares of its total, then the two totals; all under a square root, to even out their spread."""
    zeroth, first = regions[..., :BINS], regions[..., BINS:]
    zeroth_total, first_total = (order.sum(axis=-1, keepdims=True) + np.float32(1e-3) for order in (zeroth, first))
    parts = (zeroth / zeroth_total, first / first_total, zeroth_total, first_total / zeroth_total)
    return np.asarray(np.sqrt(np.maximum(np.concatenate(parts, axis=-1), 0)).ravel())
