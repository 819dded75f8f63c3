"""The options that choose a view, shared by every command that works on one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import BadParameter, Option

from lpami.core.events import Kind
from lpami.core.windows import Granularity

ViewOptions = dict[str, Any]  # the arguments of Lifelog.view


def _view_options(
    granularity: Annotated[Granularity, Option(help="The length of a window.")] = "week",
    kind: Annotated[Kind | None, Option(help="By default the commonest.")] = None,
    person: Annotated[list[str] | None, Option(metavar="ID", help="Only this person. Repeatable.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="The first day, as in 2024-03-01.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="The last day.")] = None,
    label: Annotated[list[str] | None, Option(metavar="TEXT", help="Only this label. Repeatable.")] = None,
    without: Annotated[list[str] | None, Option(metavar="TEXT", help="Drop this label. Repeatable.")] = None,
    weekday: Annotated[list[str] | None, Option(metavar="DAYS", help="As in sat,sun or mon-fri.")] = None,
    hour: Annotated[list[str] | None, Option(metavar="HOURS", help="As in 8 or 17-23 (up to 23:00).")] = None,
    group: Annotated[list[str] | None, Option(metavar="LABEL=GROUP", help="Rename a label. Repeatable.")] = None,
    group_by: Annotated[str | None, Option(metavar="COLUMN", help="Take labels from this column.")] = None,
    max_gap: Annotated[str | None, Option(metavar="TIME", help="Link only visits this close, as in 3h.")] = None,
    bridge: Annotated[bool, Option("--bridge", help="Link across the visits that filters drop.")] = False,
) -> ViewOptions:
    for pair in group or ():
        if not all(pair.rpartition("=")):
            raise BadParameter(f"{pair!r} is not of the form LABEL=GROUP.", param_hint="--group")
    return {
        "granularity": granularity,
        "kind": kind,
        "people": person,
        "since": since,
        "until": until,
        "labels": label,
        "without": without,
        "weekdays": weekday and ",".join(weekday),
        "hours": hour and ",".join(hour),
        "groups": group and dict(pair.rsplit("=", 1) for pair in group),
        "group_by": group_by,
        "max_gap": max_gap,
        "bridge": bridge,
    }


def is_whole_view(options: ViewOptions) -> bool:
    """Whether none of the options was given."""
    return options == _view_options()


def takes_view_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the view's options to a command, which receives them together as its first argument."""
    shared = inspect.signature(_view_options).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def with_options(**given: Any) -> None:
        command(_view_options(**{name: given.pop(name) for name in shared}), **given)

    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*own, *shared.values())]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options
