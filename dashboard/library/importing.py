"""The forms that start an import."""

from pathlib import Path
from typing import Any

import streamlit as st

import lpami
from lpami.api.importable import Declaration, declarations, log_endings, users_of
from lpami.dashboard import jobs, uploads
from lpami.dashboard.controls import label_of
from lpami.dashboard.library import accounts
from lpami.model.reports.imports import ImportReport
from lpami.model.uploads import Upload
from lpami.model.wording import listed

MOST_FOLDERS = 500


def show() -> None:
    """Show the last import's report, the two ways to import, and their options."""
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
        files = st.file_uploader("Logs", log_endings(), accept_multiple_files=True, label_visibility="collapsed")

        def add(log: lpami.Lifelog) -> ImportReport:
            with uploads.saved(files) as paths:
                return log.imports.add(*map(Upload, paths), **options)

        if st.button("Import the upload", type="primary", disabled=is_busy or not files):
            jobs.change("Importing", add)


def _browse(path: str) -> None:
    """Offer the folders inside the one that is typed, so that one can go into them."""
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
    """Show a control for each declared option, and return those that are filled in as keywords."""
    with st.expander("Options"), st.grid(4, min_column_width=200):
        values = {each.name: _control(each) for each in declarations()}
    return {name: value for name, value in values.items() if value}


def _control(option: Declaration) -> object:
    label, users = label_of(option), users_of(option)
    about = f"{option.help} It is for {listed(users)}." if users else option.help
    if option.type == "flag":
        return st.checkbox(label, help=about)
    if option.type == "number":
        return st.number_input(label, 1.0, value=None, help=about, placeholder="Automatic")
    if option.type == "texts":
        return st.multiselect(label, [], help=about, placeholder="None", accept_new_options=True)
    if option.choices:
        return st.selectbox(
            label, [*option.choices], None, option.choices.__getitem__, help=about, placeholder="Automatic"
        )
    if option.suggestions:
        offered = [*option.suggestions()]
        return st.selectbox(label, offered, None, help=about, placeholder="Automatic", accept_new_options=True)
    return st.text_input(label, help=about)
