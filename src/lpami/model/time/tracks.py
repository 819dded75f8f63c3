"""One person's events of one kind, in columns, and how several such tracks line up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Ints, spans
from lpami.model.time.spans import DAY, SECOND, aligned, runs


@dataclass(frozen=True, eq=False)
class Track:
    """In order of their starts, which are microseconds since 1970. An event with no end ends when it starts."""

    labels: Sequence[str]
    label: Ints
    start: Ints
    end: Ints
    offset: Ints  # seconds east of UTC

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def local_start(self) -> Ints:
        return self.start + self.offset * SECOND

    @cached_property
    def local_end(self) -> Ints:
        return self.end + self.offset * SECOND

    def take(self, chosen: Ints | NDArray[np.bool_]) -> "Track":
        return Track(self.labels, self.label[chosen], self.start[chosen], self.end[chosen], self.offset[chosen])

    def only(self, labels: Sequence[str]) -> "Track":
        """In any letter case."""
        wanted = {label.casefold() for label in labels}
        return self.take(np.array([label.casefold() in wanted for label in self.labels], bool)[self.label])

    def totals(self) -> dict[str, int]:
        """The time of each label."""
        sums = np.bincount(self.label, self.end - self.start, len(self.labels))
        return dict(zip(self.labels, sums.astype(np.int64).tolist(), strict=True))

    def held(self, longest: int) -> "Track":
        """An event with no end now lasts until the next, for at most this long."""
        following = np.append(self.start, 1 << 62)[np.searchsorted(self.start, self.start, "right")]
        return replace(self, end=np.where(self.end > self.start, self.end, np.minimum(following, self.start + longest)))

    def flat(self) -> "Track":
        """With no moment counted twice, and touching events of one label joined. Events with no end go."""
        cuts, [on] = aligned([(self.start, self.end)])
        first, beyond = runs(np.where(on >= 0, self.label[on], -1))
        first, beyond = first[on[first] >= 0], beyond[on[first] >= 0]
        return replace(self.take(on[first]), start=cuts[first], end=cuts[beyond])

    def cut(self, every: int = DAY) -> "Track":
        """In pieces, at each multiple of this on the local clock."""
        first = self.local_start // every
        count = np.maximum((self.local_end - 1) // every - first, 0) + 1
        pieces, tick = self.take(np.repeat(np.arange(len(self)), count)), spans(first, count) * every
        tick -= pieces.offset * SECOND
        return replace(pieces, start=np.maximum(pieces.start, tick), end=np.minimum(pieces.end, tick + every))

    def at(self, local: Ints) -> Ints:
        """The label that is on at each local time, or -1. The track must be flat."""
        order = np.argsort(self.local_start, kind="stable")
        event = np.append(-1, order)[np.searchsorted(self.local_start[order], local, "right")]
        return np.where(np.append(self.local_end, -(1 << 62))[event] > local, np.append(self.label, -1)[event], -1)
