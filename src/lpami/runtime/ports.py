"""Choosing a loopback port."""

import socket

from lpami.model.errors import InputError, Option

LOOPBACK = "127.0.0.1"


def free_port(port: int = 0) -> int | None:
    """Return `port` if a server could listen on it, else None. Port 0 asks for any free one."""
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError):
        return None


def choose_port(wanted: int | None, usual: int | None) -> int:
    """The port that the user wants; or with none, the usual one if it is free, and otherwise any."""
    port = free_port(wanted) if wanted else free_port(usual or 0) or free_port()
    if port is None:
        raise InputError(
            f"Port {wanted} is in use. Choose another with ", Option("port"), ", or leave it out to take a free one."
        )
    return port
