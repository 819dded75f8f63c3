"""`lpami view`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from click import command, option

from lpami.cli.options import choice, json_option, max_memory_option, max_seconds_option
from lpami.cli.terminal import opened_log, print_json_stream, print_table, say
from lpami.cli.view_options import ViewOptions, chosen_view, view_options
from lpami.model.limits import Limits
from lpami.model.selection import Shape
from lpami.model.wording import counted, duration

if TYPE_CHECKING:
    from lpami.model.graphs.alignments import WindowAlignment


@command()
@option("--shape", type=choice(Shape), default="merged", help="One graph per window, or for cumulated one in all.")
@view_options
@max_seconds_option
@max_memory_option
@json_option
def view(options: ViewOptions, shape: Shape, max_seconds: float, max_memory: int, as_json: bool) -> None:
    """Print a view's graphs, one edge to a line; or for aligned, each window's days in columns.

    Example: lpami view --shape aligned --granularity month --person me
    """
    with opened_log() as log:
        chosen = chosen_view(log, options)
        alignments = chosen.alignments(Limits(seconds=max_seconds, megabytes=max_memory)) if shape == "aligned" else []
        graphs = chosen.to_dicts(shape)
    if as_json:
        for graph, alignment in zip(graphs, alignments, strict=False):
            graph |= alignment.to_dict()
        print_json_stream({"windows": len(chosen.graphs(shape))}, "graphs", graphs)
    elif alignments:
        for alignment in alignments:
            _print_alignment(alignment)
    elif shape == "aligned":
        say("No visit with a time of day passes the view's filters.")
    else:
        header = ("person", "window", "from", "to", "count", "median gap")
        print_table(header, (row for graph in graphs for row in _edge_rows(graph)))


def _print_alignment(aligned: "WindowAlignment") -> None:
    rows, typical = aligned.alignment.rows, " → ".join(f"{step.label} ({step.rows})" for step in aligned.typical_day)
    say(
        f"{aligned.window.person}, {aligned.window.name}, {counted(len(rows), 'day')}. Typical day: {typical or 'none'}"
    )
    print_table(
        ("day", *map(str, range(len(rows[0])))),
        ((f"{day:%a %F}", *(label or "·" for label in row)) for day, row in zip(aligned.days, rows, strict=True)),
    )
    say()


def _edge_rows(graph: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for (source, target), count, gap in zip(graph["edges"], graph["counts"], graph["median_gaps"], strict=True):
        window = graph["node_windows"][source] if "node_windows" in graph else graph
        yield window["person"], window["window"], graph["nodes"][source], graph["nodes"][target], count, duration(gap)
