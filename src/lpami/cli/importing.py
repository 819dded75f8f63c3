"""`lpami import` and `lpami rejected`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lpami.cli.terminal import AsJson, opened_log, print_json, print_table, say
from lpami.core.events import Kind
from lpami.core.reports import Counts, SourceReport
from lpami.core.wording import counted

_OUTCOMES = {
    "new": "",
    "replaced": " (replaces its earlier import, which had other options)",
    "unchanged": " (already imported, so nothing changed)",
}


def import_(
    paths: Annotated[list[Path], Argument(metavar="PATH...", readable=False)],
    person_column: Annotated[str | None, Option(metavar="NAME", help="The column that says who.")] = None,
    time_column: Annotated[str | None, Option(metavar="NAME", help="The column that says when.")] = None,
    end_column: Annotated[str | None, Option(metavar="NAME", help="The column that says until when.")] = None,
    label_column: Annotated[str | None, Option(metavar="NAME", help="The column that says what.")] = None,
    person: Annotated[str | None, Option(metavar="NAME", help="Give every event to this person.")] = None,
    person_prefix: Annotated[
        str | None,
        Option(metavar="TEXT", help="Put this before each person, to keep two studies' ids apart."),
    ] = None,
    kind: Annotated[Kind | None, Option(help="What sort of labels these are.")] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="Where times with no offset were, as in Europe/Paris.")
    ] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 01/02/2024.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import event logs: CSV (also .gz), Parquet, or lines of a label and a timestamp.

    Example: lpami import checkins.csv --timezone America/New_York
    """
    with opened_log() as log:
        report = log.imports.add(
            *paths,
            person_column=person_column,
            time_column=time_column,
            end_column=end_column,
            label_column=label_column,
            person=person,
            person_prefix=person_prefix,
            kind=kind,
            timezone=timezone,
            date_order=date_order,
        )
    if as_json:
        print_json(asdict(report))
        return
    for source in report.sources:
        _print_source(source)
    if len(report.sources) > 1:
        say("In all")
        _print_counts(report)
    if report.people_already_known and report.stored and not person:
        say("If the people already known are in fact others, import again with --person-prefix or --person.")


def rejected(as_json: AsJson = False) -> None:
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


def _print_counts(counts: Counts) -> None:
    say(
        f"  {counted(counts.read, 'row')} read: {counts.stored:,} stored, "
        f"{counts.already_known:,} already known, {counts.rejected:,} rejected."
    )
    say(f"  {counted(counts.people, 'person', 'people')}, {counts.people_already_known:,} already known.")
