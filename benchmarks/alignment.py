"""How near the aligner comes to the best possible score, and how long it takes.

python -m benchmarks.alignment
"""

import time

from lpami.miners import align
from tests.alignment_oracle import best_score, score, similar_days

if __name__ == "__main__":
    for count, cases in ((3, 200), (4, 200), (5, 30)):
        families = (similar_days(seed, count) for seed in range(1000, 1000 + cases))
        shares = [score(align(days).rows) / best_score(days) for days in families]
        print(f"{count} days: {shares.count(1)} of {cases} optimal; the worst scores {min(shares):.1%} of the best")
    for count in (31, 365, 3650):
        days, started = similar_days(1, count), time.perf_counter()
        align(days)
        print(f"{count} days: {time.perf_counter() - started:.3f} s")
