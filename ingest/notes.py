"""Turns notes and messages into a log of emotions. The text goes no further than this module."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from lpami.core.errors import InputError
from lpami.core.progress import Progress
from lpami.core.wording import did_you_mean
from lpami.ingest.columns import TEXT, find_column, find_columns, names_a_label
from lpami.ingest.options import ImportOptions
from lpami.ingest.readers.table import TextTable, text_schema

_SENDER = ("sender", "sender_name", "author", "from", "direction", "is_from_me")
_ONESELF = {"direction": ("sent", "out", "outgoing"), "is_from_me": ("1", "true")}
_NO_WORDS = re.compile(
    r"(?i)\W*(<?\w+ omitted>?|<attached: .*|(you deleted this|this) message( was deleted)?\.?|https?://\S+)?\W*"
)


def text_column(header: list[str], options: ImportOptions) -> int | None:
    """The one that is named; or else one of the usual names, in a table that has no labels."""
    if options.text_column:
        if (column := find_column(header, [options.text_column])) is None:
            raise InputError(f"it has no column {options.text_column!r}. {did_you_mean(options.text_column, header)}")
        return column
    return None if options.label_column or names_a_label(header) else find_column(header, TEXT)


def as_emotions(table: TextTable, options: ImportOptions, progress: Progress) -> TextTable:
    """Only who and when are kept, since any other column may hold text too."""
    from lpami.recognition.emotion.classifier import EmotionRecogniser

    header = [*table.columns]
    text, sender = text_column(header, options), find_column(header, _SENDER)
    found = find_columns([*header, "emotion"], replace(options, label_column="emotion"))
    kept = sorted({found.person, found.date, found.time, found.end, found.end_date, found.offset} - {None, text})  # type: ignore[type-var]
    own = (
        [options.sender.casefold()]
        if options.sender
        else _ONESELF.get(header[sender].casefold())
        if sender is not None
        else None
    )

    def recognised() -> Iterator[pa.RecordBatch]:
        recogniser, senders, done = EmotionRecogniser(progress), set[str](), 0
        for block in (whole[start : start + 500] for whole in table.blocks for start in range(0, len(whole), 500)):
            progress("Recognising emotions", done := done + len(block))
            writers = [(name or "").strip() for name in _cells(block, sender)]
            senders.update(filter(None, writers))
            if own is None and len(senders) > 1 and found.person is None:
                raise InputError(
                    f"it has messages from {', '.join(sorted(senders)[:5])}. Say which is you with --sender."
                )
            texts = _cells(block, text)
            flaws = [
                flaw
                or (
                    "from someone else"
                    if own and writer.casefold() not in own
                    else "no words"
                    if _is_empty(words)
                    else None
                )
                for flaw, writer, words in zip(block["flaw"].to_pylist(), writers, texts, strict=True)
            ]
            results = iter(
                recogniser.recognise([str(words) for words, flaw in zip(texts, flaws, strict=True) if not flaw])
            )
            emotions, chances = zip(*((None, None) if flaw else map(str, next(results)) for flaw in flaws), strict=True)
            cells = [
                [None if flaw else cell for cell, flaw in zip(_cells(block, column), flaws, strict=True)]
                for column in kept
            ]
            columns = [block["row"], flaws, [""] * len(block), *cells, emotions, chances]
            yield pa.record_batch(columns, text_schema(len(kept) + 2))
        if options.sender and options.sender.casefold() not in map(str.casefold, senders):
            raise InputError(f"it has no message from {options.sender!r}. {did_you_mean(options.sender, senders)}")

    note = f"The emotion of each text in {header[text or 0]!r} was recognised, as English. The text is not stored."
    names = [header[column or 0] for column in kept]
    return TextTable(table.format, [*names, "emotion", "confidence"], recognised(), [*table.assumed, note], "emotion")


def _is_empty(text: str | None) -> bool:
    return text is None or (len(text) < 300 and _NO_WORDS.fullmatch(text) is not None)


def _cells(block: pa.RecordBatch, column: int | None) -> list[str | None]:
    is_there = column is not None and column + 3 < block.num_columns
    return [*block.column((column or 0) + 3).to_pylist()] if is_there else [None] * len(block)
