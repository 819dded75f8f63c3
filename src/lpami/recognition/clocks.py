"""Puts a sensor's readings in order of time, unless its clock was set back."""

import numpy as np

from lpami.model.arrays import Ints
from lpami.model.errors import InputError
from lpami.model.time.spans import SECOND
from lpami.model.wording import duration


def in_time_order(times: Ints, values: np.ndarray, slack: int) -> Ints:
    """The readings to keep, in order. Going back by up to `slack` is mere disorder, and repeated readings are dropped.

    Parts that are out of order are sorted too. Parts that cover the same time with other values cannot both be right.
    """
    steps = np.diff(times)
    if (steps > 0).all():
        return np.arange(len(times))
    order = np.argsort(times, kind="stable")
    is_repeat = (np.diff(times[order]) == 0) & (values[order[1:]] == values[order[:-1]]).all(axis=1)
    jumps = np.flatnonzero(steps < -slack)
    part = np.searchsorted(jumps, order)
    order = order[~np.append(False, is_repeat & (np.diff(part) != 0))]
    if len(jumps) and np.count_nonzero(np.diff(np.searchsorted(jumps, order))) > 2 * len(jumps):
        raise InputError(
            f"its clock jumps back by {duration(-steps[jumps[0]] / SECOND)} at reading {jumps[0] + 2:,}, so two parts "
            "claim the same time. Split the file there, and import the part whose times are right."
        )
    return np.asarray(order)
