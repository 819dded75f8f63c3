"""The chance of each activity in a case, from the shared network, the phone's clues and what one person has taught.

Each activity has two scores: as the main one, where the activities compete, and as going on alongside, where they do
not. A person's lessons add weights of their own to both, by logistic regression with a penalty on large weights.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpami.derive.timeuse import vocabulary
from lpami.derive.timeuse.activities import ACTIVITIES
from lpami.derive.timeuse.cases import Cases, Life
from lpami.derive.timeuse.evidence import COMPANIONS
from lpami.derive.timeuse.minimising import minimum
from lpami.derive.timeuse.network import built_in
from lpami.model.arrays import Doubles, Floats, Ints
from lpami.model.inference import Lesson

SELDOM_ALONGSIDE = -6.0  # an activity's score as going on alongside, before any evidence
MAIN_PENALTY, ALONGSIDE_PENALTY = 3.0, 0.3  # on the squares of a person's own weights
_CHILDCARE, _WITH_CHILDREN = ACTIVITIES.index("caring for children"), 1 << COMPANIONS.index("children")
# A person's own context nodes, and how far a lesson spreads to the other cases that have the same value of each.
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
_MOST_CLOCK_VALUES = 25


class PersonalModel:
    """A model that has learned from some `examples`, and from the `activities` that were going on in each.

    It has a row of weights for each value of an own node that some example has. Row 0, for any other, is zero.
    """

    def __init__(self, examples: Cases | None = None, activities: Sequence[Sequence[str]] = ()) -> None:
        self._label_numbers: dict[str, dict[str, int]] = {}
        self._keys = np.zeros(0, np.int64)
        if examples is not None and len(examples):
            self._learn(examples, activities)

    @classmethod
    def taught(cls, life: Life, lessons: Sequence[Lesson]) -> "PersonalModel":
        """Each lesson teaches as an interval and also as a moment, since it is moments that are asked about later."""
        if not lessons:
            return cls()
        twice = 2 * sorted(lessons, key=lambda lesson: lesson.start)
        start, end = np.array([lesson.local_times for lesson in twice], np.int64).T
        as_moments = np.arange(len(twice)) < len(lessons)
        examples = life.cases(start, end, [lesson.said for lesson in twice], as_moments=as_moments)
        return cls(examples, [lesson.activities for lesson in twice])

    def chances(self, cases: Cases) -> tuple[Floats, Floats]:
        """Two arrays of [cases, ACTIVITIES]: the chance that each is the main one, and that it is going on at all."""
        main, alongside = _shared_scores(cases)
        if len(self._keys):
            rows = self._rows(cases)
            main += _own_scores(self._main_weights, rows)
            alongside += _own_scores(self._alongside_weights, rows)
        as_main = np.exp(_log_softmax(main))
        return as_main, 1 - (1 - as_main) * (1 - _logistic(alongside))

    def _learn(self, examples: Cases, activities: Sequence[Sequence[str]]) -> None:
        for name, clue in examples.clues.items():
            used = {clue.labels[number] for number in clue.numbers.tolist()}
            self._label_numbers[name] = {label: number for number, label in enumerate(sorted({"", *used}))}
        keys = self._keys_of(examples)
        self._keys = np.unique(keys[keys > 0])
        done = np.zeros((len(examples), len(ACTIVITIES)))
        for row, names in zip(done, activities, strict=True):
            row[[ACTIVITIES.index(name) for name in names]] = 1
        counts = done.sum(axis=1, keepdims=True)
        regression = _Regression(self._rows(examples), len(self._keys) + 1)
        main, alongside = _shared_scores(examples)
        self._main_weights = regression.fit_main(main, done / np.maximum(counts, 1)).astype(np.float32)
        self._alongside_weights = regression.fit_alongside(alongside, done * (counts > 1)).astype(np.float32)

    def _rows(self, cases: Cases) -> Ints:
        """[own nodes, cases]: the row of weights for each."""
        keys = self._keys_of(cases)
        found = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[found] == keys, found + 1, 0)

    def _keys_of(self, cases: Cases) -> Ints:
        """[own nodes, cases]: a number for the node and its value, or 0 if none of its parts is known."""
        digits = {name: (cases.evidence[name], _MOST_CLOCK_VALUES) for name in ("hour", "part", "weekend")}
        for name, known in self._label_numbers.items():
            digits[name] = _numbers_among(known, cases, name), len(known) + 1
        keys = np.zeros((len(_OWN_NODES), len(cases)), np.int64)
        for number, node in enumerate(_OWN_NODES):
            value = keys[number]
            for digit, base in map(digits.__getitem__, node):
                value = value * base + digit
            keys[number] = np.where(value > 0, value * len(_OWN_NODES) + number, 0)
        return keys


class _Regression:
    """Fits a person's own weights. `rows` is [own nodes, examples], among `row_count` rows of weights.

    Examples that have the same rows form a group, and the weights are summed once for each group.
    """

    def __init__(self, rows: Ints, row_count: int) -> None:
        self._rows, group = np.unique(rows, axis=1, return_inverse=True)
        self._group = group.ravel()
        self._group_cells = _cells(self._group)
        self._row_cells = [_cells(of_node) for of_node in self._rows if of_node.any()]
        self._spread = np.zeros((row_count, 1))  # of each row's node
        self._spread[rows, 0] = np.array([*_OWN_NODES.values()])[:, None]
        self._spread[0] = 0

    def fit_main(self, shared: Floats, shares: Doubles) -> Doubles:
        """`shares` divides each example among its activities. An example with none teaches nothing."""
        is_taught = shares.any(axis=1, keepdims=True)

        def loss(weights: Doubles) -> tuple[float, Doubles]:
            logs = _log_softmax(shared + self._scores(weights))
            gradient = self._spread * self._by_row(np.exp(logs) * is_taught - shares)
            return MAIN_PENALTY * (weights**2).sum() / 2 - (shares * logs).sum(), gradient + MAIN_PENALTY * weights

        return minimum(loss, MAIN_PENALTY + self._curvature(shares))

    def fit_alongside(self, shared: Floats, was_on: Doubles) -> Doubles:
        """`was_on` is 1 for each activity of an example that has several."""

        def loss(weights: Doubles) -> tuple[float, Doubles]:
            chances = _logistic(shared + self._scores(weights))
            value = -np.log(np.abs(1 - was_on - chances).clip(1e-300)).sum()
            gradient = self._spread * self._by_row(chances - was_on)
            return ALONGSIDE_PENALTY * (weights**2).sum() / 2 + value, gradient + ALONGSIDE_PENALTY * weights

        return minimum(loss, ALONGSIDE_PENALTY + self._curvature(was_on + _logistic(shared)))

    def _scores(self, weights: Doubles) -> Doubles:
        return _own_scores(weights, self._rows).take(self._group, axis=0)

    def _curvature(self, chances: Doubles) -> Doubles:
        """Roughly, for a fit whose chances add up to these over the examples of each row."""
        return self._spread**2 * self._by_row(chances) / 2

    def _by_row(self, values: Doubles) -> Doubles:
        """Sums [examples, activities] over the examples that use each row of weights."""
        by_group = np.bincount(self._group_cells, values.ravel())
        sums = np.zeros(len(self._spread) * len(ACTIVITIES))
        for cells in self._row_cells:
            sums += np.bincount(cells, by_group, len(sums))
        return sums.reshape(-1, len(ACTIVITIES))


def _cells(rows: Ints) -> Ints:
    """The positions of these rows' cells in a flattened array that has a column for each activity."""
    return (rows[:, None] * len(ACTIVITIES) + np.arange(len(ACTIVITIES))).ravel()


