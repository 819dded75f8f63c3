"""The cumulated graph."""

import streamlit as st

import lpami
from lpami.api.views import to_dot
from lpami.core.wording import counted

LABELS_AT_FIRST, MOST_LABELS = 14, 60
EDGES_PER_LABEL = 2


def show(view: lpami.View) -> None:
    with st.spinner("Reading the view…"):
        graphs = view.graphs("cumulated")
    figures = {
        "People": len({window.person for window in graphs.names}),
        f"{view.selection.granularity.capitalize()}s": len(graphs),
        "Visits": int(graphs.node_visits.sum()),
        "Labels": len(graphs.labels),
    }
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, f"{figure:,}", border=True)

    st.header("Cumulated graph", anchor=False)
    if not len(graphs):
        st.info("No visit passes these filters.")
        return
    labels = min(len(graphs.labels), MOST_LABELS)
    if labels > LABELS_AT_FIRST:
        labels = st.sidebar.slider("Labels in the graph", 2, labels, LABELS_AT_FIRST)
    overview = view.overview(labels, EDGES_PER_LABEL * labels)
    st.caption(
        f"Showing the {len(overview.visits):,} most visited of {counted(overview.total_labels, 'label')}, and "
        f"{len(overview.transitions):,} of {overview.total_edges:,} links: "
        "each label's strongest, then the next strongest. "
        "A box counts visits; an arrow counts how often one came next after the other."
    )
    st.graphviz_chart(to_dot(overview), width="stretch" if len(overview.transitions) > 8 else "content", height=500)
