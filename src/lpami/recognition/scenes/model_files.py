"""Saves and opens recognisers. A model file is safetensors: arrays and text, with nothing that can run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from lpami.model.errors import InputError, Option
from lpami.model.labels import tidy_label
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.forest import Forest
from lpami.recognition.scenes.recogniser import Recogniser
from lpami.recognition.scenes.trained import GlacTrees, LinearProbe, ProjectedGlac
from lpami.recognition.scenes.zero_shot import ZeroShot
from lpami.recognition.siglip.encoder import SiglipEncoder
from lpami.recognition.siglip.weights import Checkpoint
from lpami.runtime.files import write_bytes
from lpami.runtime.progress import Progress

FORMAT = "lpami scene model 1"


def open_recogniser(model: Path | None, labels: str | None, progress: Progress) -> Recogniser:
    """`model` is a SigLIP folder or a trained model's file, and `labels` a vocabulary's text."""
    if model is None or model.is_dir():
        terms = vocabulary.built_in() if labels is None else vocabulary.parse(labels)
        return ZeroShot(open_siglip(model, progress), terms)
    if not model.exists():
        raise InputError(
            f"There is no model {model}. Name a file from `lpami train`, or a SigLIP folder, with ",
            Option("model"),
            ".",
        )
    if labels is not None:
        raise InputError(
            "A trained model has labels of its own. Leave out ", Option("labels"), " or ", Option("model"), "."
        )
    return load_model(model, progress)


def open_siglip(folder: Path | None, progress: Progress) -> SiglipEncoder:
    """The checkpoint in this folder, or else the default one."""
    return SiglipEncoder(Checkpoint(folder.resolve(), named=True) if folder else None, progress)


def save_model(model: GlacTrees | LinearProbe, path: Path) -> None:
    """Write a trained recogniser to a file. SigLIP itself is only named there."""
    header = {"format": FORMAT, "labels": json.dumps(model.labels)}
    if isinstance(model, GlacTrees):
        header["method"] = "glac"
        arrays = {"axes": model.encoder.axes, "origin": model.encoder.origin, **model.forest._asdict()}
    else:
        checkpoint = model.encoder.checkpoint
        header |= {
            "method": "embedding",
            "encoder": checkpoint.identity,
            "folder": str(checkpoint.folder) if checkpoint.named else "",
        }
        arrays = {"weights": model.weights, "bias": model.bias}
    write_bytes(path, save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, header))


def is_model_file(path: Path) -> bool:
    """Whether `save_model` wrote the file. It reads only the header."""
    try:
        with safe_open(path, "np") as stored:
            return bool((stored.metadata() or {}).get("format") == FORMAT)
    except (SafetensorError, OSError):
        return False


def load_model(path: Path, progress: Progress) -> GlacTrees | LinearProbe:
    """The recogniser that `save_model` wrote. Any other file, or a damaged one, is an InputError."""
    if not is_model_file(path):
        raise InputError(f"{path} is not a model from `lpami train`, or is damaged. Train it again.")
    try:
        with safe_open(path, "np") as stored:
            header, arrays = stored.metadata(), {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        labels = [tidy_label(label) for label in json.loads(header["labels"])]
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("it holds numbers that are not finite")
        return _trees(arrays, labels) if header["method"] == "glac" else _probe(arrays, labels, header, progress)
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(f"The model {path} is damaged ({error}). Train it again.") from error


def _trees(arrays: dict[str, Any], labels: list[str]) -> GlacTrees:
    from lpami.recognition.scenes.glac import LENGTH

    axes, origin = arrays.pop("axes"), arrays.pop("origin")
    forest = Forest(**arrays)
    if not (axes.shape[1:] == origin.shape == (LENGTH,) and forest.is_sound(len(axes), len(labels))):
        raise ValueError("its trees do not fit together")
    return GlacTrees(ProjectedGlac(axes.astype(np.float32), origin.astype(np.float32)), forest, labels)


def _probe(arrays: dict[str, Any], labels: list[str], header: dict[str, str], progress: Progress) -> LinearProbe:
    encoder = open_siglip(Path(header["folder"]) if header["folder"] else None, progress)
    if encoder.identity != header["encoder"]:
        raise ValueError("it was trained on other SigLIP weights")
    if (arrays["weights"].shape, arrays["bias"].shape) != ((len(labels), encoder.width), (len(labels),)):
        raise ValueError("its weights do not fit its labels")
    return LinearProbe(encoder, arrays["weights"], arrays["bias"], labels)
