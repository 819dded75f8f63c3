"""Trains a model on recordings that each hold one activity."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial.transform import Rotation
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier

from lpami.model.arrays import Floats, Ints
from lpami.model.events import MotionMethod
from lpami.recognition.motion.features import VIGOUR, WINDOW
from lpami.recognition.motion.models import FEATURES, MotionModel

NETWORKS, HIDDEN, EPOCHS = 3, 96, 8
COPIES, FEWEST_EXAMPLES = 12, 6000


def fit(recordings: Sequence[tuple[str, Floats]], method: MotionMethod) -> MotionModel:
    """Each recording is its label and its windows."""
    labels, chance = sorted({label for label, _ in recordings}), np.random.default_rng(0)
    if method == "network":
        copies = max(COPIES, FEWEST_EXAMPLES // sum(len(windows) for _, windows in recordings))
        recordings = [(label, _altered(windows, chance)) for label, windows in recordings for _ in range(copies)]
    features = np.concatenate([FEATURES[method](windows) for _, windows in recordings])
    classes = np.repeat([labels.index(label) for label, _ in recordings], [len(windows) for _, windows in recordings])
    arrays = (_networks if method == "network" else _naive_bayes)(features, classes)
    return MotionModel(method, tuple(labels), arrays)


def _altered(windows: Floats, chance: np.random.Generator) -> Floats:
    """As another person would move, at another pace and with another swing; at times on a slower or noisier phone."""
    signal = np.concatenate([*windows], axis=1)
    times = np.arange(len(windows) * WINDOW) * np.exp(chance.uniform(-0.2, 0.2)) + chance.integers(WINDOW)
    times = times[: max(int((times < signal.shape[1]).sum()) // WINDOW, 1) * WINDOW] % signal.shape[1]
    sensed = np.arange(0, signal.shape[1], chance.choice([1, 1, 1, 1, 2, 3, 5]))
    signal = np.array([np.interp(times, sensed, axis[sensed]) for axis in signal])
    gravity = uniform_filter1d(signal, WINDOW)
    swing = np.exp(chance.uniform(-0.3, 0.3) + chance.uniform(-0.25, 0.25, 3))
    signal = gravity + Rotation.from_rotvec(chance.normal(0, 0.3, 3)).as_matrix() * swing @ (signal - gravity)
    signal += chance.normal(0, chance.choice([0, 0, 0.002, 0.005]), signal.shape)
    return np.asarray(signal.reshape(3, -1, WINDOW).transpose(1, 0, 2), np.float32)


def _networks(features: Floats, classes: Ints) -> dict[str, Floats]:
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = np.clip((features - mean) / scale, -6, 6)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = [
            MLPClassifier((HIDDEN,), alpha=0.05, max_iter=EPOCHS, random_state=seed).fit(standard, classes)
            for seed in range(NETWORKS)
        ]
    inner, outer = (np.array([each.coefs_[layer] for each in fitted]) for layer in (0, 1))
    inner_bias, outer_bias = (np.array([each.intercepts_[layer][None] for each in fitted]) for layer in (0, 1))
    if outer.shape[2] == 1:  # with two labels there is one output, for the second
        outer, outer_bias = (np.concatenate((0 * each, each), axis=2) for each in (outer, outer_bias))
    layers = {"inner": inner.astype(np.float16), "inner_bias": inner_bias, "outer": outer, "outer_bias": outer_bias}
    vigour = {f"vigour_{name}": values for name, values in _naive_bayes(features[:, [VIGOUR]], classes).items()}
    return {"mean": mean, "scale": scale} | layers | vigour


def _naive_bayes(features: Floats, classes: Ints) -> dict[str, Floats]:
    fitted = GaussianNB(var_smoothing=1e-5).fit(features, classes)
    return {"mean": fitted.theta_, "variance": fitted.var_, "prior": fitted.class_prior_}
