"""`lpami recognize`, `lpami train` and `lpami evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lpami
from lpami.cli.terminal import AsJson, note, opened_log, print_json, print_table, say, shown_progress
from lpami.core.events import TrainingMethod
from lpami.core.wording import counted

Labels = Annotated[Path | None, Option(metavar="FILE", help="A vocabulary for photos: one label to a line.")]
Model = Annotated[Path | None, Option(metavar="PATH", help="A file from `lpami train`, or a SigLIP folder.")]
LabelledFolder = Annotated[Path, Argument(metavar="FOLDER", help="With one sub-folder of photos per label.")]


def recognize(
    paths: Annotated[list[Path], Argument(metavar="PATH...", readable=False)],
    labels: Labels = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Label photos without storing them.

    Example: lpami recognize ~/Pictures/holiday --json
    """
    with opened_log() as log:
        results = log.photos.recognize(*paths, labels=labels, model=model)
    if as_json:
        print_json([asdict(result) for result in results])
    else:
        rows = ((each.path, each.label or "", each.confidence, each.status, each.reason or "") for each in results)
        print_table(("path", "label", "confidence", "status", ""), rows)


def train(
    folder: LabelledFolder,
    method: Annotated[TrainingMethod, Option(help="A linear model on SigLIP, or GLAC with extra-trees.")] = "embedding",
    output: Annotated[Path | None, Option(metavar="FILE", help="By default scenes-METHOD.safetensors.")] = None,
    model: Annotated[Path | None, Option(metavar="FOLDER", help="Another SigLIP to build on.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a scene recogniser on your own labelled photos.

    Example: lpami train scenes/train --method glac --output scenes.safetensors
    """
    with shown_progress() as progress:
        training = lpami.train(folder, output, method=method, model=model, progress=progress)
    _note_unreadable(training.unreadable)
    if as_json:
        print_json(asdict(training))
    else:
        say(f"Trained on {counted(sum(training.photos.values()), 'photo')} of {len(training.photos):,} labels.")
        say(f"Use it with --model {training.model} in `lpami evaluate`, `recognize` or `import`.")


def evaluate(folder: LabelledFolder, model: Model = None, labels: Labels = None, as_json: AsJson = False) -> None:
    """Score a recogniser on labelled photos. By default: zero-shot, among the sub-folders' names.

    Example: lpami evaluate scenes/test --model scenes.safetensors
    """
    with shown_progress() as progress:
        result = lpami.evaluate(folder, model=model, labels=labels, progress=progress)
    _note_unreadable(result.unreadable)
    if as_json:
        print_json(asdict(result))
        return
    say(f"Accuracy {result.accuracy:.1%} on {counted(result.photos, 'photo')}, {result.recogniser}.")
    if result.accuracy_when_sure is not None:
        say(f"It is sure of {result.sure:,}, and right on {result.accuracy_when_sure:.1%} of those.")
    rows = ((label, *row) for label, row in zip(result.labels, result.confusion, strict=False))
    print_table(("true \\ guessed", *result.labels), rows)


def _note_unreadable(reasons: dict[str, str]) -> None:
    for path, reason in reasons.items():
        note(f"Left out {path}: {reason}.")
