"""`lpami recognize`, `lpami train` and `lpami evaluate`."""

from dataclasses import asdict
from pathlib import Path

from click import argument, command, option

import lpami
from lpami.cli.options import PATH, choice, json_option
from lpami.cli.terminal import note, opened_log, print_json, print_table, say, shown_progress
from lpami.core.events import TrainingMethod
from lpami.core.wording import counted

labels_option = option("--labels", type=PATH, metavar="FILE", help="A vocabulary for photos: one label to a line.")
model_option = option("--model", type=PATH, metavar="PATH", help="A file from `lpami train`, or a SigLIP folder.")


@command()
@argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@labels_option
@model_option
@json_option
def recognize(paths: tuple[Path, ...], labels: Path | None, model: Path | None, as_json: bool) -> None:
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


@command()
@argument("folder", type=PATH)
@option(
    "--method",
    type=choice(TrainingMethod),
    default="embedding",
    show_default=True,
    help="A linear model on SigLIP, or GLAC with extra-trees.",
)
@option("--output", type=PATH, metavar="FILE", help="By default scenes-METHOD.safetensors.")
@option("--model", type=PATH, metavar="FOLDER", help="Another SigLIP to build on.")
@json_option
def train(folder: Path, method: TrainingMethod, output: Path | None, model: Path | None, as_json: bool) -> None:
    """Train a scene recogniser on your own photos, in one sub-folder per label.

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


@command()
@argument("folder", type=PATH)
@model_option
@labels_option
@json_option
def evaluate(folder: Path, model: Path | None, labels: Path | None, as_json: bool) -> None:
    """Score a recogniser on photos in one sub-folder per label. By default: zero-shot, among those names.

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
