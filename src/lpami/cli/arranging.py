"""`lpami arrange`."""

from pathlib import Path

from click import argument, command, option

from lpami.cli.options import PATH, choice, json_option
from lpami.cli.terminal import note, opened_log, print_json, print_table, say
from lpami.model.errors import InputError
from lpami.model.reports.arrangements import Arrangement, ArrangingMethod
from lpami.model.wording import counted


@command()
@argument("paths", metavar="PATH...", nargs=-1, type=PATH)
@option("--person", metavar="NAME", help="Whose habits to go by.")
@option("--date", metavar="DATE", help="When the photos were taken, as in 2024-03-09.")
@option("--method", type=choice(ArrangingMethod), default="habits", help="`paper` only clusters, votes and sorts.")
@option("--accept", is_flag=True, help="Put the photos in the graph on --date, marked as estimated.")
@option("--undo", is_flag=True, help="Make the photos, or all that were accepted for --date, undated again.")
@json_option
def arrange(
    paths: tuple[Path, ...],
    person: str | None,
    date: str | None,
    method: ArrangingMethod,
    accept: bool,
    undo: bool,
    as_json: bool,
) -> None:
    """Put one day's undated photos in order, from the times of similar dated ones.

    Example: lpami arrange ~/Downloads/WhatsApp --date 2024-03-09 --accept
    """
    if accept and (undo or not date):
        raise InputError("--accept needs --date, and does not go with --undo.")
    with opened_log() as log:
        if undo:
            undone = log.arrangements.undo(*paths, date=date)
        else:
            arrangement = log.arrange(*paths, person=person, date=date, method=method)
            changed = log.arrangements.accept(arrangement) if accept else []
    if undo:
        if as_json:
            print_json([photo.to_dict() for photo in undone])
        else:
            say(f"Undated again: {counted(len(undone), 'photo')}.")
        return
    _print(arrangement, as_json)
    if accept:
        events = sum(photo.status == "used" for photo in changed)
        note(
            f"Gave {counted(len(changed), 'photo')} an estimated time on {date}, for {counted(events, 'event')}. "
            "Views include those only with --estimated; --undo takes them back."
        )


def _print(arrangement: Arrangement, as_json: bool) -> None:
    if as_json:
        print_json([placing.to_dict() for placing in arrangement])
    else:
        print_table(
            ("rank", "path", "label", "part of day", "confidence", "likely", "most like"),
            (
                (
                    each.rank,
                    each.path,
                    each.label or "",
                    each.part_of_day,
                    f"{each.confidence:.0%}",
                    "{:%H:%M}-{:%H:%M}".format(*each.time_range),
                    each.voters[0].taken[:16].replace("T", " ") if each.voters else "nothing",
                )
                for each in arrangement
            ),
        )
    note(f"This rests on {counted(arrangement.history, 'dated photo')} of {arrangement.person!r}.")
    for path, reason in arrangement.unreadable.items():
        note(f"Left out {path}: {reason}")
    if arrangement.dated:
        note(f"The photos' own times were not used, and are never replaced; {len(arrangement.dated):,} have one.")
