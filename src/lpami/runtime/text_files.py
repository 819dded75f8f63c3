"""Turning a user's file into text."""

import codecs
import re

from lpami.model.errors import EncodingError

_WESTERN = "cp1252"
_CODE_PAGES = [*(f"cp{number}" for number in (*range(1250, 1258), 874, 932, 949)), "gb18030", "mac_roman"]
_UNICODE = ["utf-8", "utf-16"]
_CELL = re.compile(rb'[^\x00-\x1f,;"]+')
# What chardet takes for Czech or Russian when it stands alone: a vowel at the end of a word, as in caffè, and £ € °.
_WESTERN_ONLY = re.compile(
    rb"(?:[\0-\x7f]|[\xe0\xe8\xe9\xec\xf2\xf9\xa3](?![A-Za-z\x80-\xff])|[\x80\xb0](?![\x80-\xff]))*"
)
_UTF_8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")
_MOST_CELLS = 2_000


def decode_text(content: bytes, named: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding. Valid Unicode is Unicode, whatever encoding is `named`."""
    encoding = (named or "utf-8") if content.isascii() else _encoding(content, named)
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise EncodingError(f"not all of it is text in {encoding}. Save it as UTF-8.") from error
    if "\0" in text[:4096]:
        raise EncodingError("it is not text. If it is, save it as UTF-8.")
    return text.removeprefix("\ufeff"), encoding


def _encoding(content: bytes, named: str | None) -> str:
    """chardet judges the cells that are not ASCII, since dates and English would drown them.

    A few letters often fit several code pages. Windows-1252 is by far the commonest, so it need only come near the
    best. Any other must be far ahead.
    """
    import chardet

    cells = [*dict.fromkeys(cell for cell in _CELL.findall(content) if not cell.isascii())][:_MOST_CELLS]
    sample = content if b"\0" in content else b" ".join([b"", *cells, b""])
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_UNICODE + _CODE_PAGES)
    names = [codecs.lookup(each["encoding"]).name for each in guesses if each["encoding"]]
    if names and names[0] in _UNICODE:
        return names[0]
    if named:
        return named
    if not names:
        raise EncodingError("it is not text. If it is, save it as UTF-8.")
    # Code pages that give the same text count as one. The likeliest comes first.
    chances: dict[str, float] = {}
    for name, guess in zip(names, guesses, strict=False):
        chances.setdefault(sample.decode(name, "replace"), guess["confidence"])
    best, runner_up, *_ = *chances.values(), 0.0
    if chances.get(sample.decode(_WESTERN, "replace"), 0) >= 0.6 * best or _WESTERN_ONLY.fullmatch(sample):
        if _UTF_8_LETTER.search(sample):
            raise EncodingError("a part of it is UTF-8, and a part is not. Save all of it as UTF-8.")
        return _WESTERN
    if best >= max(0.15, 5 * runner_up):
        return names[0]
    rivals = names[0], _WESTERN
    telling = max(cells, key=lambda cell: len({cell.decode(name, "replace") for name in rivals}), default=b"")
    readings = (f"{name} ({telling.decode(name, 'replace')[:30]!r})" for name in rivals)
    raise EncodingError(f"its encoding is not Unicode, and may be {' or '.join(readings)}. Save it as UTF-8.")
