"""Labelled stretches of time in columns, and the arithmetic on them: joining, cutting and looking up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lpami.model.arrays import Flags, Ints, spans
from lpami.model.time.spans import DAY, SECOND, aligned, runs

_NEVER = 1 << 62  # later than any instant


@dataclass(frozen=True, eq=False)
class Stretches:
    """Stretches in order of their starts. One that ends when it starts is a *point*.

    >>> calls = Stretches(["call"], *np.array([[0, 0, 0], [0, 5, 20], [10, 12, 30], [0, 0, 0]])).flat()
    >>> calls.start.tolist(), calls.end.tolist()
    ([0, 20], [12, 30])
    """

    labels: Sequence[str]
    label: Ints  # positions in `labels`
    start: Ints  # microseconds since 1970
    end: Ints
    offset: Ints  # seconds east of UTC, at the start

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def local_start(self) -> Ints:
        return self.start + self.offset * SECOND

    @cached_property
    def local_end(self) -> Ints:
        return self.end + self.offset * SECOND

    @cached_property
    def local_days(self) -> Ints:
        """The local days that any stretch touches, in order, as days since 1970."""
        return np.unique(self.cut().local_start // DAY)

    def take(self, chosen: Ints | Flags) -> Self:
        """Some of the stretches, chosen by their positions or by a flag for each."""
        return type(self)(self.labels, self.label[chosen], self.start[chosen], self.end[chosen], self.offset[chosen])

    def only(self, labels: Sequence[str]) -> Self:
        """The stretches that have one of these labels, in any letter case."""
        wanted = {label.casefold() for label in labels}
        return self.take(np.array([label.casefold() in wanted for label in self.labels], bool)[self.label])

    def held(self, longest: int) -> Self:
        """The same stretches, with each point lasting until the next start, for at most `longest` microseconds."""
        following = np.append(self.start, _NEVER)[np.searchsorted(self.start, self.start, "right")]
        return replace(self, end=np.where(self.end > self.start, self.end, np.minimum(following, self.start + longest)))

    def flat(self) -> Self:
        """The same time with no overlaps: where there are several, the stretch that began last is kept.

        Touching stretches of one label are joined, and take the first one's offset. Points are dropped.
        """
        cuts, [on] = aligned([(self.start, self.end)])
        first, beyond = runs(np.where(on >= 0, self.label[on], -1))
        first, beyond = first[on[first] >= 0], beyond[on[first] >= 0]
        return replace(self.take(on[first]), start=cuts[first], end=cuts[beyond])

    def cut(self, every: int = DAY) -> Self:
        """The stretches in pieces, cut at each multiple of `every` microseconds on the local clock."""
        first = self.local_start // every
        count = np.maximum((self.local_end - 1) // every - first, 0) + 1
        pieces, tick = self.take(np.repeat(np.arange(len(self)), count)), spans(first, count) * every
        tick -= pieces.offset * SECOND
        return replace(pieces, start=np.maximum(pieces.start, tick), end=np.minimum(pieces.end, tick + every))

    def at(self, local: Ints) -> Ints:
        """The label that is on at each local time, or -1. The stretches must be `flat`."""
        order = np.argsort(self.local_start, kind="stable")
        stretch = np.append(-1, order)[np.searchsorted(self.local_start[order], local, "right")]
        return np.where(np.append(self.local_end, -_NEVER)[stretch] > local, np.append(self.label, -1)[stretch], -1)


def first_new_moments(group: Ints, start: Ints, end: Ints) -> Ints:
    """For each stretch, the instant from which no earlier one of its group covers it; its end if there is none.

    Each group's stretches are in order of their starts. Starting them at these instants counts every moment once.

    >>> first_new_moments(np.array([0, 1, 0, 0]), np.array([0, 2, 4, 6]), np.array([8, 3, 5, 9])).tolist()
    [0, 2, 5, 8]
    """
    order = np.argsort(group, kind="stable")
    ends, rank = np.unique(end[order], return_inverse=True)
    opens_group = np.diff(group[order], prepend=-1) != 0
    floor = np.cumsum(opens_group) * len(ends)  # so that no group's maximum carries over to the next
    covered_until = np.empty_like(start)
    covered_until[order] = np.where(opens_group, -_NEVER, np.roll(ends[np.maximum.accumulate(floor + rank) - floor], 1))
    return np.clip(covered_until, start, end)
