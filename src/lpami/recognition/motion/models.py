"""The two classifiers of windows, as plain arrays in a safetensors file."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.special import softmax

from lpami.model.arrays import Floats
from lpami.model.errors import InputError
from lpami.model.events import MotionMethod
from lpami.recognition.motion.features import VIGOUR, WINDOW, invariant_features
from lpami.recognition.motion.paper_features import paper_features
from lpami.runtime.files import write_bytes

BUILT_IN: dict[str, MotionMethod] = {"default": "network", "paper": "naive-bayes"}
FEATURES = {"network": invariant_features, "naive-bayes": paper_features}
_KEY = "lpami.motion"
_AT_A_TIME = 2000


@dataclass(frozen=True)
class MotionModel:
    """A `network` is a few small ones that vote, each with one hidden layer."""

    method: MotionMethod
    labels: tuple[str, ...]
    arrays: dict[str, Floats]

    def chances(self, windows: Floats) -> Floats:
        """[windows, labels]."""
        return np.concatenate([self._chances(part) for part in np.array_split(windows, len(windows) // _AT_A_TIME + 1)])

    def save(self, path: Path) -> None:
        about = json.dumps({"format": 1, "method": self.method, "labels": self.labels})
        write_bytes(path, save({name: np.ascontiguousarray(each) for name, each in self.arrays.items()}, {_KEY: about}))

    def _chances(self, windows: Floats) -> Floats:
        features, a = FEATURES[self.method](windows), self.arrays
        if self.method == "naive-bayes":
            return np.asarray(softmax(np.log(a["prior"]) + _log_density(features, a["mean"], a["variance"]), axis=1))
        standard = np.clip((features - a["mean"]) / a["scale"], -6, 6)
        hidden = np.maximum(standard @ a["inner"].astype(np.float32) + a["inner_bias"], 0)
        # A network may be sure of movement like none that it has seen, so plain vigour has a say of its own.
        vigour = _log_density(features[:, [VIGOUR]], a["vigour_mean"], a["vigour_variance"])
        return np.asarray(softmax((hidden @ a["outer"] + a["outer_bias"]).mean(axis=0) + vigour, axis=1))


def _log_density(features: Floats, mean: Floats, variance: Floats) -> Floats:
    """For each window and label, of independent normal distributions."""
    return np.asarray(-((features[:, None] - mean) ** 2 / variance + np.log(variance)).sum(axis=2) / 2)


def model_path(name: str | Path | None) -> Path:
    """`default` and `paper` name the built-in ones."""
    method = BUILT_IN.get(str(name or "default"))
    return Path(str(files(__package__) / f"{method}.safetensors")) if method else Path(str(name))


def is_motion_model(path: Path) -> bool:
    """Whether the file is a saved `MotionModel`. It reads only the header."""
    try:
        with safe_open(path, "numpy") as file:
            return _KEY in (file.metadata() or {})
    except (SafetensorError, OSError):
        return False


def load_model(path: Path) -> MotionModel:
    """The model in a file. Any other file, or a damaged one, is an InputError."""
    if not is_motion_model(path):
        raise InputError(f"{path} is not a model of motion. Make one with `lpami train`, or use default or paper.")
    try:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()[_KEY])
            model = MotionModel(
                about["method"], tuple(about["labels"]), {k: file.get_tensor(k) for k in file.offset_keys()}
            )
        if model.chances(np.ones((1, 3, WINDOW), np.float32)).shape != (1, len(model.labels)):
            raise ValueError("its labels do not fit its arrays")
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(f"The model {path} is damaged ({error}). Train it again.") from error
    return model
