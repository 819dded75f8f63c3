"""Tells a person's own writing from names and titles, so that it is not stored unasked.

Prose is a chat's lines, a column headed as notes, or one that is mostly of distinct sentences.
"""

import re
from collections.abc import Sequence

# Words that make a heading one of notes, wherever they stand in it.
_NOTES = re.compile(
    r"(?:note|thought|comment|remark|memo|reflection|feedback|nota|commentaire|remarque|comentario|comentário)s?"
    r"|text|message|journal|diary|shout|notiz(?:en)?|(?:bemerkung|anmerkung|opmerking)(?:en)?|kommentare?r?|gedanken"
    r"|notities?|notatk[ai]|uwagi|poznámk[ay]|anteckning(?:ar)?|comment[io]|заметк[аи]|комментари[йи]|примечани[ея]"
    r"|メモ|備考|日記|コメント|备注|備註|笔记|日记|메모|비고"
)
_NOTES_IF_ALONE = {"body", "content", "entry"}
# Words that make it the heading of something about a note, as in `note_title`, or of a name.
_ABOUT = {"id", "type", "count", "counts", "length", "number", "date", "time", "url", "language", "status"}
_NAMES = {"name", "title", "subject", "address", "venue", "album", "track", "artist", "song", "path", "file"}

_BETWEEN_CLAUSES = re.compile(r"""[,;|/"\[\]{}()]""")
_WORD = re.compile(r"[^\W\d_][^\s\d_<>=@$]*")
_CLOSING = re.compile(r"[.!?…।؟]\W{0,3}$|[a-z][.!?] [A-Z]")
_FIRST_PERSON = re.compile(r"(?:^|[a-z] )I(?:['\u2019]\w+)? [a-z]")
# Chinese, Japanese and Thai have no spaces: their sentences show by punctuation, by grammar or by length.
_UNSPACED = re.compile(
    r"[\u3040-\u9fff]{3}.*[。\uff01\uff1f\uff0c]|(?:[\u3041-\u309f][^ ]*?){5}|[\u4e00-\u9fff]{14}|[\u0e01-\u0e5b]{30}"
)
_SPEAKER = re.compile(r"\W{0,3}(?:<[^<>]{1,80}> |[^:\uff1a]{1,80}(?:: |\uff1a))\S")


def is_message(line: str) -> bool:
    """As in `Kim: see you` or `<kim> see you`."""
    return _SPEAKER.match(line) is not None


def is_sentence(text: str, least_words: float = 4) -> bool:
    """A clause of this many words that are not capitalised as a title's are. Three will do if it ends as one."""
    text = text[:400]
    if not text.isascii() and _UNSPACED.search(text):
        return True
    if text.count(" ") < 2:
        return False
    is_marked = bool(_CLOSING.search(text) or _FIRST_PERSON.search(text))
    for clause in [text] if is_marked else _BETWEEN_CLAUSES.split(text):
        words = [word for word in clause.split() if _WORD.fullmatch(word)]
        plain = sum(not word[0].isupper() for word in words[1:])
        if len(words) >= (3 if is_marked else least_words) and 2 * plain >= len(words) - is_marked:
            return True
    return False


def is_headed_as_notes(heading: str) -> bool:
    words = _words(heading.rpartition(".")[2] or heading)  # JSON's entry.body
    if len(words) == 1 and words[0] in _NOTES_IF_ALONE:
        return True
    return any(map(_NOTES.fullmatch, words)) and words[-1] not in _ABOUT | _NAMES


def is_prose(heading: str, values: Sequence[str]) -> bool:
    """Of a column that would become a property. `values` are a sample of its filled cells."""
    is_of_names = not _NAMES.isdisjoint(_words(heading)[-1:])
    return is_headed_as_notes(heading) or (not is_of_names and _are_distinct_sentences(values, 4))


def are_prose_labels(labels: Sequence[str]) -> bool:
    """A label may be a phrase, as in `walking the dog`, so it takes more words, and more than two such labels."""
    return _are_distinct_sentences(labels, 5 if len(labels) > 2 else float("inf"))


def _are_distinct_sentences(values: Sequence[str], least_words: float) -> bool:
    """Whether at least half of them are."""
    distinct, half = set(values), max(len(values) / 2, 1)
    return len(distinct) >= half and sum(is_sentence(each, least_words) for each in distinct) >= half


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
