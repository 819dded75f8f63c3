"""Putting a day's undated photos in order."""

from datetime import date
from pathlib import Path

import streamlit as st

from lpami.dashboard import data, jobs, markup, storyboard
from lpami.dashboard.markup import tag
from lpami.model.reports.arrangements import Arrangement
from lpami.model.wording import counted, long_date

MOST_SHOWN = 100


def show() -> None:
    _accepted()
    groups = data.kept(data.log().arrangements.waiting, "undated")
    if not groups:
        markup.notice(
            "No photo is undated. Import a folder of scans or of photos from messages, and it will show here."
        )
        return
    keys = [*groups]

    def name(number: int) -> str:
        _, folder, day = keys[number]
        when = long_date(day) if day else "no date"
        return f"{Path(folder).name}, {when}: {counted(len(groups[keys[number]]), 'photo')}"

    with st.container(horizontal=True, vertical_alignment="bottom"):
        person, _, known_day = key = keys[st.selectbox("Undated photos", range(len(keys)), format_func=name, width=380)]
        day = st.date_input("Taken on", known_day, date(1826, 1, 1), date.today(), format="YYYY-MM-DD", width=160)
        accept = st.button("Accept for this date", type="primary", disabled=not day or bool(jobs.running()))
    everything = [photo.path for photo in groups[key]]
    others = st.multiselect("Leave out photos of other days", everything, format_func=lambda path: Path(path).name)
    paths = [path for path in everything if path not in others]
    arrangement = data.kept(lambda: data.log().arrange(*paths, person=person, date=day), "arranged", paths, day)
    if accept:
        jobs.change("Accepting the order", lambda log: log.arrangements.accept(arrangement))
    markup.muted(
        f"From {counted(arrangement.history, 'dated photo')}. Under each photo are those that voted for its time. "
        "Accepted times are marked as estimates, and left out of the other pages unless the sidebar includes them."
    )
    _sheet(arrangement)


def _accepted() -> None:
    if days := data.kept(data.log().arrangements.accepted, "accepted"):
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
            day = st.selectbox(
                "Accepted",
                [*days][::-1],
                format_func=lambda d: f"{long_date(d)}: {counted(len(days[d]), 'photo')}",
                width=300,
            )
            if st.button("Undo", disabled=bool(jobs.running())):
                jobs.change("Undoing the order", lambda log: log.arrangements.undo(date=day))


def _sheet(arrangement: Arrangement) -> None:
    shown = arrangement[:MOST_SHOWN]
    sources = storyboard.thumbnails(path for each in shown for path in (each.path, *(v.path for v in each.voters[:4])))
    figures = (
        tag(
            "figure.photo",
            tag("img", src=sources.get(each.path, ""), alt=each.label or ""),
            tag("b", f"{each.rank}. {each.label or ''}"),
            tag("small", f"{markup.capital(each.part_of_day)}, {each.confidence:.0%} sure"),
            tag("small", "{:%H:%M} to {:%H:%M}".format(*each.time_range)),
            tag(
                "div.voters",
                *(
                    tag("img", src=sources.get(v.path, ""), title=v.taken[:16].replace("T", " "))
                    for v in each.voters[:4]
                ),
            ),
        )
        for each in shown
    )
    st.html(tag("div.gallery", *figures))
    if len(shown) < len(arrangement):
        markup.muted(f"Showing the first {len(shown)} of {len(arrangement)}.")
