"""MUSCLE's three stages, for each of many families of sequences.

1. A guide tree from k-mer distances, and a progressive alignment along it.
2. A second tree from that alignment's distances, and a second alignment. The better of the two is kept.
3. Refinement: cut each branch of the tree in turn, realign the two parts, and keep what raises the score.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from lpami.miners.alignment.profiles import Sequences, merge
from lpami.miners.alignment.trees import WORDS, Tree, cluster, measure
from lpami.miners.output import FINISHED, Output, Space, new_outputs, new_space, next_task, reserve, stopped
from lpami.miners.running import Budget, run_together
from lpami.model.arrays import Ids, Ints, ids, offsets, run_numbers
from lpami.model.errors import InputError, Message, Option
from lpami.model.graphs.alignments import Alignment
from lpami.model.graphs.labelled import Label, number_alphabetically
from lpami.model.limits import Limits
from lpami.runtime.compiled import fetch_and_add, kernel
from lpami.runtime.progress import Progress, silent

MOST_ROUNDS = 16


def align(sequences: Iterable[Sequence[Label]], limits: Limits | None = None) -> Alignment:
    """Set sequences of labels, such as a week's days, out in columns, so that like stands under like.

    >>> align([["home", "gym", "work"], ["home", "work"]]).rows
    (('home', 'gym', 'work'), ('home', None, 'work'))
    """
    listed = [*map(tuple, sequences)]
    number = number_alphabetically(chain.from_iterable(listed))
    if None in number:
        raise InputError("None stands for a gap, so it cannot be a label.")
    start = ids(offsets([*map(len, listed)]))
    labels = ids([number[label] for label in chain.from_iterable(listed)])
    columns = find_columns(labels, start, ids([0, len(listed)]), limits or Limits())
    return Alignment.of(listed, [part.tolist() for part in np.split(columns, start[1:-1])][: len(listed)])


def find_columns(labels: Ids, start: Ids, family_start: Ids, limits: Limits, progress: Progress = silent) -> Ids:
    """Each item's column. Sequence s begins at item `start[s]`, and family f at sequence `family_start[f]`."""
    family, bound = run_numbers(start[family_start]).astype(np.int64), int(labels.max(initial=0)) + 1
    known, number = np.unique(family * bound + labels, return_inverse=True)
    label_start = np.searchsorted(known, np.arange(len(family_start)) * bound)
    sequences = Sequences(start, ids(number - label_start[family]), np.empty_like(labels))
    budget = Budget(limits, progress, Message("Choose a shorter ", Option("granularity"), " or period"))
    outputs, largest = new_outputs(budget.bytes), int(np.diff(family_start).max(initial=0))
    shared = (sequences, family_start, ids(np.diff(label_start)), np.empty_like(labels))

    def work(output: Output) -> partial[None]:
        tree = Tree(*np.zeros((len(Tree._fields), 2 * largest + 1), np.int64))
        return partial(_align_all, *shared, tree, np.zeros(WORDS, np.int64), new_space(output), output)

    counters = outputs[0].shared
    run_together([*map(work, outputs)], counters, budget, "Aligning days", FINISHED, len(family_start) - 1)
    return sequences.column


@kernel
def _align_all(
    sequences: Sequences,
    family_start: Ids,
    labels: Ids,
    saved: Ids,
    tree: Tree,
    bag: Ints,
    space: Space,
    output: Output,
) -> None:
    while not stopped(output):
        family = next_task(output)
        if family >= len(labels):
            return
        low, high, score = family_start[family] + 0, family_start[family + 1] + 0, -1
        items = slice(sequences.start[low], sequences.start[high])
        for stage in range(2 if high > low else 0):
            if not reserve(output, space, (high - low) ** 2):
                return
            measure(sequences, low, high - low, stage > 0, bag, space.words, output)
            cluster(tree, low, high - low, space.words, output)
            _copy(sequences.column[items], saved[items])
            its_score = _align_along(sequences, tree, low, high, labels[family], space, output)
            if its_score < score:
                _copy(saved[items], sequences.column[items])
            score = its_score
        _refine(sequences, tree, high - low, labels[family], space, output)
        fetch_and_add(output.shared, FINISHED, 1)


@kernel
def _copy(source: Ids, target: Ids) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def _align_along(
    sequences: Sequences, tree: Tree, low: int, high: int, labels: int, space: Space, output: Output
) -> int:
    """Return the score, which is the sum of those at the joins."""
    for sequence in range(low, high):
        for item in range(sequences.start[sequence], sequences.start[sequence + 1]):
            sequences.column[item] = item - sequences.start[sequence]
    score = 0
    for join in range(high - low - 1):
        if not stopped(output):
            left, right = (
                tree.order[tree.first[join] : tree.middle[join]],
                tree.order[tree.middle[join] : tree.last[join]],
            )
            score += _merge(sequences, left, right, labels, space, output, False)
    return score


@kernel
def _refine(sequences: Sequences, tree: Tree, count: int, labels: int, space: Space, output: Output) -> None:
    """Go round the branches until a whole round of them gains nothing."""
    branches, without_gain = 2 * (count - 1) if count > 2 else 0, 0
    for attempt in range(MOST_ROUNDS * branches):
        if without_gain == branches or stopped(output):
            return
        join = attempt % branches // 2
        first, last = (tree.middle[join], tree.last[join]) if attempt % 2 else (tree.first[join], tree.middle[join])
        gain = _merge(sequences, tree.order[first:last], tree.order[last : count + first], labels, space, output, True)
        without_gain = 0 if gain else without_gain + 1


@kernel
def _merge(
    sequences: Sequences, left: Ints, right: Ints, labels: int, space: Space, output: Output, again: bool
) -> int:
    few, many = (left, right) if len(left) <= len(right) else (right, left)
    return merge(sequences, few, many, labels, space, output, again)
