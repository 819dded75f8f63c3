"""Arranges one day, by the paper's method or by ours. Photos that it cannot tell apart keep their order."""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ints
from lpami.model.reports.arrangements import ArrangingMethod
from lpami.model.time.parts_of_day import part_of
from lpami.recognition.arranging import paper, retrieval
from lpami.recognition.arranging.habits import Habits
from lpami.recognition.arranging.ordering import occasions_in_order
from lpami.recognition.arranging.retrieval import Features, PastFeatures
from lpami.recognition.arranging.timing import Times, times_in_order

VOTERS = 5


class Arranged(NamedTuple):
    """Every column is in the order found."""

    order: Ints  # of the photos as given
    occasion: Ints
    part: Ints
    times: Times
    voters: list[Ints]  # the past photos that counted most


def arrange(features: Features, past: PastFeatures, method: ArrangingMethod = "habits") -> Arranged:
    """Order one day's undated photos and estimate their times, from the dated photos that are like them."""
    usual = retrieval.usual_cosine(past)
    to_past, alike = retrieval.likeness(features, past, usual), retrieval.likeness(features, features, usual)
    clusters = retrieval.clusters(alike)
    if method == "paper":
        votes = paper.votes(to_past)
        occasions, parts, times = paper.sorted_by_vote(votes, clusters, past)
    else:
        votes = retrieval.matches(to_past)
        own = Habits(votes, past)
        occasions, chances, stretches = occasions_in_order(clusters, alike, votes, own, past)
        sizes = [*map(len, occasions)]
        times = times_in_order(np.repeat(chances, sizes, axis=0), np.repeat(stretches, sizes))
        parts = part_of(times.likeliest)
    order = np.concatenate(occasions)
    nearness = (
        votes[photo] / (1 + abs(past.minute - at) / 240) for photo, at in zip(order, times.likeliest, strict=True)
    )
    occasion = np.repeat(np.arange(len(occasions)), [*map(len, occasions)])
    return Arranged(order, occasion, parts, times, [*map(_strongest, nearness)])


def _strongest(votes: np.ndarray) -> Ints:
    best = np.argpartition(-votes, min(VOTERS, len(votes) - 1))[:VOTERS]
    best = best[np.argsort(-votes[best], kind="stable")]
    return np.asarray(best[votes[best] > 0.01])
