"""What the thigh's slope says of sitting and standing, which a window's own movement barely tells apart."""

import numpy as np
from scipy.special import expit

from lpami.model.arrays import Floats
from lpami.model.time.spans import runs

ON_FOOT = 0.2  # g of shaking
UPRIGHT_COSINE = 0.7
FACING_UP = 0.42  # of gravity, through the screen


def with_posture(chances: Floats, labels: tuple[str, ...], windows: Floats) -> Floats:
    """Shares the chance of the two anew.

    Upright is where gravity pointed in the walk before or after, which holds however the phone is turned. With no walk,
    a weaker clue remains: in any pocket the screen lies along the thigh, so it faces up or down when one sits.
    """
    if not {"sitting", "standing"} <= set(labels):
        return chances
    sit, stand = labels.index("sitting"), labels.index("standing")
    gravity = windows.mean(axis=2)
    gravity /= np.linalg.norm(gravity, axis=1, keepdims=True) + 1e-6
    walks = _in_walks((np.linalg.norm(windows.std(axis=2), axis=1) > ON_FOOT) & (chances[:, [sit, stand]].sum(1) < 0.5))
    if len(walks):
        after = np.searchsorted(walks, np.arange(len(windows)))
        near = walks[np.clip(after[:, None] + np.arange(-3, 3), 0, len(walks) - 1)]
        cosines = abs(np.einsum("wa,wna->wn", gravity, gravity[near])).reshape(-1, 2, 3)
        slope = np.clip(40 * (UPRIGHT_COSINE - np.median(cosines, axis=2).max(axis=1)), -6, 6)
    else:
        slope = np.clip(20 * (abs(gravity[:, 2]) - FACING_UP), -3, 3)
    sits = expit(np.clip(np.log((chances[:, sit] + 1e-9) / (chances[:, stand] + 1e-9)), -4, 4) + slope)
    shared, either = chances.copy(), chances[:, sit] + chances[:, stand]
    shared[:, sit], shared[:, stand] = either * sits, either * (1 - sits)
    return shared


def _in_walks(is_moving: np.ndarray) -> np.ndarray:
    """The inner windows of runs of four or more: shifting in a chair is no walk."""
    first, beyond = runs(is_moving)
    place, start, end = np.arange(len(is_moving)), np.repeat(first, beyond - first), np.repeat(beyond, beyond - first)
    return np.flatnonzero(is_moving & (end - start >= 4) & (place > start) & (place < end - 1))
