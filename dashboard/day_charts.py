"""The Timeline page's charts. Times go in as hours from midnight, so that the browser's zone plays no part."""

from datetime import date, datetime, time, timedelta
from itertools import chain, repeat

import altair as alt
import streamlit as st

from lpami.api.timelines import Days, TimeSpent, in_band_order
from lpami.dashboard import colours, markup
from lpami.model.time.parts_of_day import PARTS

MOST_BANDS = 4000
_PART_COLOURS = ("#f2b64a", "#22aad6", "#9b6cf0", "#3b4a8c")
_ROOM_FOR_NAMES = 130  # pixels, so that the bands and the battery line up


def bands(days: Days) -> None:
    shown = sorted(days.bands, key=lambda band: band.start - band.end)[:MOST_BANDS]
    labels = [*dict.fromkeys(band.label for band in shown)]
    colour = dict(zip(labels, chain(colours.PALETTE, repeat(colours.GREY)), strict=False))
    is_week, kinds = days.until > days.since, in_band_order(band.kind for band in shown)
    rows = [
        {
            "row": f"{band.start:%a} {band.start.day} · {band.kind}" if is_week else band.kind,
            "label": band.label,
            "when": f"{band.start:%H:%M} to {band.end:%H:%M}" if band.end > band.start else f"{band.start:%H:%M}",
            "from": (hour := _hours(band.start, band.start.date())),
            "to": max(_hours(band.end, band.start.date()), hour + 0.08),
            "colour": colour[band.label],
        }
        for band in sorted(shown, key=lambda band: (band.start.date(), kinds.index(band.kind)))
    ]
    names = [*dict.fromkeys(str(row["row"]) for row in rows)]
    base = alt.Chart({"values": rows}).encode(
        x=alt.X("from:Q", title=None, scale=alt.Scale(domain=[0, 24], nice=False), axis=_clock_axis(24)),
        y=alt.Y("row:O", title=None, scale=alt.Scale(domain=names, paddingInner=0.18)).axis(minExtent=_ROOM_FOR_NAMES),
        tooltip=["label:N", "when:N"],
    )
    boxes = base.mark_rect(cornerRadius=3, opacity=0.6).encode(x2="to:Q", color=alt.Color("colour:N", scale=None))
    limit = alt.expr("(datum.to - datum.from) / 24 * width - 6")
    words = base.mark_text(align="left", dx=4, limit=limit, color=colours.ink()).encode(text="label:N")
    chart = boxes + words.transform_filter("datum.to - datum.from > 0.7")
    st.altair_chart(chart, height=(26 if is_week else 52) * len(names) + 50, width="stretch")
    markup.legend(
        {name if tint != colours.GREY else "others (point to see which)": tint for name, tint in colour.items()}
    )
    if len(shown) < len(days.bands):
        markup.muted(f"Showing the longest {len(shown):,} of {len(days.bands):,}.")


def battery(days: Days) -> None:
    hours = 24 * ((days.until - days.since).days + 1)
    levels = [{"hour": _hours(at, days.since), "when": f"{at:%a %H:%M}", "level": level} for at, level in days.battery]
    drops = [{"hour": _hours(drop.start, days.since), "to": _hours(drop.end, days.since)} for drop in days.drops]
    x = alt.X("hour:Q", title=None, scale=alt.Scale(domain=[0, hours], nice=False), axis=_clock_axis(hours))
    y = alt.Y("level:Q", title=None, scale=alt.Scale(domain=[0, 100])).axis(
        minExtent=_ROOM_FOR_NAMES, labelExpr="datum.value + '%'"
    )
    line = alt.Chart({"values": levels}).mark_line(color=colours.ACCENT).encode(x=x, y=y, tooltip=["when:N", "level:Q"])
    marks = alt.Chart({"values": drops}).mark_rect(color="#ef4444", opacity=0.25).encode(x=x, x2="to:Q")
    st.altair_chart(marks + line, height=190, width="stretch")


def time_spent(spent: TimeSpent) -> None:
    rows = [
        {"day": day.isoformat(), "part": part, "order": order, spent.unit: amount}
        for day, parts in spent.days.items()
        for order, (part, amount) in enumerate(parts.items())
        if amount
    ]
    chart = (
        alt.Chart({"values": rows})
        .mark_bar()
        .encode(
            x=alt.X("utcyearmonthdate(day):T", title=None),
            y=alt.Y(f"{spent.unit}:Q", title=markup.capital(spent.unit)),
            color=alt.Color("part:N", title=None).scale(domain=PARTS, range=_PART_COLOURS).legend(orient="top"),
            order="order:O",
            tooltip=["utcyearmonthdate(day):T", "part:N", f"{spent.unit}:Q"],
        )
    )
    st.altair_chart(chart, height=340, width="stretch")


def _hours(moment: datetime, since: date) -> float:
    return (moment.replace(tzinfo=None) - datetime.combine(since, time())) / timedelta(hours=1)


def _clock_axis(hours: int) -> alt.Axis:
    if hours > 24:
        return alt.Axis(
            values=[*range(0, hours, 24)],
            labelExpr="dayAbbrevFormat((datum.value / 24 + 1) % 7)",
            labelAlign="left",
            grid=True,
        )
    return alt.Axis(values=[*range(0, 25, 2)], labelExpr="format(datum.value, '02') + ':00'", grid=True)
