"""Who may look, and who may also change things."""

import hmac
import threading
import time

import streamlit as st

from lpami.core.ports import LOOPBACK
from lpami.core.settings import dashboard_password

_ONE_GUESS_AT_A_TIME = threading.Lock()
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def is_owner() -> bool:
    """Only on a dashboard that this machine alone can reach, and not through a proxy."""
    return st.get_option("server.address") == LOOPBACK and not any(map(st.context.headers.get, _PROXY_HEADERS))


def is_admitted() -> bool:
    """Until it is, the form is all that the page shows."""
    password = dashboard_password()
    if st.session_state.get("admitted") or (is_owner() and not password):
        return True
    if not password:
        st.error("Other machines can reach this dashboard, so it needs a login. Set LPAMI_DASHBOARD_PASSWORD.")
        return False
    with st.container(horizontal_alignment="center"), st.form("login", width=400):
        st.subheader("LPaMI", anchor=False)
        guess = st.text_input("Password", type="password", autocomplete="current-password")
        if st.form_submit_button("Log in", type="primary"):
            with _ONE_GUESS_AT_A_TIME:
                if hmac.compare_digest(guess.encode(), password.encode()):
                    st.session_state["admitted"] = True
                    st.rerun()
                time.sleep(1)
            st.error("That is not the password.")
    return False
