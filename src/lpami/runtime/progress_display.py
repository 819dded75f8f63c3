"""Shows progress on a terminal, in a log or in a notebook."""

import threading
import time
from typing import TYPE_CHECKING, TextIO

from lpami.model.wording import duration, plain

if TYPE_CHECKING:
    from rich.progress import Progress as ProgressBar

_SECONDS_BETWEEN_NOTES = 10


class ProgressDisplay:
    """A bar on a terminal, and otherwise a line per stage, with the time left now and then."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.finished = False
        self._lock = threading.Lock()
        self._stage, self._first_done = "", 0
        self._started = self._noted = 0.0
        self._bar: ProgressBar | None = None

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        with self._lock:
            if not self.finished:
                self._show(stage, done, total)

    def _show(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage:
            self.close()
            self._stage, self._first_done = stage, done
            self._started = self._noted = time.monotonic()
            if self._file.isatty():
                self._bar = _started_bar(stage, self._file)
            else:
                self._note(f"{stage}…")
        if self._bar:
            so_far = f": {done:,}" if done and not total else ""
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=plain(stage) + so_far)
        elif total and done > self._first_done and time.monotonic() - self._noted > _SECONDS_BETWEEN_NOTES:
            self._noted = time.monotonic()
            left = (self._noted - self._started) / (done - self._first_done) * (total - done)
            self._note(f"{stage}: {done:,} of {total:,}, about {duration(left)} left")

    def _note(self, text: str) -> None:
        print(plain(text), file=self._file, flush=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _started_bar(stage: str, file: TextIO) -> "ProgressBar":
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(file=file),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(plain(stage), total=None)
    bar.start()
    return bar
