"""What Streamlit runs: the app, behind its gate, with headers that keep the browser from fetching elsewhere."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response

from lpami.dashboard.gate import PUBLIC_PATHS, Gate

_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


async def _with_headers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await respond(request)
    response.headers.update(_HEADERS)
    if not request.scope["path"].startswith(PUBLIC_PATHS):  # a proxy's cache would hand it to anyone
        response.headers["Cache-Control"] = "private, no-store"
    return response


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    from lpami.dashboard import data

    yield
    data.stop_demo()


app = st.App(
    Path(__file__).with_name("app.py"),
    middleware=[Middleware(BaseHTTPMiddleware, dispatch=_with_headers), Middleware(Gate)],
    lifespan=_lifespan,
)
