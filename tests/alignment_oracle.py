"""The best multiple alignment, by dynamic programming over all the sequences at once."""

import random
from functools import cache
from itertools import combinations, product


def column_score(cells):
    return sum(4 if a == b else 1 for a, b in combinations([cell for cell in cells if cell is not None], 2))


def score(rows):
    return sum(map(column_score, zip(*rows, strict=True)))


def best_score(sequences):
    @cache
    def best(lengths):
        totals = [0]
        for taken in product(*([0, 1] if length else [0] for length in lengths)):
            if any(taken):
                rest = tuple(length - step for length, step in zip(lengths, taken, strict=True))
                cells = [sequence[at] for sequence, at, step in zip(sequences, rest, taken, strict=True) if step]
                totals.append(best(rest) + column_score(cells))
        return max(totals)

    return best(tuple(map(len, sequences)))


def similar_days(seed, count):
    """One day of six visits, with about a third of them dropped, changed or added to."""
    rng = random.Random(seed)
    model = rng.choices("abcdef", k=6)

    def altered(label):
        return rng.choices([[label], [], [rng.choice("abcdef")], [label, rng.choice("abcdef")]], [7, 1, 1, 1])[0]

    return [[each for label in model for each in altered(label)] for _ in range(count)]
