"""The method of Hoang, Tran, Nguyen and Tran (2019): cluster, retrieve, vote on a time for each cluster, sort."""

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.model.time.parts_of_day import PARTS, part_of
from lpami.recognition.arranging.retrieval import PastFeatures
from lpami.recognition.arranging.timing import Times

RANK_LIST = 50
SPAN = 120  # minutes


def votes(alike: Floats) -> Floats:
    """The past photos on each one's rank list have a vote, and so have any that tie with its last."""
    last = np.partition(alike, place := -min(RANK_LIST, alike.shape[1]))[:, [place]]
    return np.where(alike >= last, np.maximum(alike, 1e-6), 0).astype(np.float32)


def sorted_by_vote(voted: Floats, clusters: list[Ints], past: PastFeatures) -> tuple[list[Ints], Ints, Times]:
    """The clusters in order; and for each photo its cluster's winning part of the day, and its winning span."""
    shares = voted / voted.sum(axis=1, keepdims=True)
    weights = [shares[members].mean(axis=0) for members in clusters]
    starts = np.array([np.bincount(past.minute // SPAN, each).argmax() * SPAN for each in weights])
    parts = np.array([np.bincount(part_of(past.minute), each, len(PARTS)) for each in weights])
    order = np.argsort(starts, kind="stable")
    of_photo = np.repeat(order, [len(clusters[each]) for each in order])
    start = starts[of_photo]
    times = Times(start + SPAN // 2, start, start + SPAN - 1, parts[of_photo].max(axis=1))
    return [clusters[each] for each in order], parts[of_photo].argmax(axis=1), times
