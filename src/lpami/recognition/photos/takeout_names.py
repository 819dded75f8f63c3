"""How Google Takeout names a photo's sidecar.

It cuts the name short, and then numbers the names that have become the same: `(1)`, `(2)` and so on.
"""

import os
import re
from collections.abc import Iterator

from lpami.recognition.photos.names import composed, unedited_stem

_CUT = 46  # UTF-16 code units before the number and `.json`


def takeout_names(photo_name: str) -> Iterator[str]:
    """The names that a photo's sidecar may have, the likeliest first. An edit uses its original's."""
    stem, extension = os.path.splitext(composed(photo_name))  # noqa: PTH122
    for each in dict.fromkeys((stem, unedited_stem(stem))):
        bare, number = split_number(each)
        yield from _spellings(each, extension, "", may_cut=not (number and fills_the_name(bare)))
        if number:  # it moves to the end
            yield from _spellings(bare, extension, f"({number})", may_cut=True)
            if fills_the_name(bare):  # the two halves of a live photo share one sidecar
                yield f"{cut(bare)}.json"


def split_number(stem: str) -> tuple[str, int]:
    """`A(2)` gives `A` and 2, and `A` gives `A` and 0."""
    numbered = re.fullmatch(r"(.*)\(([1-9]\d*)\)", stem)
    return (numbered[1], int(numbered[2])) if numbered else (stem, 0)


def fills_the_name(stem: str) -> bool:
    """Whether all that follows it is cut off, so that other photos' sidecars may have the same name."""
    return cut(f"{stem}.") == cut(stem)


def cut(name: str) -> str:
    """The name as Takeout shortens it, which counts UTF-16 units."""
    return name.encode("utf-16-le", "surrogatepass")[: 2 * _CUT].decode("utf-16-le", "ignore")


def _spellings(stem: str, extension: str, number: str, *, may_cut: bool) -> Iterator[str]:
    for name in (stem + extension, stem):
        for whole in (f"{name}.supplemental-metadata", name):
            for base in dict.fromkeys((whole, cut(whole) if may_cut else whole)):
                yield f"{base}{number}.json"
