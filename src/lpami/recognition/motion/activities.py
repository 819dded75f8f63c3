"""Labels a recording's windows, and joins them into activities."""

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.model.sensing import SensedEvent
from lpami.model.time.spans import runs
from lpami.recognition.motion.models import MotionModel
from lpami.recognition.motion.posture import with_posture
from lpami.recognition.motion.windows import LENGTH, Windows

STAYS_THE_SAME = 0.97  # from one window to the next
FLUKES = 0.02  # no one window is believed more than this allows
STILL = "still"
STILL_WINDOWS, STILL_DRIFT = 100, 0.003  # nobody keeps within this many g for five minutes


def window_chances(windows: Windows, model: MotionModel, *, smooth: bool = True) -> Floats:
    """The paper's recogniser judges each window alone."""
    chances = model.chances(windows.values)
    if model.method == "naive-bayes":
        return chances
    chances = with_posture(chances, model.labels, windows.values)
    return _smoothed(chances, _bouts(windows)) if smooth else chances


def find_activities(windows: Windows, model: MotionModel) -> list[SensedEvent]:
    """An event for each run of windows that the model gives one label."""
    chances, labels = window_chances(windows, model), (*model.labels, STILL)
    is_still = _is_put_down(windows.values)
    label, confidence = np.where(is_still, len(labels) - 1, chances.argmax(1)), np.where(is_still, 1, chances.max(1))
    return [
        SensedEvent(
            "activity",
            labels[label[first]],
            int(windows.starts[first]),
            int(windows.starts[beyond - 1]) + LENGTH,
            confidence=round(float(confidence[first:beyond].mean()), 3),
            sensor="accelerometer",
        )
        for first, beyond in zip(*runs(label, _bouts(windows)), strict=True)
    ]


def _bouts(windows: Windows) -> Ints:
    """A number for each run of windows that has no gap."""
    return np.cumsum(np.diff(windows.starts, prepend=0) != LENGTH)


def _smoothed(chances: Floats, bout: Ints) -> Floats:
    """Each window's chances given all of its bout, in a hidden Markov chain."""
    count = chances.shape[1]
    seen, change = (1 - FLUKES) * chances + FLUKES / count, (1 - STAYS_THE_SAME) / (count - 1)

    def foreseen(rows: np.ndarray, bouts: list[int]) -> np.ndarray:
        before = np.ones(rows.shape)
        for window in range(1, len(rows)):
            if bouts[window] == bouts[window - 1]:
                belief = before[window - 1] * rows[window - 1]
                before[window] = belief * ((STAYS_THE_SAME - change) / belief.sum()) + change
        return before

    joint = seen * foreseen(seen, bout.tolist()) * foreseen(seen[::-1], bout[::-1].tolist())[::-1]
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


def _is_put_down(values: Floats) -> np.ndarray:
    """A phone on a table says nothing of its owner."""
    is_steady = (
        np.linalg.norm(np.diff(gravity := values.mean(axis=2), axis=0, prepend=gravity[:1]), axis=1) < STILL_DRIFT
    )
    first, beyond = runs(is_steady := is_steady & (values.std(axis=2).max(axis=1) < 0.015))
    return np.asarray(is_steady & np.repeat(beyond - first >= STILL_WINDOWS, beyond - first))
