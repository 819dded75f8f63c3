"""Reads MotionSense (Malekzadeh, Clegg, Cavallaro and Haddadi, 2019; MIT licence): B_Accelerometer_data.tar.xz."""

import re
import tarfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lpami.model.arrays import Floats
from lpami.recognition.motion.windows import STEP, Samples, Windows, cut_windows

LABELS = {
    "dws": "downstairs",
    "ups": "upstairs",
    "wlk": "walking",
    "jog": "jogging",
    "sit": "sitting",
    "std": "standing",
}


class Trial(NamedTuple):
    person: int
    number: int
    label: str
    axes: Floats


def read_trials(archive: Path) -> list[Trial]:
    with tarfile.open(archive) as tar:
        trials = [
            Trial(
                int(name[3]),
                int(name[2]),
                LABELS[name[1]],
                pd.read_csv(tar.extractfile(member))[[*"xyz"]].to_numpy("f4"),
            )
            for member in tar
            if (name := re.search(r"/(\w{3})_(\d+)/sub_(\d+)\.csv$", member.name))
        ]
    return sorted(trials, key=lambda trial: trial[:2])


def windows_of(axes: Floats) -> Windows:
    return cut_windows(Samples(np.arange(len(axes)) * STEP, axes))
