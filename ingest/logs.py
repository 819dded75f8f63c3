"""Turns event logs into batches, and works out the ledger that lists them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lpami.core.errors import InputError, LpamiError
from lpami.core.reports import Outcome
from lpami.core.wording import counted
from lpami.ingest.drafts import Draft, Drafts, Request
from lpami.ingest.finding import Source
from lpami.ingest.options import ImportOptions, as_flags
from lpami.ingest.sources import content_hash
from lpami.ingest.stored_prose import stored_prose
from lpami.ingest.versions import Revision, revision_of
from lpami.store import batches
from lpami.store.checksums import is_whole
from lpami.store.erasing import Eraser
from lpami.store.ledger import Entry, Ledger, new_entry, new_name


class Placed(NamedTuple):
    """A source whose batch is in the store, though no ledger may list it yet."""

    name: str
    entry: Entry
    outcome: Outcome
    assumed: list[str]
    forgotten: int = 0  # rows
    revisions: Sequence[Revision] = ()  # of the earlier imports that it is a new version of


@dataclass
class Logs:
    """One command's logs. Use it while the folder is `writing`."""

    drafts: Drafts
    given: ImportOptions
    withdraw_all: bool  # the rows that a new version lacks, however many
    passed_over: dict[str, str] = field(default_factory=dict)  # why each file that nobody named cannot be used

    def __post_init__(self) -> None:
        self._folder = self.drafts.folder
        self._ledger = self._folder.ledger()
        self._known = {entry.content: entry for entry in self._ledger.entries}
        self._at_path: dict[str, list[Entry]] = {}
        for entry in self._ledger.entries:
            for path in entry.paths if entry.options.get("sheet") == self.given.sheet else ():
                self._at_path.setdefault(path, []).append(entry)
        self._contents: dict[str, str] = {}  # by the sources' names

    def place(self, sources: Sequence[Source]) -> list[Placed]:
        for source in sources:
            try:
                self._contents[source.name] = content_hash(source.path, self.given.sheet)
            except InputError as error:
                self._blame(source, error)
        readable = [source for source in sources if source.name in self._contents]
        firsts = {self._contents[source.name]: source for source in reversed(readable)}
        read = self._read(
            [each for each in readable if firsts[self._contents[each.name]] is each and self._is_due(each)]
        )
        placed = []
        for source in readable:
            first = firsts[content := self._contents[source.name]]
            if first.name in self.passed_over:
                self._blame(source, InputError(self.passed_over[first.name]))
            elif source.name in read:
                placed.append(read[source.name])
            else:
                entry = read[first.name].entry if first.name in read else self._known[content]
                placed.append(Placed(source.name, entry, "unchanged", entry.assumed))
        return placed

    def ledger_with(self, placed: Sequence[Placed]) -> Ledger:
        """It has a new revision only if some event changed."""
        entries, must_scrub = dict(self._known), self._ledger.unscrubbed
        for name, entry, outcome, _, _, revisions in placed:
            if not batches.read_summary(self._folder.batches / entry.batch).events:
                continue
            for damaged in self._damaged(name) if outcome != "unchanged" else ():
                entries.pop(damaged.content, None)
            for revision in revisions:
                if (content := revision.earlier.content) in self._contents.values():
                    continue  # another of these files still has just that content
                if left := revision.entry_left(self._folder):
                    entries[content] = left
                elif dropped := entries.pop(content, None):
                    must_scrub |= self._held_prose(dropped)
            if outcome == "unchanged":
                entries[entry.content] = entry.also_at(*entries.get(entry.content, entry).paths, name)
                continue
            if replaced := entries.pop(entry.content, None):
                must_scrub |= self._held_prose(replaced) or _keeps_less_text(entry, replaced)
            entries[entry.content] = entry
        after = replace(self._ledger, entries=tuple(entries.values()), unscrubbed=must_scrub)
        return after if _sources_of(after) == _sources_of(self._ledger) else after.changed()

    def _is_due(self, source: Source) -> bool:
        """Whether reading the source could change anything."""
        known = self._known.get(self._contents[source.name])
        if known is None or (self.withdraw_all and self._earlier(source)):
            return True
        is_as_given = self.given.over(known.options).stated() == known.options
        return not (is_as_given and self._ledger.is_current(known) and is_whole(self._folder.batches / known.batch))

    def _earlier(self, source: Source) -> list[Entry]:
        """What else was imported from its path, the oldest first."""
        return [entry for entry in self._at_path.get(source.name, ()) if entry.content != self._contents[source.name]]

    def _options_for(self, source: Source) -> ImportOptions:
        if known := self._known.get(self._contents[source.name]):
            return self.given.over(known.options)
        earlier = self._earlier(source)
        return self.given.over(earlier[-1].options | {"start": None}) if earlier else self.given

    def _read(self, sources: Sequence[Source]) -> dict[str, Placed]:
        """Changed content is tried with its path's earlier options, and read again without if it is another file."""
        placed, again = dict[str, Placed](), list[Request]()

        def is_on_trial(request: Request) -> bool:
            return request.options != self.given and self._contents[request.source.name] not in self._known

        def on_error(request: Request, error: InputError) -> None:
            if is_on_trial(request):
                again.append(request._replace(options=self.given))
            else:
                self._blame(request.source, error)

        requests = [Request(source, self._options_for(source)) for source in sources]
        while requests:
            drafts = self.drafts.make(requests, on_error)
            for request in (each for each in requests if each.source.name in drafts):
                try:
                    result = self._place(request, drafts[request.source.name])
                except InputError as error:
                    on_error(request, error)
                    continue
                if is_on_trial(request) and not (result.revisions or self._damaged(request.source.name)):
                    again.append(request._replace(options=self.given))
                else:
                    placed[request.source.name] = result
            requests, again[:] = [*again], []
        return placed

    def _place(self, request: Request, draft: Draft) -> Placed:
        source, folder, ledger = request.source, self._folder, self._ledger
        entry = new_entry(source.name, self._contents[source.name], request.options.stated(), draft.plan.assumed)
        path, forgotten = draft.path, 0
        if ledger.gaps:
            batches.finish(path)
            if (found := (eraser := Eraser(ledger.gaps)).find(path)).changes:
                path, forgotten = eraser.copy(path, folder.scratch / new_name()), len(found.ids) + found.rejected
                entry = entry.cut(entry.batch, ledger.gaps_digest)
        summary = batches.read_summary(batch := batches.place(path, entry.batch, folder))
        if summary.events + summary.rejected + forgotten != draft.decoded.rows:
            raise LpamiError(f"Spark did not return every row of {source.name}, so nothing was stored.")
        if not summary.events and not forgotten:
            raise _all_rejected(summary)
        earlier = [each for each in self._earlier(source) if is_whole(folder.batches / each.batch)]
        compared = (revision_of(each, batch, folder, withdraw_all=self.withdraw_all) for each in earlier)
        revisions = [*filter(None, compared)]
        assumed = [*draft.plan.assumed, *self._about_earlier(request, revisions)]
        known = self._known.get(entry.content)
        is_news = any(len(r.withdrawn) or len(r.restated) or not r.earlier.superseded for r in revisions)
        if known and not (is_news or known.superseded) and _hold_the_same(folder.batches / known.batch, batch):
            entry = replace(entry, batch=known.batch, source=known.source, imported_at=known.imported_at)
            return Placed(source.name, entry, "unchanged", assumed, forgotten)
        outcome: Outcome = "replaced" if known else "updated" if revisions else "new"
        return Placed(source.name, entry, outcome, assumed, forgotten, revisions)

    def _about_earlier(self, request: Request, revisions: Sequence[Revision]) -> list[str]:
        notes, earlier, stated = [], self._earlier(request.source), request.options.stated()
        if inherited := as_flags({name: value for name, value in stated.items() if name not in self.given.stated()}):
            notes.append(f"It keeps its earlier options: {inherited}.")
        if self._damaged(request.source.name):
            notes.append("It takes the place of its earlier import, whose stored rows were damaged.")
        elif earlier and not revisions and self._contents[request.source.name] not in self._known:
            unused = as_flags({name: value for name, value in earlier[-1].options.items() if name not in stated})
            notes.append(
                f"It is not a version of what was imported from this path before. That stays, as {earlier[-1].id}."
                + (f" Its options were not used: {unused}." if unused else "")
            )
        if kept := len({name for each in revisions for name in each.kept["id"].to_pylist()}):
            notes.append(
                f"It lacks {counted(kept, 'row')} that its earlier version had in the same period. That is too much "
                "for a correction, so they are kept. To withdraw them, import it again with --replace."
            )
        if outside := max((each.outside for each in revisions), default=0):
            notes.append(f"What its earlier version had outside its period is kept: {counted(outside, 'row')}.")
        return notes

    def _damaged(self, name: str) -> list[Entry]:
        """The latest import from this path, if it is damaged. The file takes its place, changed or not."""
        latest = self._at_path.get(name, [])[-1:]
        return [entry for entry in latest if not is_whole(self._folder.batches / entry.batch)]

    def _held_prose(self, entry: Entry) -> bool:
        """Neo4j keeps deleted values in its files, so they must be emptied when such an import goes."""
        return is_whole(self._folder.batches / entry.batch) and stored_prose(entry, self._folder) is not None

    def _blame(self, source: Source, error: InputError) -> None:
        if source.is_named:
            raise InputError(f"Cannot import {source.name}: {error}") from error
        self.passed_over[source.name] = str(error)


def _keeps_less_text(entry: Entry, earlier: Entry) -> bool:
    kept, kept_before = (set(each.options.get("keep_column", ())) for each in (entry, earlier))
    return "text_column" in entry.options or bool(kept_before - kept)


def _sources_of(ledger: Ledger) -> set[tuple[str, bool]]:
    """All that the graph takes from the entries."""
    return {(entry.batch, entry.superseded) for entry in ledger.entries}


def _hold_the_same(old: Path, new: Path) -> bool:
    def digests(batch: Path) -> np.ndarray:
        return np.asarray(batches.read_events(batch, ["row", "digest"]).sort_by("row")["digest"])

    return (
        is_whole(old)
        and np.array_equal(digests(old), digests(new))
        and batches.read_rejected(old, "") == batches.read_rejected(new, "")
    )


def _all_rejected(summary: batches.Summary) -> InputError:
    reasons = ", ".join(f"{count:,} for {reason!r}" for reason, count in summary.reasons.items())
    row, _, text = summary.examples[0]
    example = f" Row {row} is {text[:120]!r}." if text else ""
    return InputError(
        f"every row was rejected ({reasons}).{example} "
        "Correct the file, or name its columns with --time-column, --label-column and --person-column."
    )
