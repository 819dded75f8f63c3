"""Finds the past photos that are like the undated ones, and groups the undated ones by how alike they are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from lpami.model.arrays import Floats, Ints
from lpami.model.geography import metres_between

SHARPNESS = 8.0  # a match as poor as the usual one counts e^-8 of the best
SAME_PLACE = 250  # metres
SAME_SCENE = 0.55  # of the way from the usual likeness to identity


@dataclass(frozen=True, eq=False)
class Features:
    """Unit vectors, and positions as rows of latitude and longitude that may be NaN."""

    vectors: Floats
    positions: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.vectors)


@dataclass(frozen=True, eq=False)
class PastFeatures(Features):
    """In order of time."""

    day: Ints  # numbered from 0
    minute: Ints  # of the local day
    weight: Floats  # of each day


def likeness(these: Features, those: Features, usual: float) -> Floats:
    """1 for the same picture, and 0 for two that are as alike as is `usual`. A different place halves it."""
    alike = (these.vectors @ those.vectors.T - usual) / (1 - usual)
    rows, columns = (np.flatnonzero(np.isfinite(each.positions[:, 0])) for each in (these, those))
    for row in rows:
        metres = metres_between(*these.positions[row], *those.positions[columns].T)
        alike[row, columns] *= 0.5 + 0.5 / (1 + (metres / SAME_PLACE) ** 2)
    return np.asarray(alike, np.float32)


def usual_cosine(past: PastFeatures) -> float:
    """Between two photos of different scenes, even where the past is all one scene."""
    sample = past.vectors[:: -(-len(past) // 200)]
    return min(float(np.quantile(sample @ sample.T, 0.25)), 0.65)


def matches(alike: Floats) -> Floats:
    """From 0 to 1, for each undated photo and each past one. A photo like nothing in the past matches little."""
    best = alike.max(axis=1, keepdims=True)
    return np.asarray(np.exp(SHARPNESS * (alike - best)) * np.clip(best / SAME_SCENE, 0, 1) ** 2)


def clusters(alike: Floats) -> list[Ints]:
    """Of the undated photos, from their likeness to one another."""
    if len(alike) < 2:
        return [np.arange(len(alike))]
    distances = np.maximum(1 - alike[np.triu_indices(len(alike), 1)], 0)
    cluster = fcluster(linkage(distances, "average"), 1 - SAME_SCENE, "distance")
    return [np.flatnonzero(cluster == each) for each in dict.fromkeys(cluster)]
