"""The patterns under a support slider."""

import threading
from typing import TYPE_CHECKING, Any, get_args

import streamlit as st

import lpami
from lpami.dashboard import canvas, comparison, data, details, markup, scope
from lpami.model.graphs.algorithms import PatternOrder
from lpami.model.limits import Limits
from lpami.model.selection import Shape
from lpami.model.timeline import NO_TIMES
from lpami.model.wording import counted

if TYPE_CHECKING:
    from lpami.api.views import Patterns

CARDS, MOST_EDGES, FALLBACK = 12, 12, 1200
LIMITS = Limits(patterns=100_000, seconds=3, megabytes=500)
_ALGORITHMS = {
    "frequent": "Frequent: all of them",
    "closed": "Closed: none that a larger one always explains",
    "maximal": "Maximal: only the largest",
    "induced": "Induced: labels with all their links",
    "single": "Single graph: across windows",
}
_SHAPES: dict[Shape, str] = {"merged": "Merged", "sequence": "Sequences", "aligned": "Aligned days"}
_ABOUT_SHAPES = "Merged: links from anywhere in one window. Sequences: visits one straight after another."
_MINERS = threading.Semaphore(2)  # bounds the memory, however many are looking


def show() -> None:
    if not (view := scope.view_with_visits()):
        return
    markup.heading("Patterns", "The small graphs that recur, counted exactly")
    mining, comparing = st.tabs(["Mine", "Compare"], key="tab", on_change="rerun")
    if comparing.open:
        with comparing:
            comparison.show(view)
    else:
        with mining:
            _choose(view)


def _choose(view: lpami.View) -> None:
    left, middle, right = st.columns([4, 4, 3], gap="medium")
    algorithm = left.selectbox(
        "Algorithm", list(_ALGORITHMS), format_func=_ALGORITHMS.__getitem__, key="algorithm", **scope.KEPT
    )
    shape: Shape = middle.segmented_control(
        "Shape",
        list(_SHAPES),
        default="merged",
        required=True,
        format_func=_SHAPES.__getitem__,
        disabled=algorithm == "single",
        help=_ABOUT_SHAPES,
        key="shape",
        **scope.KEPT,
    )
    shape = "cumulated" if algorithm == "single" else shape
    containing = right.multiselect(
        "With these labels", view.timeline.labels, placeholder="Any", max_selections=20, key="containing", **scope.KEPT
    )
    highest, usual = data.kept(lambda: _supports(view, shape), view, "supports", shape)
    if not highest:
        lacks_times = shape == "aligned" and view.timeline.date_only.all()
        advice = NO_TIMES if lacks_times else "Try a longer window."
        markup.notice(f"No window has two linked visits, so there are no patterns. {advice}")
        return
    left, middle, right = st.columns([4, 4, 3], gap="medium")
    unit = "times" if algorithm == "single" else f"{view.selection.granularity}s".replace("alls", "people")
    label = f"Support: at least this many {unit}"
    support = (
        left.slider(label, 1, highest, usual, key=f"support {shape} {highest} {usual}", **scope.KEPT)
        if highest > 1
        else 1
    )
    options: dict[str, Any] = {"shape": shape, "algorithm": algorithm, "containing": containing or None}
    if algorithm == "induced":
        options["nodes"] = middle.slider("Size, in labels", 2, 6, 3, key="nodes", **scope.KEPT)
    else:
        least, most = middle.slider(
            f"Size, in links ({MOST_EDGES} is any)", 1, MOST_EDGES, (1, MOST_EDGES), key="edges", **scope.KEPT
        )
        options |= {"min_edges": least, "max_edges": None if most == MOST_EDGES else most}
    about = "The richest have the most links in all, over the windows that hold them."
    order = right.selectbox("First show the", get_args(PatternOrder), help=about, key="order", **scope.KEPT)
    _cards(view, data.kept(lambda: _mine(view, support, options), view, "mined", support, options), order)


def _supports(view: lpami.View, shape: Shape) -> tuple[int, int]:
    """The highest, and one that gives a few pages."""
    with _MINERS:
        usual = view.mine(shape=shape, limits=Limits(seconds=15)).supports
    highest = view.highest_support(shape)
    return highest, int(usual.min(initial=highest))


def _mine(view: lpami.View, support: int, options: dict[str, Any]) -> "Patterns | None":
    """All of them; or if they are too many the commonest; or if even those take too long, none."""
    for limit in (None, FALLBACK):
        try:
            with _MINERS:
                return view.mine(support, limit=limit, limits=LIMITS, **options)
        except lpami.LimitError:
            continue
    return None


def _cards(view: lpami.View, found: "Patterns | None", order: PatternOrder) -> None:
    if not found:
        too_many = "There are too many patterns to search. Raise the support, or choose a smaller size."
        markup.notice(
            too_many if found is None else "No pattern fits. Lower the support, or allow other sizes and labels."
        )
        return
    total = counted(len(found), "pattern")
    if found.has_more:
        total = f"the {len(found):,} commonest patterns"
        markup.notice(
            "There are too many patterns at this support to list them all. Raise it, or choose a smaller size."
        )
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        summary, pages = st.container(), -(-len(found) // CARDS)
        first = CARDS * (st.pagination(pages, key=f"page {id(found)} {order}") - 1) if pages > 1 else 0
    shown = found.order(order)[first : first + CARDS]
    with summary:
        markup.muted(f"Showing {first + 1:,} to {first + len(shown):,} of {total}.")
    cards = st.grid(3, min_column_width=300)
    for place, pattern in enumerate(map(found.__getitem__, shown)):
        with cards.container(border=True, height="stretch"):
            markup.card_title(str(pattern), f"Support {pattern.support:,}")
            canvas.still(pattern.diagram(), f"pattern {place}", 150)
            markup.muted(" ".join(view.describe(pattern)))
            if st.button("Story and days", key=f"pattern {place}", type="tertiary"):
                details.show(view, pattern)