def _numbers_among(known: dict[str, int], cases: Cases, clue: str) -> Ints:
    """Labels that are not known share the number after the last."""
    return cases.clues[clue].mapped(lambda label: known.get(label, len(known)))


def _own_scores(weights: NDArray[Any], rows: Ints) -> NDArray[Any]:
    scores = np.zeros((rows.shape[1], weights.shape[1]), weights.dtype)
    for spread, of_node in zip(_OWN_NODES.values(), rows, strict=True):
        if of_node.any():
            scores += (spread * weights).take(of_node, axis=0)
    return scores


def _shared_scores(cases: Cases) -> tuple[Floats, Floats]:
    """Each activity's score as the main one and as going on alongside, before any lesson."""
    learned, company = built_in().scores(cases.evidence), cases.evidence["company"]
    main, alongside = learned[:, :-1].copy(), np.full((len(cases), len(ACTIVITIES)), SELDOM_ALONGSIDE, np.float32)
    has_children = (company > 0) & ((company - 1) & _WITH_CHILDREN > 0)
    alongside[has_children, _CHILDCARE] = learned[has_children, -1]
    for name, clue in cases.clues.items():
        weights = np.zeros((2, len(clue.labels), len(ACTIVITIES)), np.float32)
        for used in np.flatnonzero(np.bincount(clue.numbers)).tolist():
            weights[:, used] = vocabulary.clue_weights(name, clue.labels[used])
        for scores, of_labels in zip((main, alongside), weights, strict=True):
            if of_labels.any():
                scores += of_labels.take(clue.numbers, axis=0)
    return main, alongside


def _log_softmax(scores: NDArray[Any]) -> NDArray[Any]:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def _logistic(scores: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-60, 60))))
