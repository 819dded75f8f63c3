"""Tells a file's format from its content, whatever its name."""

import re
from pathlib import Path

from lpami.ingest.formats.chats import is_chat, read_chat
from lpami.ingest.formats.delimited import read_delimited
from lpami.ingest.formats.json_records import read_json
from lpami.ingest.formats.parquet import read_parquet
from lpami.ingest.formats.xes import read_xes
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.limits import LONGEST_LINE
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.table import TextTable
from lpami.model.errors import NotALogError

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(path: Path, options: ImportOptions) -> TextTable:
    with path.open("rb") as file:
        signature = file.read(4)
    if options.sheet is not None and signature not in (_ZIP, _OLD_EXCEL):
        raise NotALogError("it is not a workbook, so --sheet does not apply to it.")
    if signature == b"PAR1":
        return read_parquet(path)
    if signature in (_ZIP, _OLD_EXCEL):
        from lpami.ingest.formats.workbooks import read_workbook

        return read_workbook(path, options)
    text = TextFile(path, options.encoding)
    head = next(text.pieces(LONGEST_LINE), "")
    if not head.strip():
        raise NotALogError("it is empty.")
    if is_chat(head):
        return read_chat(text)
    if re.match(r"\s*<(\?xml|!|[\w:]+\s+[\w:.]+=|log>)", head):
        return read_xes(text)
    if re.match(r"\s*((#|//|```).*\n\s*){0,9}(\{|\[\s*[\[\]{])", head):
        return read_json(text, head)
    return read_delimited(text, options)
