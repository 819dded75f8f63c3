"""The dialog behind a pattern's or a routine's card."""

import json

import streamlit as st

import lpami
from lpami.api.answers import Routine
from lpami.api.views import Pattern
from lpami.dashboard import markup, navigation, storyboard


@st.dialog("A closer look", width="large")
def show(view: lpami.View, subject: Pattern | Routine) -> None:
    try:
        _show(view, subject)
    except lpami.LpamiError as error:
        markup.error(error)


def _show(view: lpami.View, subject: Pattern | Routine) -> None:
    occasions = view.occasions(subject)
    story, has_query = occasions.story(), isinstance(subject, Routine) or subject.shape in ("sequence", "merged")
    markup.card_title(occasions.title)
    told, days, photos, cypher, files = st.tabs(["Story", "Days", "Photos", "Cypher", "Download"])
    with told:
        storyboard.show(story)
    with days:
        storyboard.days(occasions, "details")
    with photos:
        storyboard.gallery(occasions)
    with cypher:
        if has_query:
            markup.muted("It returns the person and the window wherever these steps occur, here or in Neo4j Browser.")
            st.code(view.cypher(subject), "cypher")
        else:
            markup.muted(
                "Only a merged pattern or a sequence can be written as one query. This one rests on the whole view."
            )
    with files, st.container(horizontal=True):
        storyboard.download(view, story)
        st.download_button("JSON", lambda: json.dumps(_shareable(subject)), "pattern.json", on_click="ignore")
        if isinstance(subject, Pattern):
            st.download_button("Drawing", subject.to_svg, "pattern.svg", "image/svg+xml", on_click="ignore")
    if has_query:
        query = view.search(subject).query
        shape = "Merged" if query.shape == "merged" else "Automatic"
        navigation.link(
            "search",
            "Search for these steps" if isinstance(subject, Pattern) and subject.induced else "Search for this",
            {"q": str(query), "as": shape, "anew": "1"},
        )


def _shareable(subject: Pattern | Routine) -> dict[str, object]:
    """Without the photos' paths."""
    return {name: value for name, value in subject.to_dict().items() if name != "photos"}
