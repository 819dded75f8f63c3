"""Downloads from a real web server on loopback."""

import hashlib
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lpami import LpamiError
from lpami.core.jars import jar_folder
from lpami.core.java import java_home, provisioned_home
from lpami.core.progress import silent

JARS = {"/org/example/a/1/a-1.jar": b"a" * 50_000, "/org/example/b/2/b-2-linux.jar": b"b" * 50_000}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in JARS:
            self.send_error(404)
            return
        self.server.requests.append(self.path)
        body, fault = JARS[self.path], self.server.fault if "/b/" in self.path else None
        self.send_response(200)
        if fault != "cut short silently":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.upper() if fault == "altered" else body[:1000] if fault else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.requests, server.fault = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("LPAMI_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("LPAMI_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.mark.parametrize("fault", ["cut short", "cut short silently", "altered"])
def test_a_bad_download_is_never_used_and_the_next_try_resumes(repository, write, fault):
    a, b = (hashlib.sha256(body).hexdigest() for body in JARS.values())
    lock = write(f"org.example:a:1 {a}\norg.example:b:2:linux {b}\n", "example.lock")
    repository.fault = fault
    with pytest.raises(LpamiError, match=r"Downloading Example failed.*run the command again"):
        jar_folder(lock, "Example", silent)

    repository.fault, repository.requests = None, []
    for _ in range(2):
        assert sorted(jar.read_bytes() for jar in jar_folder(lock, "Example", silent).iterdir()) == list(JARS.values())
    assert repository.requests == ["/org/example/b/2/b-2-linux.jar"]


def java_version(home):
    return subprocess.run([home / "bin" / "java", "--version"], capture_output=True, text=True).stdout.split()[1][:2]


def test_a_java_home_that_does_not_work_is_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert java_version(java_home(silent)) in ("17", "21")


def test_java_can_be_provisioned():
    assert java_version(provisioned_home(silent)) == "21"
