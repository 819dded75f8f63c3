"""JSON whose one long list is never held in memory whole."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def json_stream(head: Mapping[str, Any], key: str, items: Iterable[object]) -> Iterator[str]:
    """The pieces of `head` with one more key."""
    yield json.dumps({**head, key: []})[:-2]
    yield from (f"{',' if index else ''}\n{json.dumps(item)}" for index, item in enumerate(items))
    yield "]}\n"
