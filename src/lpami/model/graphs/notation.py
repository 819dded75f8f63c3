"""How labels are written in the text of a pattern or a query, so that a search reads it back."""

import re
from collections.abc import Iterable

from lpami.model.labels import tidied

ARROWS = r"-+>|→|~+>|⇝"
_SIGNS = re.compile(rf'{ARROWS}|[;"]|#\d+$|^\*?$|[-~]$')


def written(label: str | None) -> str:
    """A label as a query has it: in double quotes if any of it could be taken for a sign, and `*` for None.

    >>> print(written("gym"), written("a -> b"), written(None))
    gym "a -> b" *
    """
    if label is None:
        return "*"
    return label if label == tidied(label) and not _SIGNS.search(label) else '"' + label.replace('"', '""') + '"'


def chain_text(labels: Iterable[str | None], later: bool = False) -> str:
    """Labels joined by arrows, which are `~>` if each only comes `later` than the last.

    >>> chain_text(["home", "work; late", None])
    'home → "work; late" → *'
    """
    return (" ~> " if later else " → ").join(map(written, labels))
