"""Puts rows into a store as an import does, but with no file to be cleaned."""

from lpami.store import batches
from lpami.store.ledger import new_entry


def with_rows(folder, rows, content):
    """The folder's ledger, with one more log. Call it while the folder is `writing`."""
    entry, ledger = new_entry(content, content, {}, []), folder.ledger()
    batches.write_rows(folder.scratch / entry.batch, rows)
    batches.place(folder.scratch / entry.batch, entry.batch, folder)
    return ledger.changed(entries=(*ledger.entries, entry))
