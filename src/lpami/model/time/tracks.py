"""The form in which `derive` lines up one person's events of several kinds. Answers read a `Timeline` instead."""

import numpy as np

from lpami.model.time.stretches import Stretches


class Track(Stretches):
    """One person's events of one kind, or the values that one of their properties takes, as stretches of time."""

    def totals(self) -> dict[str, int]:
        """The summed length of each label's stretches, in microseconds."""
        sums = np.bincount(self.label, self.end - self.start, len(self.labels))
        return dict(zip(self.labels, sums.astype(np.int64).tolist(), strict=True))
