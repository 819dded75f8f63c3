"""The network's evidence nodes. Each holds a number for every case, of which 0 means that it is not known."""

from collections.abc import Sequence

import numpy as np

from lpami.model.arrays import Ints
from lpami.model.time.spans import runs

STOPS = (
    *("home", "work", "someone's home", "restaurant", "place of worship", "grocery", "shop", "school", "outdoors"),
    *("library", "bank", "gym", "post office", "other place", "elsewhere"),  # the last is any but home and work
)
WAYS = ("driving", "passenger", "on foot", "bus", "train", "bicycle", "other vehicle", "in vehicle")  # the last is any
PLACES = ("", *STOPS, *WAYS)
COMPANIONS = ("partner", "children", "family", "friends", "colleagues", "others")
_MINUTES = (1, 3, 6, 11, 16, 21, 31, 46, 61, 91, 121, 181, 301)

Evidence = dict[str, Ints]
NEIGHBOURS = ("before", "after", "earlier", "later", "origin", "destination")


def company(companions: Sequence[str]) -> int:
    """The value of the company node for some of COMPANIONS. It is 1 for none of them, which is being alone."""
    return 1 + sum(1 << COMPANIONS.index(each) for each in set(companions))


def length_of(minutes: np.ndarray) -> Ints:
    """The value of the length node: 0 for under a minute, and up to 13 for over five hours."""
    return np.searchsorted(_MINUTES, minutes, "right")


def clock_evidence(minute: Ints, weekday: Ints) -> Evidence:
    """The nodes of time, from the minute of the day and the weekday, of which Monday is 0."""
    return {
        "hour": minute // 60 % 24 + 1,
        "part": minute // 180 % 8 + 1,
        "weekday": weekday + 1,
        "weekend": (weekday >= 5) + 1,
    }


def with_neighbours(place: Ints, company: Ints, minutes: Ints, chain: Ints) -> Evidence:
    """For episodes in order, of which those with one number in `chain` follow each other.

    Each gets the evidence of the two episodes on either side, and of the whole stops from and to which it leads.
    """
    own, number = {"place": place, "company": company, "length": length_of(minutes)}, np.arange(len(place))
    first, beyond = runs(place, chain)
    stop = own | {"length": length_of(np.repeat(np.add.reduceat(minutes, first), beyond - first))}
    is_stop, start, end = place <= len(STOPS), np.repeat(first, beyond - first), np.repeat(beyond, beyond - first)
    last_stop = np.append(-1, np.maximum.accumulate(np.where(is_stop, number, -1)))
    next_stop = np.append(np.minimum.accumulate(np.where(is_stop, number, len(place))[::-1])[::-1], len(place))
    others = (number - 1, number + 1, number - 2, number + 2, last_stop[start], next_stop[end])
    evidence = own | {"stop": stop["length"]}
    for name, other in zip(NEIGHBOURS, others, strict=True):
        is_there = (other >= 0) & (other < len(place)) & (chain[other.clip(0, len(place) - 1)] == chain)
        source = stop if name in ("origin", "destination") else own
        evidence |= {
            f"{name} {what}": np.where(is_there, values[other * is_there], 0) for what, values in source.items()
        }
    return evidence
