"""Make the two built-in models of motion: python -m scripts.fit_motion B_Accelerometer_data.tar.xz"""

import sys
from pathlib import Path

from lpami.recognition.motion.fitting import fit
from lpami.recognition.motion.models import BUILT_IN, model_path
from scripts.motionsense import read_trials, windows_of

if __name__ == "__main__":
    recordings = [(trial.label, windows_of(trial.axes).values) for trial in read_trials(Path(sys.argv[1]))]
    for name, method in BUILT_IN.items():
        fit(recordings, method).save(model_path(name))
        model_path(name).chmod(0o644)
