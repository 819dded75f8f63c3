"""Predict the category of each person's last 20% of check-ins from all that came before.

python -m benchmarks.prediction nyc_weeks.csv.gz
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.checkins import read_events
from lpami.insights.suggestions.prediction import History, predict

TRAINING_SHARE = 0.8


def histories(path: Path) -> list[History]:
    """One entry per event; repeated rows are one event."""
    by_person, number = defaultdict(list), {}
    for person, label, at, _ in sorted(dict.fromkeys(read_events(path)), key=lambda event: event[2]):
        by_person[person].append(
            (number.setdefault(label, len(number)), 1440 * at.toordinal() + 60 * at.hour + at.minute)
        )
    return [History(*np.array(rows).T.copy()) for rows in by_person.values()]


def markov(past: History) -> list[int]:
    followers, counts = Counter(past.label[1:][past.label[:-1] == past.label[-1]]), Counter(past.label)
    return sorted(counts, key=lambda label: (-followers[label], -counts[label]))


if __name__ == "__main__":
    hits = defaultdict(list)
    for labels, clock in histories(Path(sys.argv[1])):
        for event in range(int(TRAINING_SHARE * len(labels)), len(labels)):
            past = History(labels[:event], clock[:event])
            guesses = {
                "given the time": np.argsort(-predict(past, 0, int(clock[event]))),
                "without it": np.argsort(-predict(past, 0)),
                "a personal Markov chain": markov(past),
            }
            for name, ranked in guesses.items():
                hits[name].append([labels[event] in ranked[:count] for count in (1, 5)])
    for name, rows in hits.items():
        print(f"{name}: top-1 {np.mean(rows, axis=0)[0]:.1%}, top-5 {np.mean(rows, axis=0)[1]:.1%} of {len(rows):,}")
