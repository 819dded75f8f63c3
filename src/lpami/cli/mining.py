"""`lpami mine`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from lpami.cli.limit_options import MaxMemory, MaxPatterns, MaxSeconds
from lpami.cli.terminal import AsJson, note, opened_log, print_json_stream, print_table, say, shown_progress
from lpami.cli.view_options import ViewOptions, is_whole_view, takes_view_options
from lpami.core.algorithms import SupportBy, algorithm_named, shape_and_algorithm
from lpami.core.errors import InputError
from lpami.core.limits import Limits
from lpami.core.selection import Shape
from lpami.core.wording import counted, percentage

if TYPE_CHECKING:
    from lpami.api.graph_files import Patterns
    from lpami.core.patterns import Pattern

ROWS_SHOWN = 100
_ALGORITHMS = (
    "frequent (or gspan), closed, maximal (gaston), induced (kfism) or single (grami). "
    "By default single for one graph, and otherwise frequent."
)
_SHAPES = (
    "merged, the default: one node per label. sequence: the visits in order. "
    "aligned: the days in columns. cumulated: all windows in one graph."
)


@takes_view_options
def mine(
    options: ViewOptions,
    algorithm: Annotated[str | None, Option(metavar="NAME", help=_ALGORITHMS)] = None,
    shape: Annotated[Shape | None, Option(metavar="NAME", help=_SHAPES)] = None,
    support: Annotated[
        str | None, Option(metavar="N|P%", help="In at least this many windows. Without it: the 30 commonest.")
    ] = None,
    by: Annotated[SupportBy, Option(help="What support counts.")] = "window",
    min_edges: Annotated[int | None, Option(metavar="N", help="Leave out smaller patterns.")] = None,
    max_edges: Annotated[int | None, Option(metavar="N", help="Leave out larger patterns.")] = None,
    nodes: Annotated[int | None, Option(metavar="N", help="The size of induced patterns; by default 3.")] = None,
    containing: Annotated[list[str] | None, Option(metavar="LABEL", help="Only with this label. Repeatable.")] = None,
    limit: Annotated[int | None, Option("--limit", "-k", metavar="N", help="Find only the N commonest.")] = None,
    graphs: Annotated[Path | None, Option(metavar="FILE", help="Mine this gSpan or .lg file, not the log.")] = None,
    undirected: Annotated[bool, Option("--undirected", help="Ignore which way edges point.")] = False,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write all the patterns in gSpan's format.")] = None,
    where: Annotated[bool, Option("--where", help="List each pattern's graphs in --output and --json.")] = False,
    max_patterns: MaxPatterns = Limits.patterns,
    max_seconds: MaxSeconds = Limits.seconds,
    max_memory: MaxMemory = Limits.megabytes,
    as_json: AsJson = False,
) -> None:
    """Find the patterns that recur across windows, or across the graphs in a file.

    Example: lpami mine --algorithm closed --granularity week --support 5%
    """
    algorithm = algorithm and algorithm_named(algorithm)
    wanted: dict[str, Any] = {"by": by, "min_edges": min_edges, "max_edges": max_edges, "nodes": nodes, "limit": limit}
    wanted |= {"containing": containing, "limits": Limits(max_patterns, max_seconds, max_memory)}
    if output:
        _check_output(output, graphs)
    if graphs:
        from lpami.api.graph_files import mine_file

        if shape or not is_whole_view(options):
            raise InputError("--graphs mines a file as it is. --shape and the options of a view do not apply to it.")
        with shown_progress() as progress:
            patterns = mine_file(graphs, support, algorithm, not undirected, progress, **wanted)
        source = "undirected" if undirected else "directed"
    else:
        shape, algorithm = shape_and_algorithm(shape, algorithm)
        with opened_log() as log:
            chosen = log.view(**options)
            patterns = chosen.mine(support, shape=shape, algorithm=algorithm, directed=not undirected, **wanted)
        source = f"{chosen.selection.kind}, {shape}, by {chosen.selection.granularity}"
    if output:
        patterns.write(output, where)
    if as_json:
        print_json_stream(patterns.summary(), "patterns", (pattern.to_dict(where) for pattern in patterns))
    if patterns.hint:
        (note if as_json else say)(patterns.hint)
    elif not as_json:
        say(f"{_heading(patterns, in_view=not graphs)} ({source})")
        if output:
            say(f"Written to {output}.")
        else:
            _print_patterns(patterns, limit or ROWS_SHOWN, in_view=not graphs, where=where)


def _check_output(output: Path, graphs: Path | None) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output} cannot be written: give the name of a file in a folder that exists.")
    if graphs and graphs.is_file() and output.exists() and output.samefile(graphs):
        raise InputError(f"--output would overwrite the graphs in {graphs}. Give it another name.")


def _heading(patterns: "Patterns", in_view: bool) -> str:
    noun = "pattern" if patterns.algorithm in ("frequent", "single") else f"{patterns.algorithm} pattern"
    found = counted(len(patterns), noun)
    if patterns.has_more:
        found = f"The {len(patterns):,} commonest {noun}s" if len(patterns) > 1 else f"The commonest {noun}"
    if patterns.min_support is not None:
        found += f" at support {patterns.min_support:,}"
    elif in_view and patterns.algorithm != "induced":
        found += " with two or more labels"
    counting = {
        "person": f", counting {counted(patterns.total, 'person', 'people')}",
        "image": ", counting images (MNI)",
    }
    return f"{found}, in {counted(patterns.windows, 'window' if in_view else 'graph')}{counting.get(patterns.unit, '')}"


def _print_patterns(patterns: "Patterns", most: int, in_view: bool, where: bool) -> None:
    shown, header = patterns[:most], ["support", "share", "pattern"]
    rows: list[list[object]] = [[p.support, percentage(p.support, patterns.total), str(p)] for p in shown]
    if in_view or where:
        header.append("windows" if in_view else "graphs")
        for row, pattern in zip(rows, shown, strict=True):
            row.append(_some_windows(pattern) if in_view else _some_graphs(pattern))
    print_table(header, rows)
    if len(shown) < len(patterns):
        say(f"Showing {len(shown):,} of {len(patterns):,}. For more, use --limit, --output or --json.")


def _some_windows(pattern: "Pattern") -> str:
    first, last = pattern.windows[0], pattern.windows[-1]
    if first.person != last.person:
        return f"of {len({window.person for window in pattern.windows}):,} people"
    return f"{first.person}: {first.name}" + {1: "", 2: f", {last.name}"}.get(len(pattern.windows), f" … {last.name}")


def _some_graphs(pattern: "Pattern") -> str:
    return ", ".join(map(str, pattern.graphs[:5])) + " …" * (len(pattern.graphs) > 5)
