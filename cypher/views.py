"""Runs the view procedures and packs their rows into arrays."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any

import numpy as np

from lpami.cypher.client import Client, Row
from lpami.model.arrays import Ints, offsets
from lpami.model.graphs.labelled import number_alphabetically
from lpami.model.graphs.view_graphs import ViewGraphs, view_graphs
from lpami.model.selection import Selection, Shape
from lpami.model.time.local_time import EPOCH_DAY
from lpami.model.time.windows import Window
from lpami.model.timeline import Timeline
from lpami.runtime.machine import cores, on_all_cores


def view_parameters(selection: Selection) -> dict[str, Any]:
    """The parameters of `fragments/select_visits`."""
    return vars(selection) | {
        "since": selection.since or date.min,
        "until": selection.until or date.max,
        "groups": dict(selection.groups or {}),
        "max_gap": None if selection.max_gap is None else selection.max_gap.total_seconds(),
    }


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large view arrives as millions of lists, and searching them for cycles would take most of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_view(client: Client, selection: Selection, shape: Shape) -> ViewGraphs:
    rows = _rows_by_person(client, shape, selection)
    nodes = _Nodes(rows, selection)
    return _paths(nodes, rows) if shape == "sequence" else _networks(nodes, rows, shape)


@_collector_paused()
def read_timeline(client: Client, selection: Selection) -> Timeline:
    rows = _rows_by_person(client, "visits", selection)
    number, at = number_alphabetically(_joined(rows, "labels")), _ints(_joined(rows, "starts"))
    starts = offsets([len(row["labels"]) for row in rows])

    def by_visit(column: str) -> dict[int, int]:
        return {int(start) + i: value for start, row in zip(starts, rows, strict=False) for i, value in row[column]}

    return Timeline(
        people=tuple(row["person"] for row in rows),
        labels=tuple(number),
        granularity=selection.granularity,
        person_start=starts,
        label=_ints(map(number.__getitem__, _joined(rows, "labels"))),
        at=at,
        offset=_ints(_joined(rows, "offsets")),
        end=at + _ints(_joined(rows, "lengths")),
        gap=_ints(_joined(rows, "gaps")),
        photos={visit: tuple(paths) for visit, paths in enumerate(_joined(rows, "photos")) if paths},
        weekdays=tuple(day - 1 for day in selection.weekdays or range(1, 8)),
        hours=selection.hours or tuple(range(24)),
        days_before_filters=_logged_days(client, selection) if selection.drops_visits else None,
        end_offsets=by_visit("end_offsets"),
        pauses=by_visit("pauses"),
        date_only_counts=_ints(row["date_only"] for row in rows),
    )


def _logged_days(client: Client, selection: Selection) -> dict[str, Ints]:
    rows = client.read("packed/days", **view_parameters(selection))
    return {row["person"]: _ints(row["days"]) + EPOCH_DAY for row in rows}


def warm_up(client: Client) -> None:
    """A server takes a second or two to plan its first view. Let that be an empty one."""
    client.read("lookup/catalogue")
    read_view(client, Selection("scene", since=date.max), "merged")


def _rows_by_person(client: Client, procedure: str, selection: Selection) -> list[Row]:
    """Of the people who have any visit in the view."""

    def read(people: tuple[str, ...] | None) -> list[Row]:
        return client.read(f"packed/{procedure}", **view_parameters(replace(selection, people=people)))

    shares = [selection.people]
    if everyone := client.read("lookup/people_if_large")[0]["people"]:  # the server gives a query one thread
        people, count = tuple(sorted(set(selection.people or everyone))), 2 * cores()
        shares = [people[share::count] for share in range(min(count, len(people)))]
    rows = chain.from_iterable(on_all_cores(read, shares) if shares[1:] else map(read, shares))
    return sorted((row for row in rows if row["labels"]), key=lambda row: row["person"])


class _Nodes:
    """The window and label of each node, in the order in which the rows list them."""

    def __init__(self, rows: list[Row], selection: Selection) -> None:
        self.label_number = number_alphabetically(_joined(rows, "labels"))
        self.label = self.number_labels(_joined(rows, "labels"))
        self.person = np.repeat(np.arange(len(rows)), [len(row["labels"]) for row in rows])
        self._day_number = number_alphabetically(_joined(rows, "windows"))
        self._window_keys, self.window = np.unique(
            self._keys(self.person, _joined(rows, "windows")), return_inverse=True
        )
        days = [date.fromisoformat(day) for day in self._day_number]
        self.windows = tuple(
            Window(rows[key // len(days)]["person"], days[key % len(days)], selection.granularity)
            for key in self._window_keys.tolist()
        )

    def number_labels(self, labels: Iterable[str]) -> Ints:
        return _ints(map(self.label_number.__getitem__, labels))

    def number_windows(self, person: Ints, days: Iterable[str]) -> Ints:
        return np.searchsorted(self._window_keys, self._keys(person, days))

    def _keys(self, person: Ints, days: Iterable[str]) -> Ints:
        return person * len(self._day_number) + _ints(map(self._day_number.__getitem__, days))


def _paths(nodes: _Nodes, rows: list[Row]) -> ViewGraphs:
    # Travel across zones can leave a window and come back to it, so sort; linked visits stay adjacent.
    order = np.argsort(nodes.window, kind="stable")
    gaps = _ints(_joined(rows, "gaps"))[order]
    sources = np.flatnonzero(gaps >= 0)
    return view_graphs(
        "sequence",
        tuple(nodes.label_number),
        nodes.windows,
        node_window=nodes.window[order],
        node_label=nodes.label[order],
        node_visits=np.ones_like(order),
        sources=sources,
        targets=sources + 1,
        gaps=gaps[sources],
    )


def _networks(nodes: _Nodes, rows: list[Row], shape: Shape) -> ViewGraphs:
    label_count = len(nodes.label_number)
    keys = nodes.window * label_count + nodes.label
    order = np.argsort(keys)
    out_degree = _ints(map(len, _joined(rows, "edges")))
    edges = list(chain.from_iterable(_joined(rows, "edges")))
    target_window = nodes.number_windows(np.repeat(nodes.person, out_degree), (edge[0] for edge in edges))
    target_keys = target_window * label_count + nodes.number_labels(edge[1] for edge in edges)
    source, target = (np.searchsorted(keys[order], ends) for ends in (np.repeat(keys, out_degree), target_keys))
    counts = _ints(len(edge[2]) for edge in edges)
    return view_graphs(
        shape,
        tuple(nodes.label_number),
        nodes.windows,
        node_window=nodes.window[order],
        node_label=nodes.label[order],
        node_visits=_ints(_joined(rows, "visits"))[order],
        sources=np.repeat(source, counts),
        targets=np.repeat(target, counts),
        gaps=_ints(chain.from_iterable(edge[2] for edge in edges)),
    )


def _joined(rows: list[Row], column: str) -> Iterable[Any]:
    return chain.from_iterable(row[column] for row in rows)


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)
