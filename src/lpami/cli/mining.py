"""`lpami mine` and `lpami view`."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from typer import Option

from lpami.cli.terminal import AsJson, note, opened_log, print_json_stream, print_table, say
from lpami.cli.view_options import ViewOptions, takes_view_options
from lpami.core.limits import Limits
from lpami.core.patterns import Pattern
from lpami.core.selection import Shape
from lpami.core.wording import counted, duration, percentage

ROWS_SHOWN = 100


@takes_view_options
def mine(
    options: ViewOptions,
    shape: Annotated[
        Literal["sequence", "merged"], Option(help="merged: one node per label. sequence: the visits in order.")
    ] = "merged",
    support: Annotated[
        str | None,
        Option(metavar="N|P%", help="In at least this many windows. Without it: the 30 commonest."),
    ] = None,
    max_edges: Annotated[int | None, Option(metavar="N", help="Leave out larger patterns.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Find only this many of the commonest.")] = None,
    max_patterns: Annotated[int, Option(metavar="N", help="Give up past this many.")] = Limits.patterns,
    max_seconds: Annotated[float, Option(metavar="S", help="Give up after this long.")] = Limits.seconds,
    max_memory: Annotated[int, Option(metavar="MB", help="Give up past this size.")] = Limits.megabytes,
    as_json: AsJson = False,
) -> None:
    """Find the patterns that recur across windows.

    Example: lpami mine --shape merged --granularity week --support 5%
    """
    limits = Limits(max_patterns, max_seconds, max_memory)
    with opened_log() as log:
        chosen = log.view(**options)
        patterns = chosen.mine(support, shape=shape, max_edges=max_edges, limit=limit, limits=limits)
    if as_json:
        print_json_stream(patterns.summary(), "patterns", map(Pattern.to_dict, patterns))
        if patterns.hint:
            note(patterns.hint)
        return
    if patterns.hint:
        say(patterns.hint)
        return
    shown = patterns[: limit or ROWS_SHOWN]
    found = f"The {len(patterns):,} commonest patterns" if patterns.has_more else counted(len(patterns), "pattern")
    least = "with two or more labels" if patterns.min_support is None else f"at support {patterns.min_support:,}"
    windows = counted(patterns.windows, "window")
    say(f"{found} {least}, in {windows} ({chosen.selection.kind}, {shape}, by {chosen.selection.granularity})")
    rows = ((p.support, percentage(p.support, patterns.windows), str(p), _some_windows(p)) for p in shown)
    print_table(("support", "share", "pattern", "windows"), rows)
    if len(shown) < len(patterns):
        say(f"Showing {len(shown):,} of {len(patterns):,}. For more, use --limit or --json.")


@takes_view_options
def view(
    options: ViewOptions,
    shape: Annotated[Shape, Option(help="One graph per window, or for cumulated one in all.")] = "merged",
    as_json: AsJson = False,
) -> None:
    """Print a view's graphs, one edge to a line.

    Example: lpami view --shape cumulated --granularity month --person me
    """
    with opened_log() as log:
        chosen = log.view(**options)
        graphs = chosen.to_dicts(shape)
    if as_json:
        print_json_stream({"windows": len(chosen.graphs(shape))}, "graphs", graphs)
    else:
        header = ("person", "window", "from", "to", "count", "median gap")
        print_table(header, (row for graph in graphs for row in _edge_rows(graph)))


def _some_windows(pattern: Pattern) -> str:
    first, last = pattern.windows[0], pattern.windows[-1]
    if first.person != last.person:
        return f"of {len({window.person for window in pattern.windows}):,} people"
    return f"{first.person}: {first.name}" + {1: "", 2: f", {last.name}"}.get(pattern.support, f" … {last.name}")


def _edge_rows(graph: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for (source, target), count, gap in zip(graph["edges"], graph["counts"], graph["median_gaps"], strict=True):
        window = graph["node_windows"][source] if "node_windows" in graph else graph
        yield (
            window["person"],
            window["window"],
            graph["nodes"][source],
            graph["nodes"][target],
            count,
            duration(gap),
        )
