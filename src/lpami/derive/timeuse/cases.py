"""What one person's log says of some moments or intervals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lpami.derive.timeuse import evidence as nodes
from lpami.derive.timeuse import vocabulary
from lpami.derive.timeuse.evidence import PLACES, Evidence
from lpami.model.arrays import Ints
from lpami.model.time.local_time import EPOCH_DAY, weekday_of
from lpami.model.time.spans import DAY, HOUR, MINUTE, aligned
from lpami.model.time.tracks import Track

CLUES = ("place", "motion", "scene", "companion", "call", "message", "music", "charging")
LONGEST_EPISODE, LONGEST_BREAK, SLOT = 4 * HOUR, 10 * MINUTE, 15 * MINUTE
_HOLDS_MANY_EPISODES = [PLACES.index(name) for name in ("", "home", "work", "someone's home")]
_NEVER_SEEN = ("company", "earlier", "later", "before length", "after length")


@dataclass(frozen=True)
class Cases:
    evidence: Evidence
    clues: dict[str, np.ndarray]  # each case's label, or ""

    def take(self, chosen: Ints) -> "Cases":
        return Cases(*({name: values[chosen] for name, values in part.items()} for part in (self.evidence, self.clues)))


class Observations:
    """`tracks` has a flat one for each of CLUES."""

    def __init__(self, tracks: Mapping[str, Track]) -> None:
        self._tracks = tracks

    def slots(self) -> Track:
        """All the time of which a place, a motion or a scene is known, in short pieces."""
        return self._episodes[0].cut(SLOT)

    def offset_near(self, local: int) -> int:
        """That of the last episode before a local time, or else of the first."""
        episodes = self._episodes[0]
        return int(episodes.offset[max(int((episodes.local_start <= local).sum()) - 1, 0)]) if len(episodes) else 0

    def cases(self, start: Ints, end: Ints, said: Mapping[str, str] = {}, *, as_moments: bool = False) -> Cases:
        """From local times. What the user has `said` takes the place of what the log does.

        Unless they are taken `as_moments`, intervals are whole episodes, whose length is evidence too.
        """
        middle, (episodes, around) = (start + end) // 2, self._episodes
        clues = {kind: np.array([*track.labels, ""], object)[track.at(middle)] for kind, track in self._tracks.items()}
        clues |= {kind: np.full(len(start), label, object) for kind, label in said.items()}
        place, episode = _places(clues), replace(episodes, label=np.arange(len(episodes))).at(middle)
        evidence = {name: np.append(values, 0)[episode] for name, values in around.items()}
        is_whole = (evidence["place"] == place) & ~np.isin(place, _HOLDS_MANY_EPISODES)
        is_whole &= np.append(episodes.end - episodes.start, 0)[episode] <= LONGEST_EPISODE
        evidence = {name: values * is_whole for name, values in evidence.items()}
        clock = np.where(is_whole, np.append(episodes.local_start, 0)[episode], middle if as_moments else start)
        if not as_moments:
            length = nodes.length_of((end - start) // MINUTE)
            evidence |= {
                "length": np.where(length > 0, length, evidence["length"]),
                "stop": np.maximum(evidence["stop"], length),
            }
        companion = _each(lambda text: vocabulary.company_named(text) if text else 0, clues["companion"])
        clocks = nodes.clock_evidence(clock % DAY // MINUTE, weekday_of(clock // DAY + EPOCH_DAY))
        return Cases(evidence | clocks | {"place": place, "company": companion}, clues)

    @cached_property
    def _episodes(self) -> tuple[Track, Evidence]:
        """Stretches in one place or on one ride, with what lies around each."""
        tracks = {kind: self._tracks[kind] for kind in ("scene", "motion", "place")}
        cuts, active = aligned([(track.start, track.end) for track in tracks.values()])
        known, offset = np.flatnonzero((active >= 0).any(axis=0)), np.zeros(active.shape[1], np.int64)
        clues = {}
        for (kind, track), on in zip(tracks.items(), active, strict=True):
            offset = np.where(on >= 0, np.append(track.offset, 0)[on], offset)
            clues[kind] = np.array([*track.labels, ""], object)[np.append(track.label, -1)[on[known]]]
        episodes = Track(PLACES, _places(clues), cuts[known], cuts[known + 1], offset[known]).flat()
        if not len(episodes):
            return episodes, {"place": episodes.label, "length": episodes.label, "stop": episodes.label}
        chain = np.cumsum(np.append(False, episodes.start[1:] - episodes.end[:-1] > LONGEST_BREAK))
        minutes = np.maximum((episodes.end - episodes.start) // MINUTE, 1)
        around = nodes.with_neighbours(episodes.label, 0 * minutes, minutes, chain)
        return episodes, {name: values for name, values in around.items() if not any(w in name for w in _NEVER_SEEN)}


def _places(clues: Mapping[str, np.ndarray]) -> Ints:
    """A ride; or else the place; or else what the scene shows."""
    way, place = _each(vocabulary.way_named, clues["motion"]), _each(vocabulary.place_named, clues["place"])
    shown = _each(lambda scene: vocabulary.place_named(scene, ""), clues["scene"])
    return np.where(way > 0, way, np.where(place > 0, place, shown))


def _each(number: Callable[[str], int], labels: np.ndarray) -> Ints:
    known = {label: number(label) for label in set(labels)}
    return np.fromiter(map(known.__getitem__, labels), np.int64, len(labels))
