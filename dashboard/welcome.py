"""What every page shows while there are no events."""

import streamlit as st

from lpami.dashboard import access, data, jobs, markup, navigation


def show() -> None:
    markup.heading(
        "There are no events yet", "LPaMI finds the routines in photos and life logs. It all runs on this machine."
    )
    if not access.is_owner():
        st.info("The owner of this dashboard can add some with `lpami import`.")
        return
    own, demo = st.columns(2, width=860)
    with own.card("Your own life"):
        st.write("A folder of photos, a Google Takeout, or a log such as a CSV file of check-ins. Files are only read.")
        navigation.link("library", "Import")
    with demo.card("A made-up year"):
        st.write("Try every page on a synthetic life with planted routines. It is kept apart from your own data.")
        if st.button("Load the demo", disabled=bool(jobs.running()), on_click=_turn_on_demo) and not data.has_demo():
            jobs.start("Loading the demo", data.load_demo)


def _turn_on_demo() -> None:
    st.session_state["demo"] = True
