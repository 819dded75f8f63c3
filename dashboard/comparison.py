"""The Patterns page's comparison of two sets of days."""

from datetime import date, timedelta

import streamlit as st

import lpami
from lpami.dashboard import charts, data, markup, scope
from lpami.model.graphs.notation import chain_text
from lpami.model.time.periods import Period

Sides = tuple[str | list[str], str | list[str]]


def show(view: lpami.View) -> None:
    choosers = {"Weekdays and weekends": _weekdays, "Two periods": _periods}
    if view.timeline.people[1:]:
        choosers["Two groups of people"] = _groups
    chosen = st.segmented_control("Compare", list(choosers), default="Two periods", required=True)
    sides = choosers[chosen](view)
    if not all(sides):
        markup.muted("Choose both sides.")
        return
    differences = data.kept(lambda: view.compare(*sides), view, "compare", sides)
    if differences.hint:
        markup.notice(differences.hint)
        return
    chart, words = st.columns([3, 2], gap="large")
    if bars := [
        {"what": chain_text(each.nodes), "side": side, "share": share}
        for each in differences
        if each.measure == "share of days"
        for side, share in zip(each.sides, each.values, strict=True)
    ]:
        with chart:
            charts.paired_bars(bars, differences[0].sides)
    with words if bars else chart:
        markup.entries(("", chain_text(each.nodes), each.detail) for each in differences)
        if differences.has_more:
            markup.muted(f"These are the first {len(differences)}. The command lpami compare lists more.")


def _weekdays(_: lpami.View) -> Sides:
    return "weekdays", "weekends"


def _periods(view: lpami.View) -> Sides:
    days = data.kept(view.timeline.per_day, view, "per day")
    first, last = min(days), max(days)
    middle = first + (last - first) / 2

    def chosen(name: str, since: date, until: date) -> str:
        ends = st.date_input(name, (since, until), first, last, format="YYYY-MM-DD", width=280)
        return str(Period(*ends)) if isinstance(ends, tuple) and len(ends) == 2 else ""

    with st.container(horizontal=True):
        return chosen("First period", first, middle), chosen("Second period", min(middle + timedelta(1), last), last)


def _groups(view: lpami.View) -> Sides:
    everyone, (left, right) = scope.people_of(view), st.columns(2)
    first = left.multiselect("First group", everyone)
    others = [person for person in everyone if person not in first]
    return first, right.multiselect("Second group", others, placeholder="Everyone else") or "rest"
