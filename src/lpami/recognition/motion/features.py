"""Features of 3 s windows that are the same however the phone is turned or mirrored.

Each window is seen in its own frame: along its mean (gravity), along the level direction in which it moves most, and
across both.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from lpami.model.arrays import Floats

RATE, WINDOW = 50, 150  # samples in a second, and in a window
_BANDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27, 33, 42, 56)  # the first bins, each a third of a hertz
_QUANTILES = (0, 7, 37, 75, 112, 142, 149)  # positions among the sorted samples
_LAGS = (2, 4, 7, 11, 16, 22, 30)
_TRIADS = np.array([(0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (0, 3), (2, 2), (1, 3)]).T
_PERIODS = np.arange(30, 90)  # of a stride, in samples
VIGOUR = 3  # the feature that says how hard the phone shakes
_TINY = 1e-4  # g, below any sensor's noise


def invariant_features(windows: Floats) -> Floats:
    """From [windows, 3 axes, samples], in g."""
    frame = _own_frame(windows)
    signals = np.concatenate((frame, np.linalg.norm(windows, axis=1, keepdims=True)), axis=1)
    signals -= signals.mean(axis=2, keepdims=True)
    spread = signals.std(axis=2) + _TINY
    shapes = signals / spread[:, :, None]
    power = np.abs(fft.rfft(shapes)) ** 2 / WINDOW**2
    steps, squares = np.diff(shapes), shapes * shapes
    step_spread = steps.std(axis=2) + _TINY
    columns: list[NDArray[Any]] = [
        np.log(spread),
        np.log(step_spread),
        (squares * shapes).mean(axis=2),
        np.log((squares * squares).mean(axis=2) + 1),
        (steps * steps * steps).mean(axis=2) / step_spread**3,
        np.sort(shapes)[:, :, _QUANTILES],
        np.log(np.add.reduceat(power, _BANDS, axis=2) + 1e-4),
        *_rhythm(shapes),
        *_stride_shape(signals[:, [0, 1, 3]]),
        *(_lagged(shapes[:, :3], shapes[:, :3], lag) for lag in _LAGS),
        *(
            _lagged(a, b, lag)
            for a, b in ((squares[:, :2], shapes[:, :2]), (shapes[:, :2], squares[:, :2]))
            for lag in _LAGS
        ),
    ]
    return np.concatenate([column.reshape(len(windows), -1) for column in columns], axis=1, dtype=np.float32)


def _own_frame(windows: Floats) -> Floats:
    mean = windows.mean(axis=2, keepdims=True)
    up, moving = mean / (np.linalg.norm(mean, axis=1, keepdims=True) + _TINY), windows - mean
    vertical = up.transpose(0, 2, 1) @ moving
    level = moving - up * vertical
    axes = np.linalg.eigh(level @ level.transpose(0, 2, 1))[1][:, :, :0:-1]
    forward_and_across = axes.transpose(0, 2, 1) @ level
    skew = (forward_and_across * forward_and_across * forward_and_across).sum(axis=2, keepdims=True)
    return np.concatenate((vertical, np.where(skew < 0, -forward_and_across, forward_and_across)), axis=1)


def _rhythm(shapes: Floats) -> list[Floats]:
    """The length and the regularity of a step, and of a stride."""
    echo = fft.irfft(np.abs(fft.rfft(shapes[:, [0, 1, 3]], 240)) ** 2)[:, :, :90] / (WINDOW - np.arange(90))
    parts = echo[:, :, 14:40], echo[:, :, 32:]
    return [each for part in parts for each in (part.max(axis=2), part.min(axis=2), part.argmax(axis=2) / RATE)]


def _stride_shape(signals: Floats) -> list[NDArray[Any]]:
    """The strength of a stride's first six harmonics, and their phases against one another, whatever its pace."""
    echo = fft.irfft((np.abs(fft.rfft(signals, 300)) ** 2).sum(axis=1))[:, _PERIODS] / (WINDOW - _PERIODS) ** 0.7
    period, harmonics = _PERIODS[echo.argmax(axis=1)], np.zeros((len(signals), 3, 6), np.complex64)
    for each in np.unique(period):
        waves = np.exp(-2j * np.pi / each * np.outer(np.arange(WINDOW), np.arange(1, 7))) * np.hanning(WINDOW)[:, None]
        harmonics[period == each] = signals[period == each] @ waves.astype(np.complex64) / (WINDOW / 2)
    phase, (a, b) = harmonics / (np.abs(harmonics) + _TINY), _TRIADS
    relations = [
        phase[:, ::2][:, :, a] * phase[:, ::2][:, :, b] * phase[:, ::2][:, :, a + b + 1].conj(),
        phase[:, 1, :1] * phase[:, 1, :3] * phase[:, 0, 1:4].conj(),
        phase[:, :1] * phase[:, 1:].conj(),
    ]
    return [np.log(np.abs(harmonics) + 0.01), period, *(part for each in relations for part in (each.real, each.imag))]


def _lagged(these: Floats, those: Floats, lag: int) -> Floats:
    return np.asarray(these[:, :, :-lag] @ those[:, :, lag:].transpose(0, 2, 1) / (WINDOW - lag))
