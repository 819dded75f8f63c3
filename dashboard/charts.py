"""The Altair charts."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

import altair as alt
import streamlit as st

from lpami.dashboard import colours
from lpami.model.graphs.alignments import WindowAlignment
from lpami.model.wording import long_date

MOST_ALIGNED_DAYS, MOST_COLUMNS = 62, 40


def calendar(counts: Mapping[date, int], what: str, key: str) -> None:
    """One year at a time."""
    years = sorted({day.year for day in counts})
    if not years:
        return
    year = fullest = max(reversed(years), key=lambda year: sum(day.year == year for day in counts))
    if years[1:]:
        year = (
            st.select_slider("Year", years, fullest, key=f"year {key} {years}", width=420)
            if years[8:]
            else (
                st.segmented_control(
                    "Year",
                    years,
                    default=fullest,
                    required=True,
                    key=f"year {key} {years}",
                    label_visibility="collapsed",
                )
            )
        )
    first = date(year, 1, 1)
    days = [first + timedelta(number) for number in range(date(year, 12, 31).timetuple().tm_yday)]
    cells = [
        {"week": int(f"{day:%W}"), "weekday": f"{day:%a}", "day": long_date(day, True), what: counts.get(day, 0)}
        for day in days
    ]
    months = {int(f"{day:%W}"): f"{day:%b}" + f" {year}" * (day == first) for day in days if day.day == 1}
    names = f"{[*months.values()]}[indexof({[*months]}, datum.value)]"
    shades = alt.Scale(range=["#4f6df540", colours.ACCENT], domain=[0, max(counts.values())], interpolate="rgb")
    week = [f"{date.fromordinal(day):%a}" for day in range(1, 8)]
    chart = (
        alt.Chart({"values": cells})
        .mark_rect(cornerRadius=3)
        .encode(
            x=alt.X("week:O", title=None, scale=alt.Scale(paddingInner=0.16)).axis(
                values=[*months], labelExpr=names, labelAngle=0, orient="top", labelAlign="left"
            ),
            y=alt.Y("weekday:O", sort=week, title=None, scale=alt.Scale(paddingInner=0.16)).axis(values=week[::2]),
            color=alt.when(f"datum.{what} > 0")
            .then(alt.Color(f"{what}:Q", scale=shades, legend=None))
            .otherwise(alt.value("#8b97a81c")),
            tooltip=["day:N", f"{what}:Q"],
        )
    )
    st.altair_chart(chart, height=170, width="stretch")


def alignment(aligned: WindowAlignment) -> None:
    """A row for each day, with like under like."""
    colour, rows = colours.current().of, [*zip(aligned.days, aligned.alignment.rows, strict=True)][:MOST_ALIGNED_DAYS]
    used = [n for n in range(len(rows[0][1])) if any(row[n] is not None for _, row in rows)][:MOST_COLUMNS]
    cells = [
        {
            "day": f"{day:%a} {day.day} {day:%b %Y}",
            "column": column,
            "label": row[column],
            "colour": colour(row[column]),
        }
        for day, row in rows
        for column in used
        if row[column] is not None
    ]
    base = alt.Chart({"values": cells}).encode(
        x=alt.X("column:O", axis=None, scale=alt.Scale(paddingInner=0.06)),
        y=alt.Y("day:O", sort=None, title=None, scale=alt.Scale(paddingInner=0.12)),
        tooltip=["day:N", "label:N"],
    )
    boxes = base.mark_rect(cornerRadius=5, opacity=0.35).encode(color=alt.Color("colour:N", scale=None))
    words = base.mark_text(fontSize=11, limit=alt.expr("bandwidth('x') - 4"), color=colours.ink()).encode(
        text="label:N"
    )
    st.altair_chart(boxes + words, height=28 * len(rows) + 12, width="stretch")
    if len(rows) < len(aligned.days) or len(used) == MOST_COLUMNS:
        st.caption(f"Showing the first {len(rows)} of {len(aligned.days):,} days, and their first {len(used)} columns.")


def paired_bars(rows: Sequence[dict[str, Any]], sides: Sequence[str]) -> None:
    """Each row has `what`, `side` and `share`."""
    chart = (
        alt.Chart({"values": rows})
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            y=alt.Y("what:N", sort=None, title=None).axis(labelLimit=260),
            yOffset=alt.YOffset("side:N", sort=sides),
            x=alt.X("share:Q", title="Share of days").axis(format="%"),
            color=alt.Color("side:N", title=None).scale(domain=sides, range=colours.PALETTE[:2]).legend(orient="top"),
            tooltip=["what:N", "side:N", alt.Tooltip("share:Q", format=".1%")],
        )
    )
    st.altair_chart(chart, height=18 * len(rows) + 100, width="stretch")
