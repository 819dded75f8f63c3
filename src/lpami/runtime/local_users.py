"""Tells this user's loopback connections from those of the machine's other users."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

_TABLES = [*filter(Path.exists, map(Path, ("/proc/net/tcp", "/proc/net/tcp6")))]


def is_from_this_user(client_port: int, server_port: int) -> bool:
    """Whether the loopback connection between these ports was opened by the account that runs this process.

    Root counts too: it can read the data anyway, and relays connections for virtual machines.
    """
    return (_by_linux_tables if _TABLES else _by_own_processes)(client_port, server_port)


def _by_linux_tables(client_port: int, server_port: int) -> bool:
    """A socket that was closed has no inode, and shows as root's."""
    rows = (line.split() for table in _TABLES for line in table.read_text().splitlines())
    sockets = [row for row in rows if row[1].endswith(f":{client_port:04X}") and row[2].endswith(f":{server_port:04X}")]
    return bool(sockets) and all(int(row[7]) in (0, os.getuid()) and row[9] != "0" for row in sockets)


def _by_own_processes(client_port: int, server_port: int) -> bool:
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp") if process.uids().real == os.getuid() else []
            if any(each.raddr and (each.laddr.port, each.raddr.port) == (client_port, server_port) for each in sockets):
                return True
    return False
