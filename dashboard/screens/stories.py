"""The storyboard of the period, a window, a day or a routine."""

import streamlit as st

import lpami
from lpami.dashboard import data, markup, scope, storyboard
from lpami.model.stories import Story


def show() -> None:
    if not (view := scope.view_with_visits()):
        return
    markup.heading("Stories", "Told from the visits, with their photos")
    tellers = {"The period": _of_period, "A window": _of_window, "A day": _of_day, "A routine": _of_routine}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = st.segmented_control(
            "About", list(tellers), default="The period", required=True, key="about", **scope.IN_URL
        )
        story = tellers[about](view)
    if story:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            markup.section(story.title)
            storyboard.download(view, story)
        storyboard.show(story)


def _of_period(view: lpami.View) -> Story:
    return data.kept(view.story, view, "story")


def _of_window(view: lpami.View) -> Story:
    return _of_period(scope.step_through(view))


def _of_day(view: lpami.View) -> Story:
    people = [scope.one_person(view, "whose day")]
    day = scope.one_day(scope.view(people=people), "story day")
    return _of_period(scope.view(people=people, since=day, until=day))


def _of_routine(view: lpami.View) -> Story | None:
    routines = data.routines(view)
    if routines.hint:
        markup.notice(routines.hint)
        return None
    return view.story(routines[st.selectbox("Routine", range(len(routines)), format_func=lambda n: str(routines[n]))])
