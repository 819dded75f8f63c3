"""From clusters to an order: splits the scenes that happen twice, orders the occasions, and then each one's photos."""

from collections.abc import Iterator

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.recognition.arranging.habits import SLOT, Habits
from lpami.recognition.arranging.retrieval import PastFeatures
from lpami.recognition.arranging.timing import rising_path, stretch_chances

VALLEY = 0.4  # of the lower peak: the time between two occasions is at most this likely
LEAST_SHARE = 0.2
USUALLY_TWICE = 0.8  # of the days that have the scene
EVEN = 0.15  # photos that look the same are split only if each time has about half of them
CLEAR_VALLEY = 0.1
TOLD_APART = 0.4
OTHER_OCCASION = 0.02  # what is left of a match with the scene's other occasion


def occasions_in_order(
    clusters: list[Ints], alike: Floats, matches: Floats, own: Habits, past: PastFeatures
) -> tuple[list[Ints], Floats, Ints]:
    """Each occasion's photos in order, the chance of each slot for it, and its stretch of the day.

    `own` has the habits of single photos.
    """
    occasions, their_matches = [], []
    for cluster in clusters:
        for members, mask in _split(cluster, own, past):
            occasions.append(members)
            their_matches.append(matches[members].mean(axis=0) * mask)
    habits, sizes = Habits(np.array(their_matches, np.float32), past), np.array([*map(len, occasions)])
    gains = habits.precedence * np.outer(sizes, sizes)
    order = best_order(gains, -habits.precedence @ sizes)
    order, stretch = _with_stretches(
        order, gains * 2 / max(sizes.sum() - 1, 1), stretch_chances(habits.times) * sizes[:, None]
    )
    neighbours = [np.zeros(0, np.int64), *(occasions[each] for each in order), np.zeros(0, np.int64)]
    threes = zip(neighbours, neighbours[1:], neighbours[2:], strict=False)
    return (
        [_inside(before, members, after, alike, own) for before, members, after in threes],
        habits.times[order],
        stretch[order],
    )


def best_order(gains: Floats, lateness: Floats) -> list[int]:
    """Starts from `lateness`, and moves one item at a time while more is gained by rows that precede their columns."""
    order, has_moved = np.argsort(lateness, kind="stable").tolist(), True
    while has_moved:
        has_moved = False
        for item in [*order]:
            place = order.index(item)
            order.remove(item)
            loss = np.concatenate(([0], np.cumsum(gains[item, order])))
            if loss.min() < loss[place] - 1e-4:
                place, has_moved = int(loss.argmin()), True
            order.insert(place, item)
    return [*order]


def _with_stretches(order: list[int], gains: Floats, chances: Floats) -> tuple[list[int], Ints]:
    """The order must agree with the parts of the day, so each occasion takes the part that is best for both."""
    place, stretches = np.argsort(order), np.arange(chances.shape[1])[:, None]
    stretch = rising_path(chances[order])[place]
    for item in order * 3:
        later = np.where(stretch == stretches, place > place[item], stretch > stretches)
        stretch[item] = (chances[item] + np.where(later, 1, -1) @ gains[item]).argmax()
    return sorted(order, key=stretch.__getitem__), stretch


def _split(members: Ints, own: Habits, past: PastFeatures) -> Iterator[tuple[Ints, Floats | float]]:
    """In two, if the scene has two times and its photos tell which is theirs, or if it usually has both in a day."""
    cut, depth = _valley(own.times[members].mean(axis=0))
    earliness = own.times[members, :cut].sum(axis=1)
    early = 0
    if cut and np.ptp(earliness) > TOLD_APART:
        early = int((earliness > 0.5).sum())
    elif cut and depth <= CLEAR_VALLEY and abs(earliness.mean() - 0.5) <= EVEN:
        share = own.when[members, :, :cut].sum(axis=2)
        if np.average(abs(share - 0.5) < 0.45, weights=own.presence[members] + 1e-9) >= USUALLY_TWICE:
            early = min(max(round(float(earliness.sum())), 1), len(members) - 1)
    if 0 < early < len(members):
        ranked, is_early = members[np.argsort(-earliness, kind="stable")], past.minute < cut * SLOT
        yield ranked[:early], np.where(is_early, 1, OTHER_OCCASION)
        yield ranked[early:], np.where(is_early, OTHER_OCCASION, 1)
    else:
        yield members, 1.0


def _valley(times: Floats) -> tuple[int, float]:
    """The slot that best parts two peaks, or 0 if there is just one; and its height, of the lower peak."""
    peak = np.minimum(np.maximum.accumulate(times), np.maximum.accumulate(times[::-1])[::-1])
    depth = np.where(abs(np.cumsum(times) - 0.5) <= 0.5 - LEAST_SHARE, times / peak, 1)
    return int(depth.argmin()) if depth.min() <= VALLEY else 0, float(depth.min())


def _inside(before: Ints, members: Ints, after: Ints, alike: Floats, own: Habits) -> Ints:
    """Each photo leans to when its own matches were, and to the neighbouring occasion that it is more like.

    A scene changes gradually, so that is averaged with the photo's place along the occasion's main line of change.
    """
    lateness = -own.precedence[np.ix_(members, members)].mean(axis=1)
    for neighbours, way in ((before, -1), (after, 1)):
        if len(neighbours):
            lateness += way * alike[np.ix_(members, neighbours)].max(axis=1)
    lateness -= lateness.mean()
    among = alike[np.ix_(members, members)]
    line = np.linalg.eigh(among - among.mean(axis=0) - among.mean(axis=1, keepdims=True) + among.mean())[1][:, -1]
    return members[np.argsort((lateness + 2 * line * (line @ lateness)).round(6), kind="stable")]
