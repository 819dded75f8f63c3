"""What every scene recogniser provides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from lpami.model.arrays import Floats
from lpami.model.photos import Guess
from lpami.recognition.photos.pixels import PhotoFile, UnreadablePhotoError
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import Progress

UNSURE_BELOW = 0.35


class Encoder(Protocol):
    """The costly step, from a picture to a vector. Equal names give equal vectors, so those can be cached."""

    @property
    def name(self) -> str: ...
    @property
    def side(self) -> int: ...
    def encode(self, picture: Image.Image) -> Floats: ...


@dataclass(frozen=True)
class Lessons:
    """What the user has said."""

    corrections: Mapping[int, str] = field(default_factory=dict)  # by row of the vectors
    renames: Mapping[str, str] = field(default_factory=dict)


class Recogniser(Protocol):
    @property
    def encoder(self) -> Encoder: ...
    @property
    def labels(self) -> Sequence[str]: ...
    @property
    def description(self) -> str: ...
    def judge(self, vectors: Floats, lessons: Lessons) -> list[Guess]: ...


def encode_files(
    paths: Sequence[Path], encoder: Encoder, progress: Progress
) -> Iterator[Floats | UnreadablePhotoError]:
    """Each thread decodes a photo and then encodes it, so that all cores stay busy."""

    def encode(path: Path) -> Floats | UnreadablePhotoError:
        try:
            return encoder.encode(PhotoFile(path).decode(encoder.side).picture)
        except UnreadablePhotoError as error:
            return UnreadablePhotoError(str(error))  # without the traceback, which holds the file's bytes

    for done, result in enumerate(on_all_cores(encode, paths), start=1):
        progress("Recognising photos", done, len(paths))
        yield result


def renamed(
    scores: Floats, labels: Sequence[str], renames: Mapping[str, str], merge: np.ufunc
) -> tuple[Floats, list[str]]:
    """One column for each label after renaming."""
    names = [renames.get(label, label) for label in labels]
    distinct = list(dict.fromkeys(names))
    order = np.argsort([distinct.index(name) for name in names], kind="stable")
    starts = np.cumsum([0, *map(names.count, distinct[:-1])])
    return merge.reduceat(scores[:, order], starts, axis=1), distinct


def guess(label: str, confidence: float) -> Guess:
    return Guess(label, round(confidence, 3), "recognised" if confidence >= UNSURE_BELOW else "unsure")


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
