"""Turns notes and messages into a log of emotions. The text goes no further than this module."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.table import TextTable, text_schema
from lpami.ingest.text.columns import TEXT, Columns, find_column, find_columns, kept_columns, names_a_label, only_notes
from lpami.ingest.text.senders import Senders, has_messages
from lpami.model.errors import InputError, NotALogError
from lpami.model.wording import counted, did_you_mean
from lpami.runtime.progress import Progress

AT_A_TIME = 500
RECOGNISED = "recognised emotion"  # the heading of the labels
NOT_ENGLISH = "not in English, so given no emotion"
# What stands in a chat for an attachment, a call or a deleted message. Its shape is the same in every language:
# angle brackets, a file's name with a remark, or on an iPhone a left-to-right mark before it.
_NO_WORDS = re.compile(
    r"(?is)\u200e.*|\s*<[^<>]+>\s*|\W*(<?\w+ omitted>?|<attached: .*|\S+\.\w{2,5} \([^()\n]{1,40}\)"
    r"|(you deleted this|this) message( was deleted)?|(missed )?(voice|video) call\b.{0,30}|null|https?://\S+)?\W*"
)


def text_column(header: list[str], options: ImportOptions) -> int | None:
    """The one that is named; or else one of the usual names, in a table of nothing but notes or messages."""
    if options.text_column:
        if (column := find_column(header, [options.text_column])) is None:
            raise InputError(f"it has no column {options.text_column!r}. {did_you_mean(options.text_column, header)}")
        return column
    if options.label_column or options.kind not in (None, "emotion") or names_a_label(header):
        return None
    unnamed = [name for name in header if name not in (options.time_column, options.person_column)]
    return find_column(header, TEXT) if only_notes(unnamed) or has_messages(header) else None


def as_emotions(table: TextTable, text: int, options: ImportOptions, progress: Progress) -> TextTable:
    """Only who, when and what the user named are kept, since any other column may hold text too."""
    header = [*table.columns]
    found = find_columns(header, replace(options, label_column=header[text]))
    roles = (found.person, found.date, found.time, found.end, found.end_date, found.offset)
    kept = sorted({column for column in roles if column is not None} - {text} | kept_columns(header, options))
    blocks = _recognised(table, replace(found, label=text), kept, Senders(header, options.sender), progress)
    note = f"The emotion of each English text in {header[text]!r} was recognised."
    note += "" if text in kept else " The text is not stored."
    names = [*map(header.__getitem__, kept), RECOGNISED, "confidence"]
    return TextTable(table.format, names, blocks, [*table.assumed, note], "emotion")


def _recognised(
    table: TextTable, found: Columns, kept: list[int], senders: Senders, progress: Progress
) -> Iterator[pa.RecordBatch]:
    from lpami.recognition.emotion.classifier import EmotionRecogniser

    recogniser, done, usable, foreign = EmotionRecogniser(progress), 0, 0, 0
    for block in (whole[at : at + AT_A_TIME] for whole in table.blocks for at in range(0, len(whole), AT_A_TIME)):
        progress("Recognising emotions", done := done + len(block))
        is_own = map(
            senders.is_own, *(_cells(block, each) for each in (found.person, senders.sender, senders.direction))
        )
        texts = _cells(block, found.label)
        flaws = [*map(_flaw, block["flaw"].to_pylist(), is_own, texts)]
        senders.refuse_several()
        flaws = [
            flaw or (None if recogniser.can_read(str(text)) else NOT_ENGLISH)
            for text, flaw in zip(texts, flaws, strict=True)
        ]
        foreign += flaws.count(NOT_ENGLISH)
        usable += flaws.count(None)
        results = iter(recogniser.recognise([str(text) for text, flaw in zip(texts, flaws, strict=True) if not flaw]))
        emotions, chances = zip(*((None, None) if flaw else map(str, next(results)) for flaw in flaws), strict=True)
        cells = [[None if flaw else cell for cell, flaw in zip(_cells(block, n), flaws, strict=True)] for n in kept]
        columns = [block["row"], flaws, [""] * len(block), *cells, emotions, chances]
        yield pa.record_batch(columns, text_schema(len(kept) + 2))
    senders.require_own()
    if foreign and not usable:
        raise NotALogError(f"its {counted(foreign, 'text')} can be given no emotion: the model reads only English.")
    if not usable:
        raise NotALogError("none of its texts has words and is your own.")


def _flaw(known: str | None, is_own: bool, text: str | None) -> str | None:
    if known or not is_own:
        return known or "from someone else"
    return "no words" if text is None or (len(text) < 300 and _NO_WORDS.fullmatch(text)) else None


def _cells(block: pa.RecordBatch, column: int | None) -> list[str | None]:
    is_there = column is not None and column + 3 < block.num_columns
    return [*block.column((column or 0) + 3).to_pylist()] if is_there else [None] * len(block)
