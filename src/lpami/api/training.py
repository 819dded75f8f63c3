"""Training and testing recognisers on a folder with one sub-folder of photos or of recordings per label."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple, cast, get_args

import numpy as np

from lpami.api.choices import optional_path
from lpami.api.motion_training import Recordings
from lpami.ingest.media.folders import list_photos
from lpami.model.arrays import Floats, Ints
from lpami.model.errors import InputError, Option
from lpami.model.events import MotionMethod, TrainingMethod
from lpami.model.labels import tidy_label
from lpami.model.reports.imports import Evaluation, Training
from lpami.model.selection import one_of
from lpami.model.wording import did_you_mean
from lpami.recognition.motion.models import is_motion_model
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.model_files import is_model_file, open_recogniser, open_siglip, save_model
from lpami.recognition.scenes.recogniser import Encoder, Recogniser, encode_files, recognise
from lpami.recognition.scenes.trained import WithMirror, train_glac, train_probe
from lpami.recognition.scenes.zero_shot import ZeroShot
from lpami.runtime.files import user_path
from lpami.runtime.progress import Progress, silent

FEWEST_PER_LABEL = 2


class _Examples(NamedTuple):
    vectors: Floats
    classes: Ints
    unreadable: dict[str, str]


def train(
    folder: str | PathLike[str],
    output: str | PathLike[str] | None = None,
    *,
    method: TrainingMethod | None = None,
    model: str | PathLike[str] | None = None,
    rate: float | None = None,
    progress: Progress = silent,
) -> Training:
    """Train a recogniser and save it, by default as `scenes-METHOD.safetensors` or `motion-METHOD.safetensors`.

    For recordings, `network` is the default and `naive-bayes` the paper's; `rate` is for those with no times.
    For photos, `embedding` fits a linear model on SigLIP (from the folder `model`, if given). `glac` is the paper's
    GLAC features with extra-trees, and downloads nothing.
    """
    method = method or ("network" if _holds_recordings(user_path(folder)) else "embedding")
    of_motion = one_of(method, get_args(TrainingMethod), "method") in get_args(MotionMethod)
    file = optional_path(output) or Path(f"{'motion' if of_motion else 'scenes'}-{method}.safetensors")
    if file.exists() and not (is_model_file(file) or is_motion_model(file)):
        raise InputError(
            f"{file} exists and is not a model, so it is left alone. Choose another ", Option("output"), "."
        )
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent} to save the model in.")
    if of_motion:
        return Recordings(user_path(folder), rate, progress).train(cast(MotionMethod, method), file)
    files = _labelled_files(user_path(folder))
    labels = list(files)
    if method == "glac":
        from lpami.recognition.scenes.glac import GlacEncoder

        examples = _encoded(files, GlacEncoder(), FEWEST_PER_LABEL, progress)
        progress("Training")
        save_model(train_glac(examples.vectors, examples.classes, labels), file)
    else:
        encoder = open_siglip(optional_path(model), progress)
        examples = _encoded(files, WithMirror(encoder), FEWEST_PER_LABEL, progress)
        progress("Training")
        save_model(train_probe(encoder, examples.vectors, examples.classes, labels), file)
    counts = dict(zip(labels, np.bincount(examples.classes).tolist(), strict=True))
    return Training(str(file), method, "photo", counts, examples.unreadable)


def evaluate(
    folder: str | PathLike[str],
    *,
    model: str | PathLike[str] | None = None,
    labels: str | PathLike[str] | None = None,
    rate: float | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a trained `model`, or else the built-in one: for photos, zero-shot among `labels` or the folders' names."""
    if _holds_recordings(user_path(folder)):
        return Recordings(user_path(folder), rate, progress).evaluate(optional_path(model))
    files = _labelled_files(user_path(folder))
    labels_file = optional_path(labels)
    recogniser = open_recogniser(
        optional_path(model), vocabulary.read_vocabulary(labels_file) if labels_file else None, progress
    )
    if isinstance(recogniser, ZeroShot) and not labels_file:
        recogniser = ZeroShot(recogniser.encoder, [vocabulary.bare_term(label) for label in files])
    truth = _as_known(list(files), recogniser)
    examples = _encoded(files, recogniser.encoder, 1, progress)
    guesses = recognise(recogniser, examples.vectors)
    true, is_sure = [truth[each] for each in examples.classes], (guess.verdict == "recognised" for guess in guesses)
    return Evaluation.of(
        recogniser.description, "photo", true, [g.label for g in guesses], is_sure, examples.unreadable
    )


def _holds_recordings(folder: Path) -> bool:
    return folder.is_dir() and not list_photos([folder]).photos


def _labelled_files(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. It should hold one sub-folder of photos per label.")
    files: dict[str, list[Path]] = {}
    for path in list_photos([folder]).photos:
        if len(parts := path.relative_to(folder.resolve()).parts) > 1:
            files.setdefault(tidy_label(parts[0]), []).append(path)
    if len(files) < 2:
        raise InputError(f"{folder} needs at least two sub-folders of photos, each named by its label.")
    return files


def _as_known(labels: list[str], recogniser: Recogniser) -> list[str]:
    """The sub-folders' labels as the recogniser spells them: `open_country` may be its `Open country`."""
    known = {vocabulary.bare_term(label.casefold()).meanings: label for label in recogniser.labels}
    spelled = []
    for label in labels:
        match = label if label in recogniser.labels else known.get(vocabulary.bare_term(label.casefold()).meanings)
        if match is None or match in spelled:
            raise InputError(
                f"The recogniser has no label for the folder {label!r}. {did_you_mean(label, known.values())}"
            )
        spelled.append(match)
    return spelled


def _encoded(files: dict[str, list[Path]], encoder: Encoder, fewest: int, progress: Progress) -> _Examples:
    paths = [(number, path) for number, its_files in enumerate(files.values()) for path in its_files]
    results = list(zip(paths, encode_files([path for _, path in paths], encoder, progress), strict=True))
    readable = [(number, vector) for (number, _), vector in results if isinstance(vector, np.ndarray)]
    classes = np.array([number for number, _ in readable], np.int64)
    for label, count in zip(files, np.bincount(classes, minlength=len(files)), strict=True):
        if count < fewest:
            raise InputError(f"The label {label!r} has {count} readable photos, and needs at least {fewest}.")
    unreadable = {str(path): str(error) for (_, path), error in results if isinstance(error, Exception)}
    return _Examples(np.stack([vector for _, vector in readable]), classes, unreadable)
