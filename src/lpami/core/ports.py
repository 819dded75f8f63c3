"""Choosing a loopback port."""

import socket

LOOPBACK = "127.0.0.1"


def free_port(port: int = 0) -> int | None:
    """Return `port` if a server could listen on it, else None. Port 0 asks for any free one."""
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError):
        return None
