"""From a recording at any rate and in any usual unit to 3 s windows at 50 Hz, in g."""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Floats, Ints
from lpami.model.errors import InputError
from lpami.model.time.spans import SECOND
from lpami.model.wording import counted, duration
from lpami.recognition.clocks import in_time_order
from lpami.recognition.motion.features import RATE, WINDOW

STEP, LENGTH = SECOND // RATE, WINDOW * SECOND // RATE
LONGEST_GAP = SECOND
LOWEST_RATE = 8
_UNITS = {"g": 1.0, "m/s²": 9.80665, "milli-g": 1000.0}
WITHOUT_GRAVITY = (
    "its acceleration is without gravity, which tells sitting from standing. Record acceleration with g or, with "
    "Sensor Logger, import the whole zip with Gravity.csv or TotalAcceleration.csv in it."
)


class Samples(NamedTuple):
    """An accelerometer's readings."""

    times: Ints  # microseconds
    axes: Floats  # [samples, 3]


class Windows(NamedTuple):
    """A recording cut into stretches of equal length, with notes on how it was read."""

    starts: Ints
    values: Floats  # [windows, 3, samples]
    notes: list[str]


def cut_windows(samples: Samples) -> Windows:
    """No window spans a gap."""
    is_whole = np.isfinite(samples.axes).all(axis=1)
    times, axes = samples if is_whole.all() else (samples.times[is_whole], samples.axes[is_whole])
    order = in_time_order(times, axes, SECOND)
    times, axes = _spread(times[order]), axes[order]
    if len(times) < 2:
        raise InputError("it has no readings of acceleration.")
    steps = np.diff(times)
    if (rate := SECOND / max(float(np.mean(steps[steps <= np.quantile(steps, 0.98)])), 1)) < LOWEST_RATE:
        raise InputError(f"it has {rate:.2g} readings a second, and telling activities apart takes {LOWEST_RATE}.")
    gaps = np.flatnonzero(steps > LONGEST_GAP) + 1
    parts = [
        _resampled(when, what, rate) for when, what in zip(np.split(times, gaps), np.split(axes, gaps), strict=True)
    ]
    starts, values = (np.concatenate(column) for column in zip(*parts, strict=True))
    if not len(starts):
        raise InputError(f"it has no {duration(LENGTH / SECOND)} without a gap, which is one window.")
    unit = _unit(values)
    notes = [f"It has {rate:.0f} readings a second, in {unit}."]
    if len(gaps):
        silence = duration(steps[gaps - 1].sum() / SECOND)
        notes.append(f"Nothing is made of {counted(len(gaps), 'gap')} or forward jump of the clock, {silence} in all.")
    return Windows(starts, values / np.float32(_UNITS[unit]), notes)


def _spread(times: Ints) -> Ints:
    """A clock that ticks more slowly than the sensor gives several readings one time."""
    first = np.flatnonzero(np.diff(times, prepend=-(1 << 62)))
    if not 1 < len(first) < 0.9 * len(times):
        return times
    tick, count = int(np.median(np.diff(times[first]))), np.diff(first, append=len(times))
    return np.asarray(times + (np.arange(len(times)) - np.repeat(first, count)) * tick // np.repeat(count, count))


def _resampled(times: Ints, axes: Floats, rate: float) -> tuple[Ints, Floats]:
    count = int(times[-1] - times[0] + 1.5 * SECOND / rate) // LENGTH
    since, grid = (times - times[0]).astype(np.float64), np.arange(count * WINDOW) * float(STEP)
    if (width := round(rate / RATE)) > 1 and count:  # or faster shaking would pass for slower
        from scipy.ndimage import uniform_filter1d

        axes = uniform_filter1d(axes, width, axis=0)
    values = [np.interp(grid, since, axis).astype(np.float32).reshape(count, WINDOW) for axis in axes.T]
    return times[0] + np.arange(count) * LENGTH, np.stack(values, axis=1)


def _unit(values: Floats) -> str:
    """Whatever its bearer does, a phone's mean over a window is about one g, and it shakes by less than two."""
    sample = values[:: len(values) // 2000 + 1]
    gravity, shaking = np.linalg.norm(sample.mean(axis=2), axis=1), np.linalg.norm(sample.std(axis=2), axis=1)
    for name, g in _UNITS.items():
        if np.mean((abs(gravity / g - 1) < 0.3) & (shaking < 2.5 * g)) > 0.6:
            return name
    if np.median(gravity) < max(0.7, float(np.median(shaking))):
        raise InputError(WITHOUT_GRAVITY)
    raise InputError(f"its gravity is about {np.median(gravity):.3g}, so it is not in g (1) or in m/s² (9.8).")
