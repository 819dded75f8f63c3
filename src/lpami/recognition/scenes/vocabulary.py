"""The labels that the zero-shot recogniser chooses from."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from lpami.model.errors import InputError
from lpami.model.labels import tidy_label
from lpami.runtime.text_files import decode_text

MOST_PHRASES = 5000
_TEMPLATE = "a photo of {}."
_BARE_TEMPLATES = (_TEMPLATE, "a photo taken in {}.", "a photo of {}, a type of place.")


class Term(NamedTuple):
    """A label, and the phrases that describe it."""

    label: str
    group: str | None
    meanings: tuple[tuple[str, ...], ...]  # each is one or more wordings, whose embeddings are averaged


@cache
def built_in() -> list[Term]:
    """The everyday labels, which are the default."""
    return parse(_packaged("lifestyle.txt"))


@cache
def not_scenes() -> list[Term]:
    """What a picture may be instead of a scene, such as a screenshot."""
    return parse(_packaged("not_scenes.txt"), template="{}")


def bare_term(label: str) -> Term:
    """A label that describes itself. Class names join words with marks that the tokeniser would drop."""
    words = re.sub(r"[_/-]+", " ", label).strip()
    article = "" if re.match(r"(?i)(an?|the) ", words) else "an " if words[:1].lower() in "aeiou" else "a "
    return Term(label, None, (tuple(template.format(article + words) for template in _BARE_TEMPLATES),))


def read_vocabulary(path: Path) -> str:
    """The file's text, once it is known to parse."""
    if not path.is_file():
        raise InputError(f"There is no vocabulary file {path}. It should have one label to a line.")
    try:
        text, _ = decode_text(path.read_bytes())
        parse(text)
    except InputError as error:
        raise InputError(f"Cannot use {path} as a vocabulary: {error}") from error
    return text


def parse(text: str, template: str = _TEMPLATE) -> list[Term]:
    """Lines are `label`, `label = phrase; phrase`, `[group]` or `# comment`."""
    terms: dict[str, Term] = {}
    group = None
    for line in map(str.strip, text.splitlines()):
        if heading := re.fullmatch(r"\[(.+)\]", line):
            group = tidy_label(heading[1])
        elif line and not line.startswith("#"):
            label, _, described = line.partition("=")
            if not label.strip():
                raise InputError(f"the line {line[:60]!r} has no label before its `=`.")
            label = tidy_label(label)
            meanings = [(template.format(phrase.strip()),) for phrase in described.split(";") if phrase.strip()]
            earlier = terms[label].meanings if label in terms else ()
            terms[label] = Term(
                label, group, tuple(dict.fromkeys([*earlier, *(meanings or bare_term(label).meanings)]))
            )
    if len(terms) < 2:
        raise InputError("it needs at least two labels, one to a line.")
    if sum(len(term.meanings) for term in terms.values()) > MOST_PHRASES:
        raise InputError(f"it has more than {MOST_PHRASES:,} labels and phrases.")
    return list(terms.values())


def _packaged(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
