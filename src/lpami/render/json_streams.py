"""Writes JSON with one long list, without holding that list in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def json_stream(head: Mapping[str, Any], key: str, items: Iterable[object]) -> Iterator[str]:
    """The pieces of a JSON object that has the fields of `head`, and then the items as a list under `key`.

    >>> json.loads("".join(json_stream({"n": 2}, "rows", [1, 2])))
    {'n': 2, 'rows': [1, 2]}
    """
    yield json.dumps({**head, key: []})[:-2]
    yield from (f"{',' if index else ''}\n{json.dumps(item)}" for index, item in enumerate(items))
    yield "]}\n"
