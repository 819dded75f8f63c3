"""Training and testing recognisers of motion on a folder with one sub-folder of recordings per label."""

from pathlib import Path

import numpy as np

from lpami.ingest.finding import find_sources
from lpami.ingest.formats.registry import read_sensors, sensor_format_of
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.axes import read_axes
from lpami.ingest.reading.source_file import SourceFile, readable
from lpami.model.errors import InputError, Message
from lpami.model.events import MotionMethod
from lpami.model.labels import tidy_label
from lpami.model.reports.imports import Evaluation, Training
from lpami.model.wording import did_you_mean
from lpami.recognition.motion.activities import window_chances
from lpami.recognition.motion.models import load_model, model_path
from lpami.recognition.motion.windows import Windows, cut_windows
from lpami.runtime.progress import Progress

FEWEST_WINDOWS = 4
SURE_FROM = 0.5


class Recordings:
    def __init__(self, folder: Path, rate: float | None, progress: Progress) -> None:
        self._progress, options = progress, ImportOptions(rate=rate)
        self.labelled: list[tuple[str, Windows]] = []
        self.unreadable: dict[str, str] = {}
        paths = [Path(source.name) for source in find_sources([folder]).logs]
        for done, path in enumerate(paths):
            progress("Reading recordings", done, len(paths))
            if len(parts := path.relative_to(folder.resolve()).parts) > 1:
                try:
                    self.labelled.append((tidy_label(parts[0]), _windows(path, options)))
                except InputError as error:
                    *first, last = Message(error).parts
                    self.unreadable[str(path)] = Message(*first, last.rstrip(".") if isinstance(last, str) else last)
        if not self.labelled:
            whys = [Message(f" Take {path}: ", reason, ".") for path, reason in self.unreadable.items()]
            raise InputError(f"{folder} has no sub-folder of photos or recordings, named by its label.", *whys[:1])

    def train(self, method: MotionMethod, file: Path) -> Training:
        from lpami.recognition.motion.fitting import fit

        counts = dict.fromkeys((label for label, _ in self.labelled), 0)
        for label, windows in self.labelled:
            counts[label] += len(windows.starts)
        if len(counts) < 2 or min(counts.values()) < FEWEST_WINDOWS:
            raise InputError(
                f"Training takes two labels or more, each with {3 * FEWEST_WINDOWS} s of readable recordings."
            )
        self._progress("Training")
        fit([(label, windows.values) for label, windows in self.labelled], method).save(file)
        return Training(str(file), method, "window", counts, self.unreadable)

    def evaluate(self, name: Path | None) -> Evaluation:
        model = load_model(model_path(name))
        known, own = {label.casefold(): label for label in model.labels}, [label for label, _ in self.labelled]
        if unknown := [label for label in own if label.casefold() not in known]:
            raise InputError(
                f"The model has no label for the folder {unknown[0]!r}. {did_you_mean(unknown[0], model.labels)}"
            )
        chances = np.concatenate([window_chances(windows, model) for _, windows in self.labelled])
        truth = [known[label.casefold()] for label, windows in self.labelled for _ in windows.starts]
        guesses = [model.labels[each] for each in chances.argmax(axis=1)]
        return Evaluation.of(
            f"by {model.method}", "window", truth, guesses, chances.max(axis=1) >= SURE_FROM, self.unreadable
        )


def _windows(path: Path, options: ImportOptions) -> Windows:
    """A table with labels of its own is read for its axes too, since its folder gives the label."""
    file = SourceFile(path, options)
    with readable():
        samples = (read_sensors(file) if sensor_format_of(file) else read_axes(file)).samples
    if samples is None:
        raise InputError("it has no acceleration")
    return cut_windows(samples)
