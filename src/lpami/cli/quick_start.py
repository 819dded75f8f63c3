"""Keeps libraries from loading each other for no use. pandas alone takes longer to import than an edit takes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


def import_driver_lightly() -> None:
    """The Neo4j driver loads pandas and Arrow in case it is handed their values, which no command does."""
    with _hidden("pandas", "pyarrow"):
        import neo4j  # noqa: F401


def import_arrow_lightly() -> None:
    """Arrow looks for pandas once, when it makes its first array, in case that is made from a pandas column.

    After this it does not know pandas' values, and cannot give Python a time in nanoseconds. So it is only for a
    command that reads no table of the user's.
    """
    with _hidden("pandas"):
        import pyarrow

        pyarrow.array([])


@contextmanager
def _hidden(*modules: str) -> Iterator[None]:
    """Meanwhile, importing those that are not loaded yet fails as if they were not installed."""

    class Refusal:
        def find_spec(self, name: str, *_: object, **__: object) -> None:
            if name in modules:
                raise ModuleNotFoundError(name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
