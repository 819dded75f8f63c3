"""The secret link that makes a browser the dashboard's owner, and a server that hands it to the owner's own account.

The account behind a connection to the dashboard proves nothing, because the owner may run a proxy or a tunnel for
others. Those forward the dashboard's port alone. So the account is checked on a second, random port of loopback.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

from lpami.runtime.local_users import is_from_this_user
from lpami.runtime.ports import LOOPBACK

SECRET_PARAMETER = "owner"
# How the launcher tells the dashboard's process. Other users can read a command line, but not an environment.
SECRET_VARIABLE, SIGN_IN_VARIABLE = "_LPAMI_OWNER_SECRET", "_LPAMI_SIGN_IN_URL"


def owner_link(url: str, secret: str, page: str = "/") -> str:
    """The link to a page of the dashboard at `url`. The page is a path, with or without a query."""
    parts = urlsplit(page)
    query = "&".join(filter(None, [parts.query, f"{SECRET_PARAMETER}={secret}"]))
    return f"{url}/{parts.path.lstrip('/')}?{query}"


@contextmanager
def sign_in_server(url: str, secret: str) -> Iterator[str]:
    """Redirect this account's requests to the owner's link for the same page. Yields the server's own URL."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            if not is_from_this_user(self.client_address[1], port):
                self.send_error(HTTPStatus.FORBIDDEN, "This dashboard is another user's")
                return
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", owner_link(url, secret, self.path))
            self.end_headers()

        def log_message(self, *_: object, **__: object) -> None:
            """Requests are not printed."""

    with ThreadingTCPServer((LOOPBACK, 0), Handler) as server:  # HTTPServer would look up this machine's name
        server.daemon_threads = True
        port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{port}"
        finally:
            server.shutdown()
