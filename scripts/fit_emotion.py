"""Fit the classifier of emotions: python -m scripts.fit_emotion FOLDER

FOLDER has train.tsv: GoEmotions (Demszky et al., 2020; Apache-2.0), grouped into Ekman's emotions.
"""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from lpami.recognition.emotion.classifier import EMOTIONS, PARAMETERS, term_matrix
from lpami.recognition.emotion.encoder import Encoded, TextEncoder
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import silent

RESTRAINT_ON_STATES, RESTRAINT_ON_TERMS = 250, 0.2


def read_examples(path: Path) -> tuple[list[str], np.ndarray]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
    return [row[0] for row in rows], np.array(
        [[str(n) in row[1].split(",") for n in range(len(EMOTIONS))] for row in rows]
    )


def fit(encoded: Sequence[Encoded], truth: np.ndarray) -> dict[str, np.ndarray]:
    states, terms = np.array([each.states for each in encoded]), term_matrix(encoded)
    mean, scale, width = states.mean(axis=0), states.std(axis=0) + 0.01, states.shape[1]
    states = (states - mean) / scale
    shrunk = states / np.float32(width**0.5)  # to the size of the terms, which helps the search
    restraint = np.repeat([RESTRAINT_ON_STATES / width, RESTRAINT_ON_TERMS, 0], [width, terms.shape[1], 1])[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(restraint), -1).astype(np.float32)
        scores = shrunk @ weights[:width] + terms @ weights[width:-1] + weights[-1]
        error, value = expit(scores) - truth, (np.logaddexp(0, scores) - truth * scores).sum(dtype=float)
        gradient = np.vstack((shrunk.T @ error, terms.T @ error, error.sum(axis=0))) + restraint * weights
        return value + (restraint * weights**2).sum() / 2, gradient.ravel()

    start = np.zeros(len(restraint) * len(EMOTIONS))
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x.reshape(len(restraint), -1)
    with warnings.catch_warnings(action="ignore"):
        network = MLPClassifier((128,), alpha=0.02, max_iter=5, learning_rate_init=5e-4, random_state=0).fit(
            states, truth
        )
    linear = {"states": weights[:width] / width**0.5, "terms": weights[width:-1], "bias": weights[-1]}
    layers = dict(
        zip(("inner", "outer", "inner_bias", "outer_bias"), network.coefs_ + network.intercepts_, strict=True)
    )
    arrays = {name: np.ascontiguousarray(each, np.float16) for name, each in (linear | layers).items()}
    return arrays | {"mean": mean, "scale": scale, "shares": truth.mean(axis=0)}


if __name__ == "__main__":
    texts, labels = read_examples(Path(sys.argv[1], "train.tsv"))
    save_file(fit([*on_all_cores(TextEncoder(silent).encode, texts)], labels), PARAMETERS)
