"""Tells a person's own writing from names and titles, so that it is not stored unasked.

Prose is a chat's lines, a column headed as notes, or one that is mostly of distinct sentences.
"""

import re
from collections.abc import Mapping, Sequence

# Words for notes, as they stand in headings.
_NOTES = re.compile(
    r"(?:note|thought|comment|remark|memo|reflection|feedback|nota|commentaire|remarque|comentario|comentário)s?"
    r"|text|message|msg|tagebuch|dagboek|diario|observa(?:tions?|ci[oó]n(?:es)?|ção|ções)|journal|diary|shout"
    r"|notiz(?:en)?|(?:bemerkung|anmerkung|opmerking)(?:en)?|kommentare?r?|gedanken"
    r"|notities?|notatk[ai]|uwagi|poznámk[ay]|anteckning(?:ar)?|comment[io]|заметк[аи]|комментари[йи]|примечани[ея]"
    r"|メモ|備考|日記|コメント|备注|備註|笔记|日记|메모|비고"
)
_NOTES_IF_ALONE = {"body", "content", "entry", "内容", "內容", "내용"}
# Words that make it the heading of something about a note, as in `note_title`, or of a name.
_ABOUT = {"id", "type", "count", "counts", "length", "number", "date", "time", "url", "language", "status"}
_NAMES = {"name", "title", "subject", "address", "venue", "album", "track", "artist", "song", "path", "file"}

_LABEL_WORDS = 5  # that make a label a sentence
_BETWEEN_CLAUSES = re.compile(r"""[,;|/"\[\]{}()]""")
_WORD = re.compile(r"[^\W\d_][^\s\d_<>=@$]*")
_CLOSING = re.compile(r"[.!?…।؟]\W{0,3}$|[다요]$|[a-z][.!?] [A-Z]")
_FIRST_PERSON = re.compile(r"(?:^|[a-z] )I(?:['\u2019]\w+)? [a-z]")
# Chinese, Japanese and Thai have no spaces: their sentences show by punctuation, by grammar or by length.
_UNSPACED = re.compile(
    r"[\u3040-\u9fff]{3}.*[。\uff01\uff1f\uff0c]|(?:[\u3041-\u309f][^ ]*?){5}|[\u4e00-\u9fff]{14}|[\u0e01-\u0e5b]{30}"
    r"|(?=.*[我你他她很了想吗嗎])[\u4e00-\u9fff]{6}"
)
_SPEAKER = re.compile(
    r"\W{0,3}?(?:<[^<>]{1,80}> |\[[^\[\]]{1,80}\] |- .{1,80}? - |[^:\uff1a]{1,80}(?:: |\uff1a|:(?=[^\W\d]\S* )))\S"
)


def is_message(line: str) -> bool:
    """Whether the line names a speaker, as `<kim> see you`, `[Kim] see you` and `- Kim - see you` do.

    >>> is_message("Kim: see you"), is_message("tall building")
    (True, False)
    """
    return _SPEAKER.match(line) is not None


def is_sentence(text: str, least_words: float = 4) -> bool:
    """Whether it has a clause of this many words that are not capitalised as a title's are.

    Three words will do if it ends as a sentence does.

    >>> is_sentence("we went to the beach"), is_sentence("Museum of Modern Art")
    (True, False)
    """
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


def is_prose(heading: str, values: Sequence[str]) -> bool:
    """Whether a column that would become a property is prose. `values` are a sample of its filled cells.

    A heading that only mentions notes, as `feedback_score` or `notes.morning` does, counts if some value is a phrase.
    """
    words, innermost = _words(heading), _words(heading.rpartition(".")[2])
    if innermost and (_NOTES.fullmatch(innermost[-1]) or " ".join(innermost) in _NOTES_IF_ALONE):
        return True
    mentions_notes = any(map(_NOTES.fullmatch, words))
    if words and words[-1] in _ABOUT | _NAMES and not (mentions_notes and len(words) > 2):
        return words[-1] in _ABOUT and _are_distinct_sentences(values, 4)
    return (mentions_notes and any(" " in each for each in values)) or _are_distinct_sentences(values, 4)


def lone_sentences(labels: Mapping[str, int]) -> set[str]:
    """The labels that are sentences and come once, given each one's count. A phrase that comes again is a name."""
    return {label for label, count in labels.items() if count == 1 and is_sentence(label, _LABEL_WORDS)}


def are_prose_labels(labels: Sequence[str]) -> bool:
    """Whether these labels are prose. A label may be a phrase, so it takes longer sentences, and more than two."""
    return _are_distinct_sentences(labels, _LABEL_WORDS if len(labels) > 2 else float("inf"))


def _are_distinct_sentences(values: Sequence[str], least_words: float) -> bool:
    """Whether at least half of the values are sentences that differ from one another."""
    distinct, half = set(values), max(len(values) / 2, 1)
    return len(distinct) >= half and sum(is_sentence(each, least_words) for each in distinct) >= half


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
