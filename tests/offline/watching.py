"""A network with nothing but loopback, and programs whose every attempt to leave it is recorded.

A proxy records those that obey the proxy variables. strace records the rest: the JVM, and native libraries.
"""

import ctypes
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

from lpami.runtime.settings import cache_folder

_CLONE_NEWNET = 0x40000000
_DNS_PORT = 53
_DESTINATION = re.compile(r'sin6?_port=htons\((\d+)\)[^}]*?(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"')


@contextmanager
def only_loopback():
    """Move this thread, with the threads and processes that it starts, into a new network namespace."""
    if sys.platform != "linux" or os.getuid() != 0:
        pytest.skip("Only root, on Linux, can make a network namespace")
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open() as usual:
        assert libc.unshare(_CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(usual.fileno(), _CLONE_NEWNET) == 0


class _Recorder(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.rfile.readline().decode(errors="replace").strip())
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")


@contextmanager
def recording_proxy():
    """It forwards nothing, and keeps the first line of each request in `requests`."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Recorder) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Watch:
    """Runs Python in `folder`, for a new user who has the downloads already."""

    def __init__(self, folder, proxy):
        self.folder, self.home, self._records = folder, folder / "home", folder / "records"
        self._proxy, self._started = proxy, 0
        self.home.mkdir()
        self._records.mkdir()
        proxy_url = f"http://127.0.0.1:{proxy.server_address[1]}"
        proxies = [f"{scheme}_proxy" for scheme in ("http", "https", "all")]
        # Little is inherited: some libraries keep quiet when they see a variable such as CI.
        inherited = {name: os.environ.get(name) for name in ("PATH", "TZ", "JAVA_HOME", "JDK_JAVA_OPTIONS")}
        self.environment = {name: value for name, value in inherited.items() if value} | {
            **dict.fromkeys([*proxies, *map(str.upper, proxies)], proxy_url),
            "HOME": str(self.home),
            "LPAMI_HOME": str(folder / "data"),
            "LPAMI_CACHE": str(cache_folder()),
            "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        }

    def start(self, *arguments):
        """With -DD, strace stays in the background, and follows a Neo4j that outlives the command."""
        self._started += 1
        record = self._records / f"{self._started}-{re.sub(r'[^a-z]+', '-', ' '.join(arguments[:4]))[:30]}"
        trace = ["strace", "-DD", "-f", "-qq", "--seccomp-bpf", "-s", "0", "-o", f"{record}.trace"]
        calls = ["-e", "trace=connect,sendto,sendmsg,sendmmsg", "-e", "signal=none"]
        output = Path(f"{record}.out")
        with output.open("w") as file:
            process = subprocess.Popen(
                [*trace, *calls, sys.executable, *arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        process.output = output
        return process

    def run(self, *arguments):
        process = self.start(*arguments)
        assert process.wait() == 0, (arguments, process.output.read_text())
        return process.output.read_text()

    def attempts(self):
        """Each request to the proxy, and each address that is beyond loopback or is a name server's."""
        direct = {
            f"{trace.stem}: {address} port {port}"
            for trace in self._records.glob("*.trace")
            for port, address in _DESTINATION.findall(trace.read_text())
            if int(port) == _DNS_PORT or not ip_address(address.removeprefix("::ffff:")).is_loopback
        }
        return [*self._proxy.requests, *sorted(direct)]


def requests_to_elsewhere(page):
    """A list that grows with each request that the page makes to another host, and that its policy lets out."""
    urls = []

    def is_elsewhere(url):
        return urlsplit(url).hostname != "127.0.0.1"

    page.context.route(is_elsewhere, lambda route: (urls.append(route.request.url), route.abort()))
    page.on("websocket", lambda socket: is_elsewhere(socket.url) and urls.append(socket.url))
    return urls
