"""A query, drawn or typed, and what matches it."""

import streamlit as st

import lpami
from lpami.core import queries
from lpami.core.diagrams import Diagram, query_diagram
from lpami.core.queries import Query, QueryShape
from lpami.dashboard import canvas, data, markup, matches, scope, uploads

_SHAPES: dict[str, QueryShape | None] = {"Automatic": None, "Sequence": "sequence", "Merged": "merged"}
_ABOUT_SHAPES = (
    "In a sequence, each node is one visit. Merged, each is one label, and links may come from anywhere in the window."
)
_ABOUT_TEXT = "`a -> b` is straight after, `a ~> b` any time later, `*` any label, and `;` starts another chain."


def show() -> None:
    if not (view := scope.view_with_visits()):
        return
    if st.query_params.pop("anew", None):  # a link from another page, which outranks the query that was kept
        st.session_state.update(
            {"q": st.query_params.get("q", ""), "as": st.query_params.get("as", "Automatic"), "drawn": None}
        )
    markup.heading("Search", "Draw or type some steps, and find when they happened")
    with st.container(horizontal=True):
        _start_from_day(view)
        _start_from_pattern(view)
        _start_from_photos(view)
    paper = st.container()
    with st.container(horizontal=True):
        example = " -> ".join(view.timeline.labels[:2])
        text = st.text_input(
            "Query", key="q", on_change=_on_typed, placeholder=example, help=_ABOUT_TEXT, **scope.IN_URL
        ).strip()
        shape = _SHAPES[st.selectbox("Shape", list(_SHAPES), key="as", help=_ABOUT_SHAPES, width=170, **scope.IN_URL)]
    query = _parsed(view, text, shape)
    with paper:
        if query or not text:
            st.session_state["diagram"] = query_diagram(query) if query else Diagram((), ())
        labels = data.kept(view.timeline.commonest_labels, view, "labels")
        as_drawn = st.session_state.get("drawn") == text
        canvas.draw(st.session_state.get("diagram", Diagram((), ())), labels, as_drawn, _on_drawn)
    if not query:
        return
    matches.show(view, data.kept(lambda: view.search(text, shape=shape, limit=6), view, "search", text, shape))


def _parsed(view: lpami.View, text: str, shape: QueryShape | None) -> Query | None:
    try:
        return view.search(text, shape=shape).query if text else None
    except lpami.InputError as error:
        markup.error(error)
        return None


def _start_from(query: Query, more: dict[str, str]) -> None:
    closed = {"from day": False, "from pattern": False}
    st.session_state.update({"q": str(query), "as": "Automatic", "drawn": None} | closed | more)


def _on_typed() -> None:
    st.session_state["drawn"] = None


def _on_drawn(nodes: list[str | None], edges: list[queries.Edge]) -> None:
    """If the query has fewer nodes than the drawing, as a network's equal labels are one, it is drawn anew."""
    query = queries.make_query(nodes[: queries.MOST_NODES], edges, None) if nodes else None
    text, is_network = str(query or ""), bool(query and query.shape == "merged")
    st.session_state.update({"q": text, "drawn": text if not query or len(query.nodes) == len(nodes) else None})
    if is_network or st.session_state.get("drew a network"):  # as text, a ring would read as a sequence
        st.session_state.update({"as": "Merged" if is_network else "Automatic", "drew a network": is_network})


def _start_from_day(view: lpami.View) -> None:
    with st.popover("Start from a day", key="from day", on_change="rerun"):
        if st.session_state["from day"]:
            person = scope.one_person(view, "whose day")
            day = scope.one_day(scope.view(people=[person]), "search day")
            query = view.search(day=day, person=person).query
            st.button("Use this day", type="primary", on_click=_start_from, args=(query, {"window": "day"}))


def _start_from_pattern(view: lpami.View) -> None:
    with st.popover("Start from a pattern", key="from pattern", on_change="rerun"):
        if st.session_state["from pattern"]:
            found = data.kept(lambda: [*view.mine(shape="sequence", min_edges=2)], view, "examples")
            number = st.selectbox(
                "The commonest sequences", range(len(found)), format_func=lambda n: str(found[n]), width=420
            )
            if found:
                st.button(
                    "Use this pattern",
                    type="primary",
                    on_click=_start_from,
                    args=(view.search(found[number]).query, {}),
                )


def _start_from_photos(view: lpami.View) -> None:
    with st.popover("Start from photos"):
        about = "They are recognised on this machine, and not kept."
        files = st.file_uploader("Photos", uploads.PHOTO_ENDINGS, accept_multiple_files=True, help=about, width=420)
        if st.button("Use these photos", type="primary", disabled=not files):
            try:
                with st.spinner("Recognising…"), uploads.saved(files) as paths:
                    st.session_state.update(q=str(view.search(photos=paths).query), drawn=None)
            except lpami.InputError as error:
                markup.error(error)
