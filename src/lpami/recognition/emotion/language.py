"""Tells whether a text is in English, the one language that the model of emotions can read.

py3langid judges by runs of letters, and a message of a word or two has too few: it takes `sad` and `awesome` for
other languages. So a text made only of English words needs far stronger evidence to count as foreign.
The odds were chosen on GoEmotions' dev split, and on translated messages of programs.
"""

import re
import unicodedata
from collections.abc import Callable

from py3langid.langid import MODEL_FILE, LanguageIdentifier

ODDS = 3  # how many times likelier than English another language must be
ODDS_AGAINST_ENGLISH_WORDS = 150

_NO_RIVALS = ("en", "pcm", "zxx")  # English; Nigerian Pidgin, which shares its words; and no language at all
_LINK = re.compile(r"https?://\S+")
_WORD = re.compile(r"[^\W\d_]+")
# What people write in messages, and the model's vocabulary lacks.
_CHAT_WORD = re.compile(
    r"a?(?:h+[aeo]+){2,}h*|lol|lmf?ao|rofl|omf?g|wtf|smh|idk|tbh|imo|btw|ikr|fml|ffs|thx|ty|pl[sz]|xd|bro"
    r"|y[aeu][yp]|nope|nah|meh|ugh|argh|yikes|oops|oof|whoa|woah|hmm|huh|phew|yuck|ew|aw|yum|yummy"
)


class EnglishCheck:
    """Tells whether a text is English enough for the model."""

    def __init__(self, in_vocabulary: Callable[[str], bool]) -> None:
        """`in_vocabulary` says whether a word in lower case is in the model's English vocabulary."""
        self._in_vocabulary = in_vocabulary
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def passes(self, text: str) -> bool:
        """A text that gives no clear sign of its language counts as English."""
        text = _LINK.sub("", text)
        chances = dict(self._identifier.rank(text))
        rival = max(chance for language, chance in chances.items() if language not in _NO_RIVALS)
        words = _WORD.findall(_without_accents(text.lower()))
        odds = ODDS_AGAINST_ENGLISH_WORDS if all(map(self._is_english, words)) else ODDS
        return not words or bool(rival <= odds * chances["en"])

    def _is_english(self, word: str) -> bool:
        """Letters may be drawn out, as in `sooo goood`."""
        spellings = (word, re.sub(r"(.)\1+", r"\1\1", word), re.sub(r"(.)\1+", r"\1", word))
        return word.isascii() and any(self._in_vocabulary(each) or _CHAT_WORD.fullmatch(each) for each in spellings)


def _without_accents(text: str) -> str:
    """As the model's vocabulary spells `café`."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
