"""The time, frequency and LPC features of the paper's recogniser, for each of the phone's own axes."""

import numpy as np
from scipy import fft

from lpami.model.arrays import Floats
from lpami.recognition.motion.features import WINDOW

LPC_ORDER = 3
_LOW_BAND, _MIDDLE_BAND = slice(1, 10), slice(10, 31)  # up to 3 Hz, and up to 10


def paper_features(windows: Floats) -> Floats:
    """From [windows, 3 axes, samples], in g. Spreads and energies are logarithms, which suit a Gaussian."""
    mean = windows.mean(axis=2)
    moving = windows - mean[:, :, None]
    spread = moving.std(axis=2) + 1e-4
    shapes, power = moving / spread[:, :, None], np.abs(fft.rfft(moving)) ** 2
    coefficients, error = _linear_prediction(shapes)
    columns = [
        mean,
        np.log(spread),
        np.diff(moving > 0).mean(axis=2),
        (shapes * np.roll(shapes, 1, axis=1)).mean(axis=2),
        *(np.log(power[:, :, band].sum(axis=2) + 1e-6) for band in (slice(1, None), _LOW_BAND, _MIDDLE_BAND)),
        coefficients.reshape(len(windows), -1),
        error,
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _linear_prediction(shapes: Floats) -> tuple[Floats, Floats]:
    echo = fft.irfft(np.abs(fft.rfft(shapes, WINDOW + 10)) ** 2)[:, :, : LPC_ORDER + 1] / WINDOW
    lags = np.arange(LPC_ORDER)
    system = echo[:, :, abs(lags[:, None] - lags)] + 1e-4 * np.eye(LPC_ORDER)
    coefficients = np.linalg.solve(system, echo[:, :, 1:, None])[..., 0]
    return coefficients, echo[:, :, 0] - (coefficients * echo[:, :, 1:]).sum(axis=2)
