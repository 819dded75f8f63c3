"""Adds a test's own file to one of the packages that a registry searches, as a developer would."""

import sys
from contextlib import contextmanager
from importlib import import_module
from textwrap import dedent

from tests.conftest import Command


@contextmanager
def plugged_in(package, folder, **files):
    """For this process. Each keyword is a module's name, with its code."""
    folder.mkdir()
    for name, code in files.items():
        (folder / f"{name}.py").write_text(dedent(code))
    folders = import_module(package).__path__
    folders.append(str(folder))
    try:
        yield
    finally:
        folders.remove(str(folder))
        for name in files:
            sys.modules.pop(f"{package}.{name}", None)


def in_a_command(package, folder):
    """Variables with which a `Command` finds the folder's files in the package too."""
    (hook := folder / "hook").mkdir()
    (hook / "sitecustomize.py").write_text(f"import {package} as package\npackage.__path__.append({str(folder)!r})\n")
    return {"PYTHONPATH": str(hook)}


def command_on(log):
    command = Command(log.path)
    command.environment |= log.db.environment()
    return command
