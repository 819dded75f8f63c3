"""Use an installed LPaMI in a folder of its own: each of its modules, an import, a mine, a photo and the dashboard."""

import json
import os
import pkgutil
import subprocess
import sys
import tempfile
from http.cookiejar import CookieJar
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import lpami
from lpami.api.dashboard import serve

LOG = "time,label\n" + "".join(f"2024-01-0{day} 08:00,home\n2024-01-0{day} 09:00,work\n" for day in (1, 2))
SCRIPTS = ("lpami.__main__", "lpami.dashboard.app")  # which run when they are imported


def command(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([Path(sys.executable).with_name("lpami"), *arguments, "--json"]))


def try_it() -> None:
    from PIL import Image
    from sklearn.datasets import load_sample_image

    for module in pkgutil.walk_packages(lpami.__path__, "lpami."):
        if module.name not in SCRIPTS:
            import_module(module.name)

    Path("log.csv").write_text(LOG)
    command("import", "log.csv")
    [pattern] = command("mine", "--granularity", "day", "--support", "2")["patterns"]
    assert (pattern["nodes"], pattern["support"]) == (["home", "work"], 2), pattern

    Image.fromarray(load_sample_image("flower.jpg")).save("photo.jpg")
    Path("labels.txt").write_text("temple\nflower\n")
    [photo] = command("recognize", "photo.jpg", "--labels", "labels.txt")
    assert photo["label"] == "flower", photo

    with lpami.open() as log, serve(log) as dashboard:
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        assert b"Streamlit" in browser.open(dashboard.owner_url).read()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"LPAMI_HOME": str(Path(folder, "data")), "NEO4J_URI": ""}
        try:
            try_it()
        finally:
            command("db", "stop")
    print(f"LPaMI works as installed in {sys.prefix}.")
