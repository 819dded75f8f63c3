"""The choice of view."""

import streamlit as st

import lpami
from lpami.core.overview import Contents
from lpami.core.windows import GRANULARITIES
from lpami.dashboard import data

_DAYS = {"Every day": None, "Weekdays": "mon-fri", "Weekends": "sat-sun"}


def choose_view(contents: list[Contents]) -> lpami.View:
    by_kind = {held.kind: held for held in contents}
    with st.sidebar:
        st.header("View", anchor=False)
        kind = st.selectbox("Kind", list(by_kind), disabled=len(by_kind) == 1)
        everyone = sorted(by_kind[kind].people, key=lambda person: (len(person) if person.isdigit() else 0, person))
        people = st.multiselect("People", everyone, placeholder="Everyone") if len(everyone) > 1 else []
        granularity = st.selectbox("Window", [each for each in GRANULARITIES if each != "all"], index=1)
        days = st.radio("Days", list(_DAYS))
    return data.view(kind=kind, people=people or None, granularity=granularity, weekdays=_DAYS[days])
