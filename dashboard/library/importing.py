"""The forms that start an import."""

from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

import lpami
from lpami.dashboard import jobs, markup, uploads
from lpami.dashboard.library import accounts
from lpami.model.events import KINDS
from lpami.model.reports.imports import ImportReport
from lpami.model.uploads import Upload

MOST_FOLDERS = 500
_DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}


def show() -> None:
    if (job := jobs.latest()) and isinstance(job.result, ImportReport):
        with st.container(border=True):
            accounts.report(job.result)
    folder_column, upload_column = st.columns(2)
    options, is_busy = _options(), bool(jobs.running())
    with folder_column.card(
        "From this machine", caption="Photos, an unpacked Google Takeout, or logs. They are only read."
    ):
        path = st.text_input("Folder or file", key="path", placeholder="~/Pictures", persist_state="session").strip()
        _browse(path)
        if st.button("Import", type="primary", disabled=is_busy):
            if not path:
                raise lpami.InputError("Name a folder or a file to import.")
            jobs.change("Importing", lambda log: log.imports.add(path, **options))
    with upload_column.card(
        "Upload a log", caption="A table of times and labels, a location history, or a recording of motion."
    ):
        files = st.file_uploader("Logs", uploads.LOG_ENDINGS, accept_multiple_files=True, label_visibility="collapsed")

        def add(log: lpami.Lifelog) -> ImportReport:
            with uploads.saved(files) as paths:
                return log.imports.add(*map(Upload, paths), **options)

        if st.button("Import the upload", type="primary", disabled=is_busy or not files):
            jobs.change("Importing", add)


def _browse(path: str) -> None:
    try:
        here = Path(path or "~").expanduser()
        inside = sorted(each.name for each in here.iterdir() if each.is_dir() and not each.name.startswith("."))
    except (OSError, RuntimeError, ValueError):
        return

    def enter() -> None:
        if name := st.session_state["subfolder"]:
            st.session_state.update(path=str(here.parent if name == ".." else here / name), subfolder=None)

    names = ["..", *filter(str.isprintable, inside[:MOST_FOLDERS])]
    st.selectbox("Go into", names, None, key="subfolder", on_change=enter, placeholder="Choose a folder inside it")
    if len(inside) > MOST_FOLDERS:
        st.caption(f"The first {MOST_FOLDERS} of {len(inside):,} folders. Type the path of any other.")


def _options() -> dict[str, Any]:
    """Each is named as on the command line, since the messages of a failed import use those names."""
    with st.expander("Options"), st.grid(4, min_column_width=200):
        options: dict[str, Any] = {
            "person": st.text_input("Person", placeholder="me, or the log's own"),
            "kind": st.selectbox("Kind of label", KINDS, None, placeholder="Automatic"),
            "timezone": st.selectbox("Timezone", sorted(available_timezones()), None, placeholder="Automatic"),
            "date_order": st.selectbox(
                "Date order", list(_DATE_ORDERS), None, format_func=_DATE_ORDERS.__getitem__, placeholder="Automatic"
            ),
        }
        for name in (
            "time_column",
            "end_column",
            "label_column",
            "person_column",
            "person_prefix",
            "sheet",
            "text_column",
            "sender",
            "start",
            "encoding",
        ):
            options[name] = st.text_input(markup.capital(name.replace("_", " ")))
        options["rate"] = st.number_input("Rate of a recording", 1.0, value=None, placeholder="Automatic")
        options["keep_column"] = st.multiselect("Keep column", [], accept_new_options=True, placeholder="Of free text")
        options["replace"] = st.checkbox("Replace: withdraw all that a new version lacks")
        is_dry = st.checkbox("Dry run: store nothing")
    return {name: value for name, value in options.items() if value} | {"dry_run": is_dry}
