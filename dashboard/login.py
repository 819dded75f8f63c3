"""Asks for the password, where one is set."""

import hmac
import threading
import time

import streamlit as st

from lpami.core.settings import dashboard_password

_ONE_GUESS_AT_A_TIME = threading.Lock()


def is_admitted() -> bool:
    """Until it is, the form is all that the page shows."""
    password = dashboard_password()
    if not password or st.session_state.get("admitted"):
        return True
    with st.form("login", width=400):
        guess = st.text_input("Password", type="password")
        if st.form_submit_button("Log in"):
            with _ONE_GUESS_AT_A_TIME:
                if hmac.compare_digest(guess.encode(), password.encode()):
                    st.session_state["admitted"] = True
                    st.rerun()
                time.sleep(1)
            st.error("That is not the password.")
    return False
