"""The manual's definitions, written out as plainly as possible. Shares no code with the product."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise


@dataclass
class Visit:
    person: str
    label: str
    at: datetime
    end: datetime
    events: int = 1


def chains(events, merge_gap=timedelta(minutes=30)):
    """Each person's visits, from (person, label, start, end or None) in source order."""
    distinct = {}
    for person, label, start, end in events:
        distinct.setdefault((person, label, start), (person, label, start, end or start))
    visits = defaultdict(list)
    for person, label, start, end in sorted(distinct.values(), key=lambda event: event[2]):
        last = visits[person][-1] if visits[person] else None
        if last and last.label == label and start - last.end < merge_gap:
            last.end, last.events = max(last.end, end), last.events + 1
        else:
            visits[person].append(Visit(person, label, start, end))
    return dict(visits)


def window_name(at, granularity):
    return {
        "day": f"{at:%Y-%m-%d}",
        "week": f"{at:%G-W%V}",
        "month": f"{at:%Y-%m}",
        "quarter": f"{at.year}-Q{(at.month - 1) // 3 + 1}",
        "year": f"{at.year}",
        "all": "all",
    }[granularity]


def gap(earlier, later):
    return max(0, int((later.at - earlier.end).total_seconds()))


def steps(visits_by_person, granularity, keep=lambda visit: True, bridge=False, max_gap=None):
    """Each kept visit as (window, label, the next one's window, its label, the gap or None if unlinked)."""
    for person, visits in visits_by_person.items():
        kept = [(index, visit) for index, visit in enumerate(visits) if keep(visit)]
        for (index, visit), (next_index, following) in pairwise([*kept, (None, None)]):
            window = (person, window_name(visit.at, granularity))
            linked = following and (bridge or next_index == index + 1)
            if linked and (max_gap is None or gap(visit, following) <= max_gap):
                next_window = (person, window_name(following.at, granularity))
                yield window, visit.label, next_window, following.label, gap(visit, following)
            else:
                yield window, visit.label, None, None, None


def paths_by_window(view_steps):
    paths, continues = defaultdict(list), False
    for window, label, next_window, _, _ in view_steps:
        if not continues:
            paths[window].append([])
        paths[window][-1].append(label)
        continues = next_window == window
    return dict(paths)


def edges_by_window(view_steps):
    edges = {}
    for window, label, next_window, next_label, _ in view_steps:
        edges.setdefault(window, set()).update([(label, next_label)] if next_window == window else [])
    return edges


def frequent_runs(paths, support, max_edges=None):
    """{labels in order: windows}"""
    found = defaultdict(set)
    for window, its_paths in paths.items():
        for path in its_paths:
            for first in range(len(path)):
                for last in range(first + 1, min(len(path), first + 1 + (max_edges or len(path)))):
                    found[tuple(path[first : last + 1])].add(window)
    return {run: windows for run, windows in found.items() if len(windows) >= support}


def frequent_edge_sets(edges, support, max_edges=None):
    """{sorted label pairs: windows}, growing connected sets one edge at a time."""
    single = defaultdict(set)
    for window, its_edges in edges.items():
        for edge in its_edges:
            single[edge].add(window)
    single = {edge: windows for edge, windows in single.items() if len(windows) >= support}
    found, level = {}, {(edge,): windows for edge, windows in single.items()}
    while level and len(next(iter(level))) <= (max_edges or len(single)):
        found |= level
        grown = {}
        for pattern, windows in level.items():
            labels = {label for edge in pattern for label in edge}
            for edge, others in single.items():
                if edge not in pattern and labels & set(edge) and len(windows & others) >= support:
                    grown[tuple(sorted((*pattern, edge)))] = windows & others
        level = grown
    return found


def key_of(nodes, edges, shape):
    """A pattern as the two functions above name it."""
    if shape == "sequence":
        assert [tuple(edge) for edge in edges] == list(pairwise(range(len(nodes))))
        return tuple(nodes)
    assert len(set(nodes)) == len(nodes)
    return tuple(sorted((nodes[source], nodes[target]) for source, target in edges))
