"""Downloads from a real web server on loopback."""

import hashlib
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lpami import LpamiError
from lpami.recognition.emotion.encoder import MODEL
from lpami.runtime.hub import model_folder
from lpami.runtime.jars import jar_folder
from lpami.runtime.java import java_home, provisioned_home
from lpami.runtime.progress import silent

JARS = {"/org/example/a/1/a-1.jar": b"a" * 50_000, "/org/example/b/2/b-2-linux.jar": b"b" * 50_000}
FAULTS = ["refused", "cut short", "cut short silently", "altered"]
WEIGHTS = "onnx/model_quantized.onnx"


class FaultyServer(BaseHTTPRequestHandler):
    def send_file(self, body, fault):
        if fault == "refused":
            self.send_error(403)
            return
        self.send_response(200)
        if fault != "cut short silently":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(altered(body) if fault == "altered" else body[:1000] if fault else body)

    def log_message(self, *_):
        pass


def altered(content):
    """With one bit flipped. In a model's weights, nothing but a checksum would notice."""
    changed = bytearray(content)
    changed[len(changed) // 2] ^= 1
    return changed


class Repository(FaultyServer):
    def do_GET(self):
        if self.path not in JARS:
            self.send_error(404)
            return
        self.server.requests.append(self.path)
        body, fault = JARS[self.path], self.server.fault if "/b/" in self.path else None
        self.send_file(body, fault)


class Hub(FaultyServer):
    """Serves the real model of text as the Hugging Face Hub does. The fault is in its weights."""

    def do_HEAD(self):
        if body := self.asked_for():
            self.send_response(200)
            self.send_header("X-Repo-Commit", MODEL.revision)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()

    def do_GET(self):
        if body := self.asked_for():
            self.send_file(body, self.server.fault if self.path.endswith(".onnx") else None)

    def asked_for(self):
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        if not (body := self.server.files.get(self.path)):
            self.send_error(404)
        return body


@contextmanager
def serving(handler, variable, monkeypatch, tmp_path):
    """`variable` is set to the server's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requests, server.fault = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(variable, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("LPAMI_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.fixture
def repository(monkeypatch, tmp_path):
    with serving(Repository, "LPAMI_MAVEN_MIRROR", monkeypatch, tmp_path) as server:
        yield server


@pytest.fixture
def hub(monkeypatch, tmp_path):
    real = model_folder(MODEL, "the model of text", silent)
    with serving(Hub, "HF_ENDPOINT", monkeypatch, tmp_path) as server:
        folder = f"/{MODEL.name}/resolve/{MODEL.revision}"
        server.files = {f"{folder}/{name}": (real / name).read_bytes() for name in MODEL.checksums}
        server.agents = set()
        monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
            monkeypatch.delenv(name, raising=False)
        yield server


def load_model():
    """The last line of what went wrong, if anything. The hub's client reads its settings once for each process."""
    code = "from lpami.recognition.emotion.encoder import TextEncoder; TextEncoder(print).encode('A fine day')"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return result.stderr.splitlines()[-1] if result.returncode else ""


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_model_is_never_used_and_the_next_try_resumes(hub, tmp_path, fault):
    hub.fault = fault
    assert re.search(r"LpamiError: Downloading Xenova/\S+ failed: \w.*run the command again", load_model())
    assert not [*tmp_path.rglob("*.onnx")]

    hub.fault, hub.requests = None, []
    assert load_model() == ""
    assert {path.partition(f"{MODEL.revision}/")[2] for path in hub.requests} == {WEIGHTS}


def test_a_model_is_downloaded_once_and_again_only_if_it_is_damaged(hub, tmp_path):
    assert load_model() == ""
    hub.requests = []
    assert (load_model(), hub.requests) == ("", [])

    [weights] = tmp_path.rglob("*.onnx")
    whole = weights.read_bytes()
    weights.write_bytes(altered(whole))
    assert load_model() == ""
    assert weights.read_bytes() == whole


def test_a_download_asks_for_the_files_and_tells_nothing_of_this_machines_tools(hub):
    assert load_model() == ""
    assert set(hub.requests) == set(hub.files)
    assert {part.split("/")[0] for agent in hub.agents for part in agent.split("; ")} == {"unknown", "hf_hub", "python"}


@pytest.mark.parametrize("fault", FAULTS)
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
