"""The demo: a synthetic year, in a data folder and a database of its own."""

import tempfile
from os import PathLike
from pathlib import Path

from lpami.api.lifelog import Lifelog
from lpami.api.synthetic import GROUPS, PERSON, synthetic_year
from lpami.ingest.spark.runner import Spark
from lpami.model.errors import InputError
from lpami.runtime.files import user_path
from lpami.runtime.progress import Progress, silent
from lpami.runtime.settings import demo_data_folder
from lpami.store.folder import DataFolder

SEED = 2017


def open_demo(folder: str | PathLike[str] | None = None, *, progress: Progress = silent) -> Lifelog:
    """Open the synthetic year, loading it the first time. LPAMI_HOME and NEO4J_URI play no part."""
    path = demo_data_folder() if folder is None else user_path(folder).resolve()
    data = DataFolder(path, synthetic=True)
    if not data.settings().synthetic:
        raise InputError(f"{path} is a real data folder, and the demo must not mix with it. Choose another.")
    log = Lifelog(data, None, Spark(), progress)
    rows = "".join(
        f"{PERSON},{start.isoformat(' ')},{label},{GROUPS[label]}\n" for start, label in synthetic_year(SEED)
    )
    with log, tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "synthetic-year.csv")
        source.write_text(f"person,time,label,group\n{rows}")
        log.imports.add(source, kind="scene", timezone="UTC")
    return log
