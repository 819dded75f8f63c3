"""Results go to standard output; progress and notes go to standard error."""

import json
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import lpami
from lpami.core.json_streams import json_stream
from lpami.core.progress import Progress
from lpami.core.wording import duration

if TYPE_CHECKING:
    from rich.progress import Progress as ProgressBar

_SECONDS_BETWEEN_NOTES = 10


@contextmanager
def opened_log(master: str | None = None) -> Iterator["lpami.Lifelog"]:
    """The data folder, with progress on show. Print results after the block."""
    _import_driver_lightly()
    with shown_progress() as progress, lpami.open(master=master, progress=progress) as log:
        yield log


def _import_driver_lightly() -> None:
    """The driver loads pandas and Arrow in case it is handed their values, which no command does."""
    hidden = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def shown_progress() -> Iterator[Progress]:
    display = _ProgressDisplay()
    try:
        yield display
    finally:
        display.close()
        display.finished = True


class _ProgressDisplay:
    """A bar on a terminal, and otherwise a line per stage, with the time left now and then."""

    def __init__(self) -> None:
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
            if sys.stderr.isatty():
                self._bar = _started_bar(stage)
            else:
                note(f"{stage}…")
        if self._bar:
            so_far = f": {done:,}" if done and not total else ""
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=plain(stage) + so_far)
        elif total and done > self._first_done and time.monotonic() - self._noted > _SECONDS_BETWEEN_NOTES:
            self._noted = time.monotonic()
            left = (self._noted - self._started) / (done - self._first_done) * (total - done)
            note(f"{stage}: {done:,} of {total:,}, about {duration(left)} left")

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _started_bar(stage: str) -> "ProgressBar":
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(plain(stage), total=None)
    bar.start()
    return bar


def plain(text: str) -> str:
    """Show control characters instead of letting the terminal obey them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    print(plain(text))


def say_lines(text: str) -> None:
    for line in text.replace("\t", "    ").split("\n"):
        say(line)


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_json_stream(head: Mapping[str, Any], key: str, items: Iterable[object]) -> None:
    sys.stdout.writelines(json_stream(head, key, items))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns with numbers to the right, and no wrapping, so that the lines can be piped."""
    from rich.cells import cell_len

    values = list(rows)
    numeric = [all(isinstance(row[column], int | float) for row in values) for column in range(len(header))]
    lines = [
        [plain(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)) for cell in row]
        for row in (header, *values)
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(line, pads, numeric, strict=True))
        print("  ".join(cells).rstrip())
