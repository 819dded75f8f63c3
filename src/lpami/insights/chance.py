"""How unlikely a count is by chance. Evidence is minus the natural logarithm of a p-value."""

from math import exp, lgamma, log, log1p

LEVEL = 0.05  # a bound on the chance that a log with nothing in it gives any finding of one sort


def p_value(evidence: float) -> float:
    return float(f"{exp(-min(max(evidence, 0), 700)):.2g}")


def is_convincing(evidence: float) -> bool:
    return evidence >= -log(LEVEL)


def binomial_evidence(hits: float, trials: float, chance: float) -> float:
    """For this many hits or more. The tail is bounded by a geometric series, which errs on the safe side."""
    if hits <= trials * chance or chance >= 1:
        return 0.0
    first = log_choose(trials, hits) + hits * log(chance) + (trials - hits) * log1p(-chance)
    return _tail(first, (trials - hits) / (hits + 1) * chance / (1 - chance))


def fisher_evidence(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    """That the first rate is the higher, by Fisher's exact test, with its tail bounded likewise."""
    if hits * other_trials <= other_hits * trials:
        return 0.0
    ways = log_choose(trials, hits) + log_choose(other_trials, other_hits)
    ratio = (trials - hits) * other_hits / ((hits + 1) * (other_trials - other_hits + 1))
    return _tail(ways - log_choose(trials + other_trials, hits + other_hits), ratio)


def log_choose(total: float, chosen: float) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)


def _tail(log_first_term: float, ratio: float) -> float:
    return max(0.0, log1p(-ratio) - log_first_term) if ratio < 1 else 0.0
