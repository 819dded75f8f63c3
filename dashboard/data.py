"""The one connection and the views that all viewers share. Caches are keyed by the store's revision."""

from typing import Any

import streamlit as st

import lpami
from lpami.core.overview import Contents


@st.cache_resource(show_spinner=False)
def lifelog() -> lpami.Lifelog:
    return lpami.open()


def contents() -> list[Contents]:
    return _contents(lifelog().revision)


def view(**choices: Any) -> lpami.View:
    return _view(lifelog().revision, choices)


@st.cache_resource(max_entries=1, show_spinner="Reading the graph…")
def _contents(revision: str) -> list[Contents]:
    return lifelog().contents()


@st.cache_resource(max_entries=16, show_spinner=False)
def _view(revision: str, choices: dict[str, Any]) -> lpami.View:
    return lifelog().view(**choices)
