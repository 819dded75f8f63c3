"""The network together with the phone's clues, and with what one person has taught it."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit, log_softmax, softmax

from lpami.derive.timeuse import vocabulary
from lpami.derive.timeuse.activities import ACTIVITIES
from lpami.derive.timeuse.cases import Cases
from lpami.derive.timeuse.evidence import COMPANIONS
from lpami.derive.timeuse.network import built_in
from lpami.model.arrays import Floats

SELDOM_ALONGSIDE = -6.0
_CHILDCARE, _WITH_CHILDREN = ACTIVITIES.index("caring for children"), 1 << COMPANIONS.index("children")
_RESTRAINT = np.array([[3.0], [0.3]])  # on a person's own weights, for the main activity and for one alongside
# A person's own context nodes, and how far a lesson spreads through each.
_OWN_NODES = {
    ("place",): 0.7,
    ("scene",): 1.3,
    ("motion",): 0.4,
    ("companion",): 0.5,
    ("part", "weekend"): 0.3,
    ("place", "part"): 1.0,
    ("place", "motion", "scene", "hour"): 1.3,
    ("call", "message", "music", "charging", "part"): 0.3,
}


class Model:
    def __init__(self, lessons: Sequence[tuple[Cases, Sequence[Sequence[str]]]] = ()) -> None:
        """Each of `lessons` is some cases, and what was going on in each."""
        self._columns: dict[tuple[object, ...], int] = {}
        self._own = np.zeros((0, 2, len(ACTIVITIES)))
        if lessons:
            self._learn(lessons)

    def chances(self, cases: Cases) -> tuple[Floats, Floats]:
        """For each case and activity: that it is the main one, and that it is going on at all."""
        scores = _shared_scores(cases)
        if self._columns:
            scores += (self._own_nodes(cases) @ self._own.reshape(len(self._own), -1)).reshape(scores.shape)
        main = softmax(scores[:, 0], axis=1)
        return main, 1 - (1 - main) * (1 - expit(scores[:, 1]))

    def _learn(self, lessons: Sequence[tuple[Cases, Sequence[Sequence[str]]]]) -> None:
        keys = (key for cases, _ in lessons for row in _own_keys(cases) for key in row if key)
        self._columns = {key: column for column, key in enumerate(dict.fromkeys(keys))}
        nodes = vstack([self._own_nodes(cases) for cases, _ in lessons])
        shared = np.concatenate([_shared_scores(cases) for cases, _ in lessons])
        done = np.array([np.isin(ACTIVITIES, names) for _, truths in lessons for names in truths], float)
        count = done.sum(axis=1, keepdims=True)
        main, alongside, shape = (
            done / np.maximum(count, 1),
            done * (count > 1),
            (len(self._columns), *shared.shape[1:]),
        )

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(shape)
            scores = shared + (nodes @ weights.reshape(len(weights), -1)).reshape(shared.shape)
            logs = log_softmax(scores[:, 0], axis=1)
            value = -(main * logs).sum() + (np.logaddexp(0, scores[:, 1]) - alongside * scores[:, 1]).sum()
            error = np.hstack((np.exp(logs) * (count > 0) - main, expit(scores[:, 1]) - alongside))
            return value + (_RESTRAINT * weights**2).sum() / 2, (nodes.T @ error).ravel() + (
                _RESTRAINT * weights
            ).ravel()

        self._own = minimize(
            loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60}
        ).x.reshape(shape)

    def _own_nodes(self, cases: Cases) -> csr_array:
        columns = np.array([[self._columns.get(key, -1) for key in row] for row in _own_keys(cases)])
        rows, nodes = np.nonzero(columns >= 0)
        spread = np.array([*_OWN_NODES.values()])[nodes]
        return csr_array((spread, (rows, columns[rows, nodes])), (len(columns), len(self._columns)))


def _own_keys(cases: Cases) -> list[tuple[tuple[object, ...], ...]]:
    """For each case and node, its values; or nothing, if none of them is known."""
    known = cases.evidence | cases.clues
    by_node = (zip(*(known[name].tolist() for name in node), strict=True) for node in _OWN_NODES)
    keyed = ([(number, *values) if any(values) else () for values in rows] for number, rows in enumerate(by_node))
    return [*zip(*keyed, strict=True)]


def _shared_scores(cases: Cases) -> Floats:
    """[cases, main and alongside, activities]."""
    learned, company = built_in().scores(cases.evidence), cases.evidence["company"]
    scores = np.stack((learned[:, :-1], np.full_like(learned[:, :-1], SELDOM_ALONGSIDE)), axis=1)
    has_children = (company > 0) & ((company - 1) & _WITH_CHILDREN > 0)
    scores[has_children, 1, _CHILDCARE] = learned[has_children, -1]
    for kind, labels in cases.clues.items():
        for label in set(labels) - {""}:
            if (weights := vocabulary.clue_weights(kind, label)).any():
                scores[labels == label] += weights
    return scores
