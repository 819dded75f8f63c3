"""Values as Cypher text."""

from collections.abc import Mapping
from datetime import date, datetime


class Verbatim(str):
    """Cypher already."""


def literal(value: object) -> str:
    match value:
        case Verbatim():
            return value
        case None | bool():
            return "null" if value is None else str(value).lower()
        case str():
            return "'" + "".join(map(_escaped, value)) + "'"
        case datetime():
            return f"{'datetime' if value.tzinfo else 'localdatetime'}('{value.isoformat()}')"
        case date():
            return f"date('{value.isoformat()}')"
        case tuple() | list():
            return f"[{', '.join(map(literal, value))}]"
        case Mapping():
            return "{" + ", ".join(f"{_name(key)}: {literal(item)}" for key, item in value.items()) + "}"
        case _:
            return repr(value).replace("e+", "e")


def _name(text: str) -> str:
    return "`" + text.replace("\\", "\\u005C").replace("`", "``") + "`"


def _escaped(character: str) -> str:
    """Cypher replaces \\u escapes before it looks for strings, so a backslash is itself written with those."""
    if character in "'\\":
        return "\\'" if character == "'" else "\\u005C\\u005C"
    return character if character.isprintable() or ord(character) > 0xFFFF else f"\\u{ord(character):04X}"
