"""Score the recognisers of motion on MotionSense, in five folds by person: python -m benchmarks.motion ARCHIVE"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scipy.spatial.transform import Rotation
from sklearn.metrics import f1_score

from lpami.ingest.options import ImportOptions
from lpami.ingest.spark.recordings import RecogniseJob
from lpami.model.arrays import Floats
from lpami.recognition.motion.activities import window_chances
from lpami.recognition.motion.features import WINDOW
from lpami.recognition.motion.fitting import fit
from lpami.store.folder import Settings
from scripts.motionsense import Trial, read_trials, windows_of

FOLDS, SAMPLES_IN_A_DAY = 5, 4_320_000
Recording = tuple[Floats, np.ndarray]  # with each sample's label


def variants(trials: Sequence[Trial], chance: np.random.Generator) -> Iterator[tuple[str, Recording]]:
    """Of one person's trials."""
    alone = [(trial.axes, np.full(len(trial.axes), trial.label, "U10")) for trial in trials]
    pieces = [
        (axes[at : at + 1540], labels[at : at + 1540]) for axes, labels in alone for at in range(0, len(axes), 1540)
    ]
    joined = tuple(map(np.concatenate, zip(*(pieces[each] for each in chance.permutation(len(pieces))), strict=True)))
    for axes, labels in alone:
        in_pocket = Rotation.from_euler("zx", [chance.uniform(0, 2 * np.pi), np.pi * chance.integers(2)])
        yield "as recorded", (axes, labels)
        yield "turned in the pocket", (in_pocket.apply(axes), labels)
        yield "turned any way", (Rotation.random(rng=chance).apply(axes), labels)
    yield "joined, changing every 31 s", (joined[0], joined[1])
    yield "joined, and turned any way", (Rotation.random(rng=chance).apply(joined[0]), joined[1])


def score(trials: list[Trial]) -> None:
    results, chance = defaultdict(list), np.random.default_rng(0)
    for fold in range(FOLDS):
        training = [(trial.label, windows_of(trial.axes).values) for trial in trials if trial.person % FOLDS != fold]
        network, bayes = fit(training, "network"), fit(training, "naive-bayes")
        for person in sorted({trial.person for trial in trials if trial.person % FOLDS == fold}):
            for variant, (axes, labels) in variants([trial for trial in trials if trial.person == person], chance):
                windows = windows_of(axes)
                truth = labels[WINDOW // 2 :: WINDOW][: len(windows.starts)]
                for name, model, smooth in (
                    ("default", network, True),
                    ("unsmoothed", network, False),
                    ("paper", bayes, False),
                ):
                    guess = np.array(model.labels)[window_chances(windows, model, smooth=smooth).argmax(axis=1)]
                    results[variant, name] += zip(truth, guess, strict=True)
    for (variant, name), pairs in results.items():
        print(f"{variant}, {name}: weighted F1 {f1_score(*zip(*pairs, strict=True), average='weighted'):.3f}")


def speed(trials: list[Trial]) -> None:
    axes = np.resize(np.concatenate([trial.axes for trial in trials]), (SAMPLES_IN_A_DAY, 3))
    table = pa.table({"time": 1_700_000_000_000 + 20 * np.arange(len(axes)), **dict(zip("xyz", axes.T, strict=True))})
    with tempfile.TemporaryDirectory() as folder:
        pyarrow.csv.write_csv(table, file := Path(folder, "day.csv"))
        started = time.perf_counter()
        RecogniseJob([], ImportOptions(), Settings(2, "", "UTC")).recognise(file)
        print(f"A day at 50 Hz, from its CSV file to events: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    everything = read_trials(Path(sys.argv[1]))
    speed(everything)
    score(everything)
