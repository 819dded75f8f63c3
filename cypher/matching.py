"""Writes a query as Cypher that can be pasted into any client, and returns the windows that match."""

import re
from datetime import date

from lpami.core.queries import Query
from lpami.core.selection import Selection
from lpami.cypher.library import procedure
from lpami.cypher.views import view_parameters

_WINDOW_NAMES = {
    "day": "window",
    "week": "start.weekYear + '-W' + right('0' + start.week, 2)",
    "month": "left(window, 7)",
    "quarter": "start.year + '-Q' + start.quarter",
    "year": "toString(start.year)",
    "all": "'all'",
}


def query_cypher(query: Query, selection: Selection, directed: bool = True) -> str:
    """Its columns are `person` and `window`, named as in LPaMI's own results."""
    renames = "".join(f" WHEN {literal(old)} THEN {literal(new)}" for old, new in (selection.groups or {}).items())
    condition = _in_sequence(query, directed) if query.shape == "sequence" else _in_merged(query, directed)
    values = {f"${name}": literal(value) for name, value in view_parameters(selection).items() if name != "groups"}
    values |= {
        "$groups[name]": f"CASE name{renames} END" if renames else "null",
        "$condition": condition,
        "$window_name": _WINDOW_NAMES[selection.granularity],
    }
    template = re.sub(r"^ *//.*\n|^\n", "", procedure("fragments/match_windows"), flags=re.MULTILINE)
    return re.sub(r"\$groups\[name]|\$\w+", lambda match: values[match[0]], template).replace("\n\n", "\n")


def literal(value: object) -> str:
    match value:
        case None | bool():
            return "null" if value is None else str(value).lower()
        case str():
            return "'" + "".join(map(_escaped, value)) + "'"
        case date():
            return f"date('{value.isoformat()}')"
        case tuple() | list():
            return f"[{', '.join(map(literal, value))}]"
        case _:
            return repr(value)


def _escaped(character: str) -> str:
    """Cypher replaces \\u escapes before it looks for strings, so a backslash is itself written with those."""
    if character in "'\\":
        return "\\'" if character == "'" else "\\u005C\\u005C"
    return character if character.isprintable() or ord(character) > 0xFFFF else f"\\u{ord(character):04X}"


def _in_sequence(query: Query, directed: bool) -> str:
    """One `any` for each run of neighbouring visits."""
    place = {
        node: f"i{number} + {step}".removesuffix(" + 0")
        for number, run in enumerate(query.runs)
        for step, node in enumerate(run)
    }
    condition = ""
    for number, run in reversed([*enumerate(query.runs)]):
        ways = [
            " AND ".join(
                f"labels[{place[at]}] = {literal(query.nodes[node])}"
                for at, node in zip(run, way, strict=True)
                if query.nodes[node] is not None
            )
            for way in [run, *[run[::-1]] * (not directed)]
        ]
        tests = [ways[0] if directed else f"({' OR '.join(ways)})", *(f"linked[{place[node]}]" for node in run[:-1])]
        tests += [f"times[{place[a]}] < times[{place[b]}]" for a, b, later in query.edges if later and b in run]
        body = "\n    AND ".join(filter(None, [*tests, condition])) or "true"
        condition = f"any(i{number} IN range(0, size(labels) - {len(run)}) WHERE {body})"
    return condition


def _in_merged(query: Query, directed: bool) -> str:
    """One `any` for each node that may have any label."""
    name = [f"x{node}" if label is None else literal(label) for node, label in enumerate(query.nodes)]
    free = [node for node, label in enumerate(query.nodes) if label is None]
    linked = {node for edge in query.edges for node in edge[:2]}
    tests = [f"{name[node]} IN names" for node in range(len(name)) if node not in linked]
    tests += [f"{name[a]} <> {name[b]}" for a in free for b in range(len(name)) if b < a or b not in free]
    for source, target, later in query.edges:
        a, b = name[source], name[target]
        if later:
            earlier, following = (f"[i IN visits WHERE labels[i] = {each} | times[i]]" for each in (a, b))
            tests.append(f"{earlier}[0] < {following}[-1]")
        else:
            tests.append(f"[{a}, {b}] IN steps" if directed else f"([{a}, {b}] IN steps OR [{b}, {a}] IN steps)")
    return "".join(f"any(x{node} IN names WHERE " for node in free) + "\n    AND ".join(tests) + ")" * len(free)
