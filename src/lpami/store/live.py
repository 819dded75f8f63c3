"""The events that the batches hold between them: each once, in order, under the label that is shown for it.

Nothing here depends on how the events are divided among the sources, or on the order in which different files came.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints
from lpami.model.event_tables import EVENT_SCHEMA, codes, id_numbers, is_sensed
from lpami.store.batches import read_events, read_summary
from lpami.store.estimates import outside_visits
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry, Holding, Ledger, MediaLibrary
from lpami.store.media_layers import media_events, media_summary

ROWS_IN_MEMORY = 1_200_000


class LiveEvents:
    def __init__(self, folder: DataFolder, ledger: Ledger | None = None) -> None:
        """Under the folder's own ledger, or under one that is yet to be committed."""
        ledger = ledger or folder.ledger()
        self._batches = folder.batches
        self._renames = ledger.renames
        self._merge_gap = folder.settings().merge_gap if not ledger.is_empty else 0
        self.media = media_summary(folder, ledger)
        self.media_events = partial(media_events, folder, ledger)
        self._summaries = [
            (each, read_summary(folder.batches / each.batch) if isinstance(each, Entry) else self.media)
            for each in _by_precedence(ledger)
        ]
        self.rows = Counter[str]()  # by person, duplicates included
        self.batches_of: dict[str, list[str]] = defaultdict(list)
        for entry, summary in self._summaries:
            self.rows.update(summary.people)
            if isinstance(entry, Entry):
                for person in summary.people:
                    self.batches_of[person].append(entry.batch)

    @property
    def kinds(self) -> set[str]:
        return {kind for _, summary in self._summaries for kind, _ in summary.labels}

    def with_label(self, kind: str, label: str) -> set[str]:
        """The people of the batches that have it."""
        return {
            person for _, summary in self._summaries if [kind, label] in summary.labels for person in summary.people
        }

    def labels_by_source(self, person: str, kind: str) -> list[set[str]]:
        """As they are shown, for each source that has the person."""
        return [
            {self.shown_labels.get((kind, label), label) for its_kind, label in summary.labels if its_kind == kind}
            for _, summary in self._summaries
            if person in summary.people
        ]

    def in_groups(self, people: list[str]) -> Iterator[list[str]]:
        """As many at a time as fit in memory."""
        group_of = np.cumsum([self.rows[person] for person in people]) // ROWS_IN_MEMORY
        for members in np.split(np.arange(len(people)), np.flatnonzero(np.diff(group_of)) + 1):
            yield [people[member] for member in members]

    def of(self, people: Collection[str]) -> pa.Table:
        """Ordered by person, kind and instant.

        Among duplicates and among simultaneous events, the source with the higher precedence comes
        first, and within a source the earlier row.
        """
        parts = [
            self._read(entry, ["row", *EVENT_SCHEMA.names], "person", people)
            for entry, summary in self._summaries
            if not summary.people.keys().isdisjoint(people)
        ]
        if not parts:
            return EVENT_SCHEMA.empty_table()
        precedence = np.concatenate([part["row"].to_numpy() + (rank << 40) for rank, part in enumerate(parts)])
        events = pa.concat_tables(parts).select(EVENT_SCHEMA.names)
        del parts
        return outside_visits(self._relabelled(events.take(_in_order_once(events, precedence))), self._merge_gap)

    def sensed(self, person: str) -> pa.Table:
        """The person's rows that came from sensors, by precedence. Rows with one id are all there, since a later
        export may have more of the same stay."""
        names = self.batches_of.get(person, ())
        parts = (read_events(self._batches / name, EVENT_SCHEMA.names, person=[person]) for name in names)
        sensed = (part.filter(is_sensed(part)) for part in parts)
        return self._relabelled(pa.concat_tables([EVENT_SCHEMA.empty_table(), *sensed]))

    @cached_property
    def shown_labels(self) -> dict[tuple[str, str], str]:
        """For each (kind, label) that is shown otherwise: its new name, or else its commonest spelling."""
        spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
        for _, summary in self._summaries:
            for kind, label in summary.labels:
                spellings[kind, label.upper().lower()].add(label)
        rivals = {(kind, label) for (kind, _), group in spellings.items() if len(group) > 1 for label in group}
        votes, shown = self._votes(rivals), dict[tuple[str, str], str]()
        for (kind, _), group in spellings.items():
            # A tie goes to the spelling with the fewest capitals.
            ranked = sorted(group, key=lambda label: (votes[kind, label], label), reverse=True)
            name = next((self._renames[label] for label in ranked if label in self._renames), ranked[0])
            shown |= {(kind, label): name for label in group if label != name}
        return shown

    def _votes(self, rivals: set[tuple[str, str]]) -> Counter[tuple[str, str]]:
        """How many events have each spelling. The photos' spelling always wins, as their catalogue has it too."""
        ids: list[pa.Table] = []
        votes = Counter[tuple[str, str]]()
        for entry, summary in self._summaries:
            if held := rivals.intersection((kind, label) for kind, label in summary.labels):
                votes.update(dict.fromkeys(held, isinstance(entry, MediaLibrary) << 60))
                ids.append(self._ids(entry, {label for _, label in held}))
        if ids:
            counts = pa.concat_tables(ids).group_by(["kind", "label"]).aggregate([("id", "count_distinct")])
            votes.update({(row["kind"], row["label"]): row["id_count_distinct"] for row in counts.to_pylist()})
        return votes

    def _read(self, holding: Holding, columns: Sequence[str], column: str, values: Collection[str]) -> pa.Table:
        """The events of a log or of the media library that have one of these values in this column."""
        if isinstance(holding, Entry):
            return read_events(self._batches / holding.batch, columns, **{column: values})
        events = self.media_events()
        events = events.append_column("row", pa.array(np.arange(len(events))))
        return events.filter(pc.is_in(events[column], pa.array(list(values), pa.string()))).select(columns)

    def _ids(self, entry: Holding, labels: set[str]) -> pa.Table:
        events = self._read(entry, ["kind", "label", "id"], "label", labels)
        return events.set_column(2, "id", [id_numbers(events)])

    def _relabelled(self, events: pa.Table) -> pa.Table:
        """Photos are left alone: they were renamed before their occasions voted on a label."""
        if not (shown := self.shown_labels):
            return events
        pairs = pc.binary_join_element_wise(events["kind"], events["label"], " ")
        which = pc.if_else(events["photo"].is_null(), pc.index_in(pairs, pa.array(map(" ".join, shown))), None)
        hashes = pa.array([zlib.crc32(label.encode()) + 1 for label in shown.values()], pa.int64())
        columns = {name: events[name] for name in events.column_names} | {
            "label": pc.coalesce(pa.array(list(shown.values())).take(which), events["label"]),
            "digest": pc.bit_wise_xor(events["digest"], hashes.take(which).fill_null(0)),
        }
        return pa.table(columns)


def _by_precedence(ledger: Ledger) -> list[Holding]:
    """The logs by their content's hash, then the media. The earlier versions of files come last, the latest first."""
    current = sorted((entry for entry in ledger.entries if not entry.superseded), key=lambda entry: entry.content)
    earlier = [entry for entry in reversed(ledger.entries) if entry.superseded]
    return [*current, ledger.media, *earlier] if ledger.media else [*current, *earlier]


def _in_order_once(events: pa.Table, precedence: Ints) -> Ints:
    kinds = codes(events["kind"])
    chains, at = codes(events["person"]) * (kinds.max() + 1) + kinds, events["at"].cast(pa.int64()).to_numpy()
    order = np.argsort(precedence, kind="stable")
    for key in (at, chains.astype(np.min_scalar_type(chains.max()))):  # each is quick where the rows are in order
        order = order[np.argsort(key[order], kind="stable")]
    # Only simultaneous rows can be one event.
    tied = np.flatnonzero(np.diff(at[order]) == 0)
    suspects = np.union1d(tied, tied + 1)
    _, firsts = np.unique(id_numbers(events.select(["id"]).take(order[suspects])), return_index=True)
    return np.delete(order, np.delete(suspects, firsts))
