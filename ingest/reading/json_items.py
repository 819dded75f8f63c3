"""Streams the items of one list in a JSON document of any size."""

from collections.abc import Iterator
from typing import Any

from lpami.ingest.reading.streams import TextFile
from lpami.model.errors import InputError

_PIECE = 1 << 13
_DEEPEST = 200  # counted roughly, between pieces


def items(text: TextFile, prefix: str) -> Iterator[Any]:
    """The values at ijson's `prefix`, such as `locations.item` for the items of the list `locations`."""
    import ijson

    found, depth = ijson.sendable_list(), 0
    parser = ijson.items_coro(found, prefix)
    try:
        for piece in text.pieces(_PIECE):
            data = piece.encode()
            brackets = data.translate(None, _ALL_BUT_BRACKETS)
            if (depth := depth + 2 * (brackets.count(b"[") + brackets.count(b"{")) - len(brackets)) > _DEEPEST:
                raise InputError(f"it is nested over {_DEEPEST} levels deep, which is the limit.")
            parser.send(data)
            yield from found
            found.clear()
        parser.close()
    except ijson.JSONError as error:
        raise InputError(f"it is not valid JSON, or is cut short ({str(error).splitlines()[0]}).") from error
    yield from found


_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
