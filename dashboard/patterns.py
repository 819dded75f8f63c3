"""The patterns under a support slider."""

import streamlit as st

import lpami
from lpami.api.views import to_dot
from lpami.core.limits import Limits
from lpami.core.patterns import Pattern
from lpami.core.selection import Shape
from lpami.core.wording import counted
from lpami.dashboard.text import literal

CARDS = 12
LIMITS = Limits(patterns=200_000, seconds=5)
_SHAPES: dict[Shape, str] = {"merged": "Networks", "sequence": "Sequences"}


@st.fragment
def show(view: lpami.View) -> None:
    st.header("Patterns", anchor=False)
    shape_column, slider_column = st.columns([1, 3])
    shape = shape_column.radio(
        "Shape",
        list(_SHAPES),
        format_func=_SHAPES.__getitem__,
        horizontal=True,
        help="Networks: links found anywhere in the same window. Sequences: visits one straight after another.",
    )
    try:
        with st.spinner("Mining…"):
            highest = view.highest_support(shape)
            usual = view.mine(shape=shape, limits=LIMITS).supports
        if not highest:
            st.info("No window has two linked visits, so there are no patterns. Try a longer window.")
            return
        support = int(usual.min(initial=highest))
        if highest > 1:
            support = slider_column.slider(
                f"Support: in at least this many {view.selection.granularity}s", 1, highest, support
            )
        _show_cards(view, shape, support)
    except lpami.LpamiError as error:
        st.error(literal(str(error)))


def _show_cards(view: lpami.View, shape: Shape, support: int) -> None:
    try:
        found = view.mine(support, shape=shape, limits=LIMITS)
        total = counted(len(found), "pattern")
    except lpami.LimitError:
        found = view.mine(support, shape=shape, limit=100 * CARDS, limits=LIMITS)
        total = f"the {len(found):,} commonest patterns"
        st.warning("There are too many patterns at this support to list them all. Raise it to see every one.")
    summary, pager = st.columns([5, 1], vertical_alignment="bottom")
    pages = -(-len(found) // CARDS)
    page = pager.number_input(f"Page of {pages:,}", 1, pages, key=f"page {shape} {support}") if pages > 1 else 1
    first = (page - 1) * CARDS
    shown = list(found[first : first + CARDS])
    summary.caption(f"Showing {first + 1:,} to {first + len(shown):,} of {total}, the commonest first.")
    for row in range(0, len(shown), 2):
        for column, pattern in zip(st.columns(2), shown[row : row + 2], strict=False):
            with column.container(border=True, height="stretch"):
                _show_card(pattern, view.describe(pattern))


def _show_card(pattern: Pattern, sentences: list[str]) -> None:
    st.markdown(f"**{literal(str(pattern))}**")
    st.graphviz_chart(to_dot(pattern))
    st.text(" ".join(sentences))
