"""Uploaded files, as paths for as long as they are needed."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

_TEXT = ("csv", "tsv", "tab", "txt", "log", "json", "jsonl", "ndjson", "xes", "gpx", "rec", "gz")
LOG_ENDINGS = (*_TEXT, "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "zip")
PHOTO_ENDINGS = ("jpg", "jpeg", "png", "heic", "heif", "webp")


@contextmanager
def saved(files: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Each keeps its name, which may tell its format or its date."""
    with tempfile.TemporaryDirectory(prefix="lpami-upload-") as folder:
        paths = [Path(folder, str(number), Path(file.name).name) for number, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
        yield paths
