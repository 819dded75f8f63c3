"""Loads procedures: named, parameterised Cypher files that need no plug-in."""

import re
from functools import cache
from importlib.resources import files


@cache
def procedure(name: str) -> str:
    """The text of `procedures/NAME.cypher`, with each `// include OTHER` line replaced by that file."""
    text = (files(__package__) / "procedures" / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"^ *// include (\S+)$", lambda match: procedure(match[1]), text, flags=re.MULTILINE)
