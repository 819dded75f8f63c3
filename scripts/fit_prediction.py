"""Fit the weights with which past visits vote for the next one, on the first 80% of each person's check-ins.

python -m scripts.fit_prediction nyc_weeks.csv.gz
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.prediction import TRAINING_SHARE, histories
from lpami.insights.suggestions import prediction
from lpami.insights.suggestions.prediction import History

EXPONENTIALS, EXAMPLES_EACH = 3, 50


def fit(people: list[History], timed: bool) -> np.ndarray:
    """Maximum likelihood of the true label, among the labels that the person has had before."""
    rng, rows, right = np.random.default_rng(0), [], []
    for labels, clock in people:
        end = int(TRAINING_SHARE * len(labels))
        for event in rng.permutation(np.arange(max(end // 3, 2), end))[:EXAMPLES_EACH]:
            if labels[event] in labels[:event]:
                past = History(labels[:event], clock[:event])
                rows.append(prediction.features(past, int(clock[event]) if timed else None).astype(np.float32))
                right.append(labels[:event] == labels[event])
    lengths = np.array([*map(len, rows)])
    table, is_right, starts = np.concatenate(rows), np.concatenate(right), np.cumsum(lengths) - lengths

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        votes = np.exp(np.clip(flat.reshape(EXPONENTIALS, -1).astype(np.float32) @ table.T, -40, 40))
        total = votes.sum(axis=0, dtype=np.float64)
        everyone, those_right = np.add.reduceat(total, starts), np.add.reduceat(total * is_right, starts)
        slope = np.repeat(1 / everyone, lengths) - is_right * np.repeat(1 / those_right, lengths)
        gradient = ((votes * slope.astype(np.float32)) @ table).ravel() / len(starts)
        return np.log(everyone / those_right).mean() + 1e-4 * flat @ flat, gradient + 2e-4 * flat

    start = rng.normal(0, 0.1, EXPONENTIALS * table.shape[1])
    result = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
    print(f"{'timed' if timed else 'untimed'}: loss {result.fun:.4f} on {len(starts):,} examples")
    return result.x.reshape(EXPONENTIALS, -1)


if __name__ == "__main__":
    everyone = histories(Path(sys.argv[1]))
    weights = {name: fit(everyone, name == "timed").round(3).tolist() for name in ("timed", "untimed")}
    Path(prediction.__file__).with_name("prediction_weights.json").write_text(json.dumps(weights) + "\n")
