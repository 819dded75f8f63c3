"""Turns one person's clues into cases. A case is all that is known of one moment or interval."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lpami.derive.timeuse import vocabulary
from lpami.derive.timeuse.clues import Tracks
from lpami.derive.timeuse.evidence import PLACES, Evidence, clock_evidence, length_of, with_neighbours
from lpami.model.arrays import Ints
from lpami.model.time.local_time import EPOCH_DAY, weekday_of
from lpami.model.time.spans import DAY, HOUR, MINUTE, aligned
from lpami.model.time.tracks import Track

LONGEST_EPISODE = 4 * HOUR  # a longer stretch in one place is taken to hold several activities
LONGEST_BREAK = 10 * MINUTE  # between two stretches that count as neighbours
SLOT = 15 * MINUTE
_HOLDS_MANY_EPISODES = [PLACES.index(name) for name in ("", "home", "work", "someone's home")]
_NEVER_SEEN = ("company", "earlier", "later", "before length", "after length")  # what only the survey knows


class Clue(NamedTuple):
    """One sort of clue for some cases: case i has `labels[numbers[i]]`. The first label is "", for not known."""

    labels: Sequence[str]
    numbers: Ints

    def mapped(self, number_of: Callable[[str], int]) -> Ints:
        """`number_of` each case's label. It is called once for each label that some case has."""
        numbers = np.zeros(len(self.labels), np.int64)
        for used in np.flatnonzero(np.bincount(self.numbers)).tolist():
            numbers[used] = number_of(self.labels[used])
        return numbers[self.numbers]


@dataclass(frozen=True)
class Cases:
    """Some cases in columns: the evidence in the survey's terms, and the clues in the log's own words."""

    evidence: Evidence
    clues: dict[str, Clue]

    def __len__(self) -> int:
        return len(self.evidence["hour"])

    def take(self, chosen: Ints) -> "Cases":
        """The cases at these positions."""
        return Cases(
            {name: values[chosen] for name, values in self.evidence.items()},
            {name: Clue(clue.labels, clue.numbers[chosen]) for name, clue in self.clues.items()},
        )

    def distinct(self) -> tuple["Cases", Ints]:
        """Each different case once, and the position among those of each of these."""
        keys = _row_keys([*self.evidence.values(), *(clue.numbers for clue in self.clues.values())], len(self))
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        return self.take(first), which


class Life:
    """One person's clues, which can be asked about any time. `clues` has a flat track for each of CLUES."""

    def __init__(self, clues: Tracks) -> None:
        self._clues = clues

    def slots(self) -> Track:
        """All the time of which a place, a motion or a scene is known, cut at each quarter of an hour."""
        return self._stretches.cut(SLOT)

    def offset_near(self, local: int) -> int:
        """The seconds east of UTC of the last stretch that starts before a local time, or else of the first."""
        stretches = self._stretches
        if not len(stretches):
            return 0
        return int(stretches.offset[max(int((stretches.local_start <= local).sum()) - 1, 0)])

    def cases(
        self, start: Ints, end: Ints, said: Sequence[Mapping[str, str]] = (), *, as_moments: bool | np.ndarray = False
    ) -> Cases:
        """A case for each interval, which is given in microseconds since 1970 by the local clock.

        `said` has, for each interval, the clues that the user gave; they take the place of the log's. An interval is
        taken for a whole activity, whose length is evidence too, except where `as_moments` is set.
        """
        middle, stretches = (start + end) // 2, self._stretches
        clues = {
            name: _clue_at(track, middle, [each.get(name) for each in said]) for name, track in self._clues.items()
        }
        place = _places(clues)
        stretch = replace(stretches, label=np.arange(len(stretches))).at(middle)

        # A short stay away from home and work is one activity, so its start, length and neighbours are evidence.
        is_short = stretches.end - stretches.start <= LONGEST_EPISODE
        is_single = is_short & ~np.isin(stretches.label, _HOLDS_MANY_EPISODES)
        is_whole = np.append(np.where(is_single, stretches.label, -1), -1)[stretch] == place
        stretch = np.where(is_whole, stretch, -1)
        evidence = {name: np.append(values, 0)[stretch] for name, values in self._surroundings.items()}
        clock = np.where(is_whole, np.append(stretches.local_start, 0)[stretch], np.where(as_moments, middle, start))

        length = length_of(np.where(as_moments, 0, (end - start) // MINUTE))
        evidence |= clock_evidence(clock % DAY // MINUTE, weekday_of(clock // DAY + EPOCH_DAY)) | {
            "place": place,
            "company": clues["companion"].mapped(vocabulary.company_named),
            "length": np.where(length > 0, length, evidence["length"]),
            "stop": np.maximum(evidence["stop"], length),
        }
        return Cases(evidence, clues)

    @cached_property
    def _stretches(self) -> Track:
        """Each stretch of time in one sort of place or on one ride. Its labels are PLACES."""
        tracks = {name: self._clues[name] for name in ("scene", "motion", "place")}
        cuts, active = aligned([(track.start, track.end) for track in tracks.values()])
        known = np.flatnonzero((active >= 0).any(axis=0))
        offset, clues = np.zeros(len(known), np.int64), {}
        for (name, track), on in zip(tracks.items(), active[:, known], strict=True):
            offset = np.where(on >= 0, np.append(track.offset, 0)[on], offset)
            clues[name] = Clue(["", *track.labels], np.append(track.label, -1)[on] + 1)
        return Track(PLACES, _places(clues), cuts[known], cuts[known + 1], offset).flat()

    @cached_property
    def _surroundings(self) -> Evidence:
        """For each stretch: its length, and the places before and after it."""
        stretches = self._stretches
        if not len(stretches):
            return dict.fromkeys(("length", "stop"), stretches.label)
        chain = np.cumsum(np.append(False, stretches.start[1:] - stretches.end[:-1] > LONGEST_BREAK))
        minutes = np.maximum((stretches.end - stretches.start) // MINUTE, 1)
        around = with_neighbours(stretches.label, np.zeros_like(minutes), minutes, chain)
        return {name: values for name, values in around.items() if not any(word in name for word in _NEVER_SEEN)}


def _clue_at(track: Track, local: Ints, said: Sequence[str | None]) -> Clue:
    """What a track has at some local times, except where something else was said."""
    labels, numbers = ["", *track.labels], track.at(local) + 1
    if given := {case: label for case, label in enumerate(said) if label is not None}:
        number_of = {label: number for number, label in enumerate(labels)}
        labels += [label for label in dict.fromkeys(given.values()) if label not in number_of]
        number_of = {label: number for number, label in enumerate(labels)}
        numbers[[*given]] = [number_of[label] for label in given.values()]
    return Clue(labels, numbers)


def _places(clues: Mapping[str, Clue]) -> Ints:
    """Each case's number among PLACES: that of its ride, or else of its place, or else of what its scene shows."""
    way, place = clues["motion"].mapped(vocabulary.way_named), clues["place"].mapped(vocabulary.place_named)
    shown = clues["scene"].mapped(lambda scene: vocabulary.place_named(scene, ""))
    return np.where(way > 0, way, np.where(place > 0, place, shown))


def _row_keys(columns: Iterable[Ints], rows: int) -> Ints:
    """A number for each row, equal just where the rows are. No value is negative."""
    keys, bound = np.zeros(rows, np.int64), 1
    for column in columns:
        values = int(column.max(initial=0)) + 1
        if bound * values >= 1 << 63:
            keys, bound = np.unique(keys, return_inverse=True)[1], rows
        keys, bound = keys * values + column, bound * values
    return keys
