"""The script that Streamlit runs."""

import streamlit as st

from lpami.core.errors import LpamiError
from lpami.dashboard import data, graph, login, patterns, sidebar
from lpami.dashboard.text import literal


def main() -> None:
    st.set_page_config(page_title="LPaMI", layout="wide")
    st.title("LPaMI", anchor=False)
    if not login.is_admitted():
        return
    try:
        if data.lifelog().synthetic:
            st.warning("Synthetic demo data: a made-up year with planted routines. It is no real person's life.")
        contents = data.contents()
        if not contents:
            st.info("There are no events yet. Run `lpami import FILE` and reload, or try `lpami demo`.")
            return
        view = sidebar.choose_view(contents)
        graph.show(view)
        patterns.show(view)
    except LpamiError as error:
        st.error(literal(str(error)))


main()
