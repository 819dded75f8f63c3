"""Tests of how unlikely a count is by chance. *Evidence* is minus the natural logarithm of a p-value."""

from math import exp, lgamma, log, log1p

LEVEL = 0.05  # a bound on the chance that a log with nothing in it gives any finding of one sort


def p_value(evidence: float) -> float:
    """Evidence as a p-value with two significant digits.

    >>> p_value(3.0)
    0.05
    """
    return float(f"{exp(-min(max(evidence, 0), 700)):.2g}")


def is_convincing(evidence: float) -> bool:
    """Whether evidence reaches the level at which a finding is reported."""
    return evidence >= -log(LEVEL)


def binomial_evidence(hits: float, trials: float, chance: float) -> float:
    """The evidence in `hits` or more successes out of `trials`, each of which has this `chance`.

    The tail is bounded by a geometric series, so the evidence is never overstated.

    >>> p_value(binomial_evidence(10, 10, 0.5))
    0.00098
    """
    if hits <= trials * chance or chance >= 1:
        return 0.0
    first = log_choose(trials, hits) + hits * log(chance) + (trials - hits) * log1p(-chance)
    return _tail(first, (trials - hits) / (hits + 1) * chance / (1 - chance))


def fisher_evidence(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    """The evidence that the first rate is the higher, by Fisher's exact test. It is never overstated.

    >>> p_value(fisher_evidence(5, 5, 0, 5))
    0.004
    """
    if hits * other_trials <= other_hits * trials:
        return 0.0
    ways = log_choose(trials, hits) + log_choose(other_trials, other_hits)
    ratio = (trials - hits) * other_hits / ((hits + 1) * (other_trials - other_hits + 1))
    return _tail(ways - log_choose(trials + other_trials, hits + other_hits), ratio)


def log_choose(total: float, chosen: float) -> float:
    """The natural logarithm of the number of ways to choose some items out of a total."""
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)


def _tail(log_first_term: float, ratio: float) -> float:
    """The evidence in a geometric series of probabilities with this first term and ratio."""
    return max(0.0, log1p(-ratio) - log_first_term) if ratio < 1 else 0.0
