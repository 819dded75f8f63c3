"""`lpami recognize`, `lpami train` and `lpami evaluate`."""

from dataclasses import asdict
from pathlib import Path

from click import argument, command, option

import lpami
from lpami.cli.flags import with_flags
from lpami.cli.import_options import import_option
from lpami.cli.options import PATH, choice, json_option
from lpami.cli.terminal import note, opened_log, print_json, print_table, say, shown_progress
from lpami.model.events import TrainingMethod
from lpami.model.wording import counted

labels_option, model_option, rate_option = map(import_option, ("labels", "model", "rate"))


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
    help="For photos: embedding (the default) or glac. For recordings: network (the default) or naive-bayes.",
)
@option(
    "--output", type=PATH, metavar="FILE", help="By default scenes-METHOD.safetensors or motion-METHOD.safetensors."
)
@option("--model", type=PATH, metavar="FOLDER", help="Another SigLIP to build on.")
@rate_option
@json_option
def train(
    folder: Path,
    method: TrainingMethod | None,
    output: Path | None,
    model: Path | None,
    rate: float | None,
    as_json: bool,
) -> None:
    """Train a recogniser on your own photos or accelerometer recordings, in one sub-folder per label.

    Example: lpami train scenes/train --method glac --output scenes.safetensors
    """
    with shown_progress() as progress:
        training = lpami.train(folder, output, method=method, model=model, rate=rate, progress=progress)
    _note_unreadable(training.unreadable)
    if as_json:
        print_json(with_flags(asdict(training)))
    else:
        counts = training.examples.values()
        say(f"Trained on {counted(sum(counts), training.unit)} of {len(counts):,} labels.")
        say(f"Use it with --model {training.model} in `lpami evaluate` or `import`.")


@command()
@argument("folder", type=PATH)
@model_option
@labels_option
@rate_option
@json_option
def evaluate(folder: Path, model: Path | None, labels: Path | None, rate: float | None, as_json: bool) -> None:
    """Score a recogniser on photos or recordings in one sub-folder per label.

    Example: lpami evaluate scenes/test --model scenes.safetensors
    """
    with shown_progress() as progress:
        result = lpami.evaluate(folder, model=model, labels=labels, rate=rate, progress=progress)
    _note_unreadable(result.unreadable)
    if as_json:
        print_json(with_flags(asdict(result)))
        return
    scores = f"Accuracy {result.accuracy:.1%} and weighted F1 {result.weighted_f1:.3f}"
    say(f"{scores} on {counted(result.examples, result.unit)}, {result.recogniser}.")
    if result.accuracy_when_sure is not None:
        say(f"It is sure of {result.sure:,}, and right on {result.accuracy_when_sure:.1%} of those.")
    rows = ((label, *row) for label, row in zip(result.labels, result.confusion, strict=False))
    print_table(("true \\ guessed", *result.labels), rows)


def _note_unreadable(reasons: dict[str, str]) -> None:
    for path, reason in reasons.items():
        note(f"Left out {path}: {with_flags(reason)}.")
