"""What Streamlit runs: the app, closed to other users, with headers that keep the browser from fetching elsewhere."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from lpami.core.local_users import is_from_this_user
from lpami.core.settings import dashboard_password

_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


# Scripts are public, and media are named by their hashes. A page has hundreds, and a check takes milliseconds.
_UNGUARDED = ("/static/", "/app/static/", "/media/")
_NOT_YOURS = "This dashboard is another user's. To share it, its owner can set LPAMI_DASHBOARD_PASSWORD."


class _OwnerOnly:
    """With no password, nothing else would keep the machine's other users out."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_guarded = scope["type"] != "lifespan" and not (dashboard_password() or scope["path"].startswith(_UNGUARDED))
        if not is_guarded or is_from_this_user(scope["client"][1], scope["server"][1]):
            await self._app(scope, receive, send)
        else:
            refusal = PlainTextResponse(_NOT_YOURS, 403) if scope["type"] == "http" else WebSocketClose()
            await refusal(scope, receive, send)


async def _with_headers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await respond(request)
    response.headers.update(_HEADERS)
    return response


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    from lpami.dashboard import data

    yield
    data.stop_demo()


app = st.App(
    Path(__file__).with_name("app.py"),
    middleware=[Middleware(_OwnerOnly), Middleware(BaseHTTPMiddleware, dispatch=_with_headers)],
    lifespan=_lifespan,
)
