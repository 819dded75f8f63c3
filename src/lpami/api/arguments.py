"""Turns what a user gives for a query's parameters into Cypher's values."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from lpami.model import selection
from lpami.model.errors import InputError
from lpami.model.events import property_name
from lpami.model.time.windows import GRANULARITIES


class Typed(str):
    """Text from a command line, whose type is still open."""


def texts(value: str | Iterable[str]) -> tuple[str, ...]:
    """One value or several, as a tuple of text."""
    return tuple(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else (str(value),)


def _guessed(name: str, value: Any, query: str) -> Any:
    """Typed text is JSON if it can be. Beside an id, a person or a label it stays text, so person 7 is found."""
    if isinstance(value, list):
        return [_guessed(name, item, query) for item in value]
    if not isinstance(value, Typed):
        return value
    text, parameter = r"\b(id|person|label|kind)\b", rf"\${re.escape(name)}\b"
    beside_text = rf"{text}\s*(=|:|<>|IN|CONTAINS|\w+ WITH)\s*{parameter}|{parameter}\s*(=|<>)\s*\w+\.{text}"
    is_text = re.search(beside_text, query, re.IGNORECASE)
    parsed: Any = str(value)
    if not is_text or value.startswith(("[", '"')):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value, parse_constant=str, parse_int=str if is_text else int)
    return _as_stored(parsed) if is_text else parsed


def _as_stored(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_as_stored, value)]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def untyped_value(name: str, value: Any, query: str) -> Any:
    """A parameter of free Cypher, as the query seems to need it. Where that is a list, one typed value makes one."""
    guessed = _guessed(name, value, query)
    needs_list = isinstance(value, Typed) and re.search(rf"(?i)\b(IN|UNWIND)\s*\${re.escape(name)}\b", query)
    return [guessed] if needs_list and not isinstance(guessed, list | None) else guessed


def typed_value(name: str, type_name: str, value: Any) -> Any:
    """A procedure's parameter as the type that it declares. It raises InputError if the value is not of that type."""
    if type_name not in _CONVERTERS:
        raise InputError(f"${name} has the type {type_name!r}. The types are: any, {', '.join(_CONVERTERS)}.")
    try:
        return None if value is None else _CONVERTERS[type_name](value)
    except InputError as error:
        raise InputError(f"${name}: {error}") from error
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(f"${name} is of the type {type_name}, which {value!r} is not.") from None


def _text(value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise TypeError
    return str(value)


def _texts(value: Any) -> list[str]:
    if isinstance(value, Typed) and value.startswith("["):
        with suppress(ValueError):
            value = json.loads(value)
    return list(texts(value))


def _mapping(value: Any) -> dict[str, Any]:
    return dict((value if isinstance(value, Mapping) else json.loads(value)).items())


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("text", "person", "label", "kind"), _text),
    **dict.fromkeys(("texts", "people", "labels"), _texts),
    "integer": lambda value: int(str(value)),
    "number": float,
    "boolean": lambda value: {"true": True, "false": False}[str(value).lower()],
    "map": _mapping,
    "date": selection.parse_date,
    "duration": lambda value: selection.parse_duration(value).total_seconds(),
    "weekdays": lambda value: list(selection.parse_weekdays(_texts(value))),
    "hours": lambda value: list(selection.parse_hours(_texts(value))),
    "granularity": lambda value: selection.one_of(value, GRANULARITIES, "granularity"),
    "column": property_name,
}
