"""Finds a Java that both Neo4j and Spark support, or installs one into the cache."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lpami.model.errors import LpamiError
from lpami.runtime.progress import Progress
from lpami.runtime.settings import cache_folder

SUPPORTED_VERSIONS = ("17", "21")
# Less inlining. With the usual amount, the compiler takes a fifth of the time of a large import.
THRIFTY_COMPILER = ("-XX:MaxInlineLevel=5", "-XX:FreqInlineSize=80", "-XX:InlineSmallCode=700")


def java_home(progress: Progress) -> Path:
    """The folder of an installed Java 17 or 21, or else of the cache's own, which is downloaded if need be."""
    for program in _installed_programs():
        if home := _supported_home(program):
            return home
    return provisioned_home(progress)


def provisioned_home(progress: Progress) -> Path:
    """The cache's own OpenJDK 21, installed on first use."""
    from filelock import FileLock

    prefix = cache_folder() / "openjdk-21"
    # A conda prefix cannot be moved, so a file written last says that it is whole.
    complete = prefix / "complete"
    with FileLock(prefix.with_suffix(".lock")):
        if not complete.exists():
            progress("Downloading Java (once, about 240 MB)")
            shutil.rmtree(prefix, ignore_errors=True)
            _install(prefix)
            complete.touch()
    return prefix / "lib" / "jvm"


def _installed_programs() -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home, "bin", "java")
    if on_path := shutil.which("java"):
        yield Path(on_path)
    yield from sorted(Path("/usr/lib/jvm").glob("*/bin/java"))
    yield from sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home/bin/java"))


def _supported_home(program: Path) -> Path | None:
    try:
        answer = subprocess.run([program, "-XshowSettings:properties", "-version"], capture_output=True)
    except OSError:
        return None
    properties = dict(re.findall(r"^ +(java\.[\w.]+) = (.*)$", os.fsdecode(answer.stderr), re.MULTILINE))
    if properties.get("java.specification.version") in SUPPORTED_VERSIONS:
        return Path(properties["java.home"])
    return None


def _install(prefix: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def install() -> None:
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], ["openjdk 21.*"], virtual_packages=machine)
        await rattler.install(packages, prefix, show_progress=False)

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
            thread.submit(asyncio.run, install()).result()
    except Exception as error:  # rattler's errors share no base class
        raise LpamiError(
            f"No Java 17 or 21 was found, and downloading one failed: {error}. "
            "Check the network and try again, or install Java 21 and set JAVA_HOME."
        ) from error
