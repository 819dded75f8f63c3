"""Recognisers trained on the user's own labelled photos."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.recognition.scenes.adaptation import follow_corrections
from lpami.recognition.scenes.forest import Forest, grow_forest
from lpami.recognition.scenes.recogniser import Feedback, Guesses, Scores, renamed, softmax
from lpami.recognition.scenes.zero_shot import ZeroShot, screen, screening_scores
from lpami.recognition.siglip.encoder import SiglipEncoder

if TYPE_CHECKING:
    from PIL import Image

PRINCIPAL_AXES, KEPT_AXES = 300, 30
FREEDOM = 15  # scikit-learn's C
DAMPING = 3


@dataclass(frozen=True)
class ProjectedGlac:
    """GLAC features along the few axes that best tell the labels apart."""

    axes: Floats
    origin: Floats
    side = 256

    @cached_property
    def name(self) -> str:
        return f"glac-{_hash(self.axes)}"

    def fetch(self) -> None:
        """It needs no download."""

    def encode(self, picture: "Image.Image") -> Floats:
        from lpami.recognition.scenes.glac import GlacEncoder

        return self.project(GlacEncoder().encode(picture))

    def project(self, features: Floats) -> Floats:
        return np.asarray(np.einsum("...f,af->...a", features - self.origin, self.axes))  # BLAS would start threads


@dataclass(frozen=True)
class GlacTrees:
    """The paper's recogniser: extra-trees on GLAC features."""

    encoder: ProjectedGlac
    forest: Forest
    labels: list[str]

    @property
    def description(self) -> str:
        return f"recognised by GLAC and extra-trees, trained on {len(self.labels):,} labels"

    @property
    def groups(self) -> dict[str, str | None]:
        return {}

    @property
    def identity(self) -> str:
        return f"{self.encoder.name} {_hash(*self.forest)}"

    def score(self, vectors: Floats) -> Scores:
        return {"probabilities": self.forest.votes(vectors, len(self.labels))}

    def judge(self, vectors: Floats, scores: Scores, feedback: Feedback) -> Guesses:
        """Its vectors say too little of what looks alike, so no photo follows a correction."""
        return _most_probable(scores, self.labels, feedback)


@dataclass(frozen=True)
class LinearProbe:
    """Logistic regression on SigLIP's vectors."""

    encoder: SiglipEncoder
    weights: Floats
    bias: Floats
    labels: list[str]

    @property
    def description(self) -> str:
        return f"recognised by a model trained on the embeddings of {len(self.labels):,} labels"

    @property
    def groups(self) -> dict[str, str | None]:
        return {}

    @property
    def identity(self) -> str:
        return f"{ZeroShot(self.encoder, ()).identity} {_hash(self.weights, self.bias)}"

    def score(self, vectors: Floats) -> Scores:
        probabilities = softmax(vectors @ self.weights.T + self.bias)
        return screening_scores(self.encoder, vectors) | {"probabilities": probabilities}

    def judge(self, vectors: Floats, scores: Scores, feedback: Feedback) -> Guesses:
        screening = screen(scores, self.labels)
        guesses = _most_probable(scores, self.labels, feedback).overruled(screening.set_aside, screening.instead)
        names = sorted(set(feedback.corrections.values()))
        corrected = {row: names.index(label) for row, label in feedback.corrections.items()}
        no_words, no_likeness = np.zeros((len(vectors), len(names)), np.float32), np.zeros(len(vectors), np.float32)
        followers, columns, sureness = follow_corrections(vectors, no_words, no_likeness, corrected)
        return guesses.overruled(followers, Guesses.of(names, columns, sureness))


@dataclass(frozen=True)
class WithMirror:
    """Gives two rows: the picture's embedding, and its mirror image's."""

    encoder: SiglipEncoder
    name = "training only"

    @property
    def side(self) -> int:
        return self.encoder.side

    def fetch(self) -> None:
        self.encoder.fetch()

    def encode(self, picture: "Image.Image") -> Floats:
        from PIL import ImageOps

        return np.stack([self.encoder.encode(each) for each in (picture, ImageOps.mirror(picture))])


def train_glac(features: Floats, classes: Ints, labels: list[str]) -> GlacTrees:
    """Trees split on one feature at a time, and no single one of GLAC's thousands says much. So they are
    given the linear discriminants and the leading principal axes instead."""
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    origin, spread = features.mean(axis=0), features.std(axis=0) + np.float32(1e-6)
    principal = PCA(
        min(PRINCIPAL_AXES, max(1, len(features) // 4)), copy=False, svd_solver="randomized", random_state=0
    )
    reduced = principal.fit_transform((features - origin) / spread)
    discriminants = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.1).fit(reduced, classes).scalings_
    axes = np.vstack((discriminants[:, : len(labels) - 1].T @ principal.components_, principal.components_[:KEPT_AXES]))
    encoder = ProjectedGlac((axes / spread).astype(np.float32), origin)
    return GlacTrees(encoder, grow_forest(encoder.project(features), classes), labels)


def train_probe(encoder: SiglipEncoder, pairs: Floats, classes: Ints, labels: list[str]) -> LinearProbe:
    """Logistic regression on what `WithMirror` gives, after damping the directions in which one label varies most."""
    from sklearn.linear_model import LogisticRegression

    embeddings, classes = pairs.reshape(-1, pairs.shape[-1]), np.repeat(classes, 2)
    means = np.stack([embeddings[classes == label].mean(axis=0) for label in range(len(labels))])
    variances, axes = np.linalg.eigh(np.cov((embeddings - means[classes]).T))
    damped, origin = axes / np.sqrt(variances / (DAMPING * variances.mean() + 1e-12) + 1), embeddings.mean(axis=0)
    # Few photos get more freedom, or every answer would be unsure.
    freedom = FREEDOM * max(1, 200 * len(labels) / len(classes))
    fitted = LogisticRegression(C=freedom, max_iter=2000, class_weight="balanced")
    fitted.fit((embeddings - origin) @ damped, classes)
    weights = fitted.coef_ @ damped.T
    bias = fitted.intercept_ - weights @ origin
    if len(labels) == 2:  # scikit-learn gives only the second label's row
        weights, bias = np.vstack((0 * weights, weights)), np.append(0, bias)
    return LinearProbe(encoder, weights.astype(np.float32), bias.astype(np.float32), labels)


def _most_probable(scores: Scores, labels: list[str], feedback: Feedback) -> Guesses:
    probabilities, labels = renamed(scores["probabilities"], labels, feedback.renames, np.add)
    return Guesses.of(labels, probabilities.argmax(axis=1), probabilities.max(axis=1))


def _hash(*arrays: np.ndarray) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]
