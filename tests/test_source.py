"""What must hold for the source as a whole: the examples in its docstrings run, and its imports form no circle."""

import ast
import doctest
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "lpami"


def sources():
    """Each module's text by its name, also where the package only links to its folder."""
    files = [*PACKAGE.glob("*.py"), *(file for part in PACKAGE.iterdir() for file in part.rglob("*.py"))]
    names = (".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts) for file in files)
    return {name.removesuffix(".__init__"): file.read_text("utf-8") for name, file in zip(names, files, strict=True)}


SOURCES = sources()


# Those with no example are not imported, since some of the dashboard's run Streamlit as soon as they are.
@pytest.mark.parametrize("name", sorted(name for name, text in SOURCES.items() if ">>> " in text))
def test_the_examples_in_the_docstrings_run(name):
    failed, attempted = doctest.testmod(import_module(name), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert (failed, attempted > 0) == (0, True)


def imported_by(text):
    """The modules that it imports anywhere, also inside a function or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Imports give the whole name."
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (member if member in SOURCES else node.module for member in members)


def test_no_modules_import_each_other_in_a_circle():
    imports = {name: SOURCES.keys() & imported_by(text) for name, text in SOURCES.items()}
    assert "lpami.miners.pattern" in imports["lpami.miners.results"]
    TopologicalSorter(imports).prepare()  # its error lists a circle
