"""Downloads a locked set of jars once, and verifies each before any of them is used."""

import hashlib
import logging
import os
import shutil
from pathlib import Path

from lpami.model.errors import LpamiError
from lpami.runtime.progress import Progress
from lpami.runtime.settings import cache_folder


def jar_folder(lock: Path, title: str, progress: Progress) -> Path:
    """The folder that holds the jars of `lock`, whose lines are `coordinate sha256`.

    The folder appears only when every jar is verified. A second try keeps the jars that were.
    """
    listing = lock.read_text()
    folder = cache_folder() / f"{lock.stem}-{hashlib.sha256(listing.encode()).hexdigest()[:12]}"
    if folder.exists():
        return folder
    from filelock import FileLock

    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            checksums = dict(line.split() for line in listing.splitlines())
            partial = folder.with_suffix(".partial")
            _download_all(checksums, partial, title, progress)
            partial.rename(folder)
    return folder


def _download_all(checksums: dict[str, str], folder: Path, title: str, progress: Progress) -> None:
    from concurrent.futures import ThreadPoolExecutor

    unverified = folder / "unverified"
    shutil.rmtree(unverified, ignore_errors=True)
    unverified.mkdir(parents=True)
    logging.getLogger("jgo").addHandler(logging.NullHandler())

    def fetch(coordinate: str) -> None:
        jar = folder / f"{coordinate.replace(':', '-')}.jar"
        if jar.exists():
            return
        download = _download(coordinate, unverified)
        if hashlib.sha256(download.read_bytes()).hexdigest() != checksums[coordinate]:
            raise OSError(f"{download.name} was cut short or altered (its checksum is wrong)")
        download.rename(jar)

    stage = f"Downloading {title} (once)"
    progress(stage, 0, len(checksums))
    with ThreadPoolExecutor(8) as pool:
        try:
            for done, _ in enumerate(pool.map(fetch, checksums), start=1):
                progress(stage, done, len(checksums))
        except (OSError, RuntimeError) as error:
            raise LpamiError(
                f"Downloading {title} failed: {error}. Check the network and run the command again; "
                "the files that arrived whole are kept."
            ) from error
    shutil.rmtree(unverified)


def _download(coordinate: str, folder: Path) -> Path:
    from jgo.maven import MavenContext

    mirror = os.environ.get("LPAMI_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(repo_cache=folder, local_repos=[], remote_repos={"mirror": mirror} if mirror else None)
    group, artifact, version, *classifier = coordinate.split(":")
    return Path(maven.project(group, artifact).at_version(version).artifact(*classifier).resolve())
