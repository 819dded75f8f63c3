"""What every scene recogniser provides. It works in three steps, each far quicker than the one before.

1. Its encoder turns each picture into a vector.
2. `score` compares the vectors with the labels, and with one another.
3. `judge` applies what the user has said, and gives each photo a label.

The results of the first two are cached, so a correction repeats only the third.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from lpami.model.arrays import Doubles, Flags, Floats, Ints
from lpami.model.photos import Guess
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import Progress

if TYPE_CHECKING:
    from PIL import Image

UNSURE_BELOW = 0.35
SCORING_VERSION = 1  # raise it when any `score` changes, which retires the cached scores

Scores = Mapping[str, Floats]  # named arrays, each with one number or one row for each vector


class Encoder(Protocol):
    """Turns a picture into a vector. Equal names give equal vectors. A cluster's executors get it by `pickle`."""

    @property
    def name(self) -> str: ...
    @property
    def side(self) -> int:
        """The width in pixels at which it looks at a picture."""

    def fetch(self) -> None:
        """Download whatever `encode` needs, if that has not been done."""

    def encode(self, picture: "Image.Image") -> Floats: ...


@dataclass(frozen=True)
class Feedback:
    """What the user has said."""

    corrections: Mapping[int, str] = field(default_factory=dict)  # the right label, by row of the vectors
    renames: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Guesses:
    """A label for each of some photos, in arrays. Iterating gives a `Guess` for each.

    >>> list(Guesses.of(["pond", "park"], np.array([1]), np.array([0.2])))
    [Guess(label='park', confidence=0.2, verdict='unsure')]
    """

    labels: Sequence[str]
    chosen: Ints  # each photo's place in `labels`
    confidence: Doubles  # from 0 to 1
    is_set_aside: Flags  # then its label says what it is instead of a scene

    @classmethod
    def of(cls, labels: Sequence[str], chosen: Ints, confidence: Any, *, set_aside: bool = False) -> Self:
        return cls(labels, chosen, confidence.astype(np.float64), np.full(len(chosen), set_aside))

    @property
    def shown_confidence(self) -> Doubles:
        """With three decimals."""
        return np.round(self.confidence, 3)

    @property
    def verdicts(self) -> Any:
        """Each photo's `Verdict`."""
        sure_or_not = np.where(self.confidence >= UNSURE_BELOW, "recognised", "unsure")
        return np.where(self.is_set_aside, "set_aside", sure_or_not)

    def overruled(self, rows: Ints, others: "Guesses") -> "Guesses":
        """These guesses, with `others` in the place of those of some rows."""
        chosen, confidence, is_set_aside = self.chosen.copy(), self.confidence.copy(), self.is_set_aside.copy()
        chosen[rows] = others.chosen + len(self.labels)
        confidence[rows], is_set_aside[rows] = others.confidence, others.is_set_aside
        return Guesses([*self.labels, *others.labels], chosen, confidence, is_set_aside)

    def __iter__(self) -> Iterator[Guess]:
        labels = (self.labels[each] for each in self.chosen.tolist())
        return map(Guess, labels, self.shown_confidence.tolist(), self.verdicts.tolist())


class Recogniser(Protocol):
    """`score` takes vectors as rows, and `judge` the same vectors with what `score` returned for them."""

    @property
    def encoder(self) -> Encoder: ...
    @property
    def labels(self) -> Sequence[str]: ...
    @property
    def groups(self) -> Mapping[str, str | None]:
        """The group of each label that has one."""

    @property
    def description(self) -> str:
        """It completes "Scenes are ..."."""

    @property
    def identity(self) -> str:
        """Recognisers with equal identities give equal scores."""

    def score(self, vectors: Floats) -> Scores: ...
    def judge(self, vectors: Floats, scores: Scores, feedback: Feedback) -> Guesses: ...


def recognise(recogniser: Recogniser, vectors: Floats, feedback: Feedback | None = None) -> list[Guess]:
    """Score and judge some vectors, with no cache."""
    return list(recogniser.judge(vectors, recogniser.score(vectors), feedback or Feedback()))


def encode_files(paths: Sequence[Path], encoder: Encoder, progress: Progress) -> Iterator[Floats | Exception]:
    """Each file's vector, or the error that says why it is unreadable. It uses all cores."""
    from lpami.recognition.photos.pixels import PhotoFile, UnreadablePhotoError

    def encode(path: Path) -> Floats | Exception:
        try:
            return encoder.encode(PhotoFile(path).decode(encoder.side).picture)
        except UnreadablePhotoError as error:
            return UnreadablePhotoError(str(error))  # without the traceback, which holds the file's bytes

    encoder.fetch()
    for done, result in enumerate(on_all_cores(encode, paths), start=1):
        progress("Recognising photos", done, len(paths))
        yield result


def renamed(
    scores: Floats, labels: Sequence[str], renames: Mapping[str, str], merge: np.ufunc
) -> tuple[Floats, list[str]]:
    """The scores with one column for each label after renaming, and those labels.

    >>> renamed(np.array([[1, 2, 4]]), ["cafe", "park", "bar"], {"cafe": "out", "bar": "out"}, np.add)
    (array([[5, 2]]), ['out', 'park'])
    """
    names = [renames.get(label, label) for label in labels]
    column_of = {name: column for column, name in enumerate(dict.fromkeys(names))}
    if len(column_of) == len(names):
        return scores, names
    firsts = {name: column for column, name in reversed(list(enumerate(names)))}
    merged = scores.take([firsts[name] for name in column_of], axis=1)
    for column, name in enumerate(names):
        if column != firsts[name]:
            merged[:, column_of[name]] = merge(merged[:, column_of[name]], scores[:, column])
    return merged, list(column_of)


def softmax(logits: Floats) -> Floats:
    """Turns each row into probabilities."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
