"""`lpami import` and `lpami rejected`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from click import Choice, argument, command, option

from lpami.cli.options import PATH, choice, json_option
from lpami.cli.recognising import labels_option, model_option
from lpami.cli.terminal import opened_log, print_json, print_table, say
from lpami.core.events import PHOTO_STATUSES, Kind
from lpami.core.reports import Counts, PhotoReport, SourceReport
from lpami.core.wording import counted

_OUTCOMES = {
    "new": "",
    "replaced": " (replaces its earlier import, which had other options)",
    "unchanged": " (already imported, so nothing changed)",
}


@command("import")
@argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@option("--person-column", metavar="NAME", help="The column that says who.")
@option("--time-column", metavar="NAME", help="The column that says when.")
@option("--end-column", metavar="NAME", help="The column that says until when.")
@option("--label-column", metavar="NAME", help="The column that says what.")
@option("--person", metavar="NAME", help="Give every event to this person.")
@option("--person-prefix", metavar="TEXT", help="Put this before each person, to keep two studies' ids apart.")
@option("--kind", type=choice(Kind), help="What sort of labels these are.")
@option("--timezone", metavar="ZONE", help="Where times with no offset were, as in Europe/Paris.")
@option("--date-order", type=Choice(["dmy", "mdy"]), help="How to read 01/02/2024.")
@labels_option
@model_option
@json_option
def import_(paths: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Import photos, folders of photos, and event logs: CSV, Parquet, or lines of a label and a timestamp.

    Example: lpami import ~/Pictures

    Example: lpami import checkins.csv --timezone America/New_York
    """
    with opened_log() as log:
        report = log.imports.add(*paths, **options)
    if as_json:
        print_json(asdict(report))
        return
    for source in report.sources:
        _print_source(source)
    if report.photos:
        _print_photos(report.photos)
    if len(report.sources) > 1:
        say("In all")
        _print_counts(report)
    if any(source.people_already_known and source.stored for source in report.sources) and not options["person"]:
        say("If the people already known are in fact others, import again with --person-prefix or --person.")


@command()
@json_option
def rejected(as_json: bool) -> None:
    """List the rows that imports rejected, each with its reason.

    Example: lpami rejected --json
    """
    with opened_log() as log:
        rows = log.imports.rejected()
    if as_json:
        print_json([asdict(row) for row in rows])
    elif rows:
        print_table(
            ("source", "row", "reason", "text"),
            ((Path(r.source).name, r.row, r.reason, r.text) for r in rows),
        )
    else:
        say("No row has been rejected.")


def _print_source(source: SourceReport) -> None:
    say(source.source + _OUTCOMES[source.outcome])
    for assumption in source.assumed:
        say(f"  {assumption}")
    say(f"  The events run from {' to '.join(source.period)}.")
    if source.rejected:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in source.reasons.items())
        say(f"  Rejected rows are kept, and `lpami rejected` lists them ({reasons}).")
        for row in source.examples:
            say(f"    row {row.row}, {row.reason}: {row.text[:100]}")
    _print_counts(source)


def _print_photos(report: PhotoReport) -> None:
    say("Photos")
    for assumption in report.assumed:
        say(f"  {assumption}")
    if report.labels:
        commonest = ", ".join(f"{label} ({count:,})" for label, count in list(report.labels.items())[:6])
        say(f"  The events run from {' to '.join(report.period)}. The commonest labels are {commonest}.")
    for photo in [photo for photo in report.photos if photo["status"] == "unreadable"][:5]:
        say(f"  Unreadable: {photo['path']}: {photo['reason']}")
    if report.other_files or report.sidecars:
        say(f"  Not photos: {counted(report.sidecars, 'sidecar')} and {counted(report.other_files, 'other file')}.")
    if report.skipped_folders:
        count = counted(len(report.skipped_folders), "thumbnail, system or closed folder")
        say(f"  Skipped {count}, such as {report.skipped_folders[0]}.")
    outcomes = ", ".join(f"{getattr(report, status):,} {status.replace('_', ' ')}" for status in PHOTO_STATUSES)
    say(f"  {counted(report.files, 'photo file')}: {outcomes}.")
    say(f"  {counted(report.used - report.already_known, 'new event')}. `lpami photos` lists every file.")


def _print_counts(counts: Counts) -> None:
    say(
        f"  {counted(counts.read, 'row')} read: {counts.stored:,} stored, "
        f"{counts.already_known:,} already known, {counts.rejected:,} rejected."
    )
    say(f"  {counted(counts.people, 'person', 'people')}, {counts.people_already_known:,} already known.")
