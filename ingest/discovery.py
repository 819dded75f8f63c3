"""Finds what the files in a package declare, so that adding a file is all that it takes to add a format."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TypeVar

Declared = TypeVar("Declared")


def declared_in(package: str, wanted: type[Declared]) -> list[Declared]:
    """The objects of the wanted type at the top level of the package's modules, in order of the modules' names."""
    values = _values_in(package, tuple(import_module(package).__path__))
    return [value for value in values if isinstance(value, wanted)]


@cache
def _values_in(package: str, folders: tuple[str, ...]) -> list[object]:
    """Each once, although one module may import it from another."""
    names = sorted(module.name for module in pkgutil.iter_modules(folders))
    values = (value for name in names for value in vars(import_module(f"{package}.{name}")).values())
    return list({id(value): value for value in values}.values())
