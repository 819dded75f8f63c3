"""What must hold for the source as a whole: the examples in its docstrings run."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "lpami"


def modules_with_examples():
    """By their names in the package, also where it only links to their folder.

    The others are not imported, since some of the dashboard's run Streamlit as soon as they are.
    """
    files = [*PACKAGE.glob("*.py"), *(file for part in PACKAGE.iterdir() for file in part.rglob("*.py"))]
    paths = (file.relative_to(PACKAGE.parent).with_suffix("") for file in files if ">>> " in file.read_text("utf-8"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


@pytest.mark.parametrize("name", modules_with_examples())
def test_the_examples_in_the_docstrings_run(name):
    failed, attempted = doctest.testmod(import_module(name), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert (failed, attempted > 0) == (0, True)
