"""Tells the pages who is looking: the owner, who may change things, or a viewer. `gate` decides which."""

import secrets

import streamlit as st

# The gate puts one of these in the header of each request that it lets through. They are random, so that no browser
# can claim one if the app is ever run without the gate.
ROLE_HEADER = "x-lpami-role"
OWNER, VIEWER = secrets.token_hex(), secrets.token_hex()


def is_owner() -> bool:
    return st.context.headers.get(ROLE_HEADER) == OWNER


def is_admitted() -> bool:
    return st.context.headers.get(ROLE_HEADER) in (OWNER, VIEWER)
