"""The events that the batches hold between them: each once, in order, under the label that is shown for it.

Nothing here depends on how the events are divided among the sources, or on the order in which different files came.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.event_tables import (
    EVENT_SCHEMA,
    NO_EVENTS,
    chain_order,
    first_differences,
    id_numbers,
    instants,
    ints,
    is_sensed,
    with_labels,
)
from lpami.model.time.local_time import midnight_of
from lpami.model.time.spans import DAY
from lpami.model.visits import outside_visits
from lpami.store.batches import IS_EVENT, Summary, read_events, read_summary, scan
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry, Holding, Ledger, MediaLibrary
from lpami.store.media_layers import media_events, media_summary

ROWS_IN_MEMORY = 1_200_000


class LiveEvents:
    def __init__(self, folder: DataFolder, ledger: Ledger | None = None) -> None:
        """Under the folder's own ledger, or under one that is yet to be committed."""
        ledger = ledger or folder.ledger()
        self.folder = folder
        self._batches = folder.batches
        self._renames = ledger.renames
        self._merge_gap = folder.settings().merge_gap if not ledger.is_empty else 0
        self.media = media_summary(folder, ledger)
        self.media_events = partial(media_events, folder, ledger)
        self._logs = [(entry, read_summary(folder.batches / entry.batch)) for entry in ledger.entries]
        summaries = {entry.batch: summary for entry, summary in self._logs}
        self._summaries = [
            (each, summaries[each.batch] if isinstance(each, Entry) else self.media) for each in _by_precedence(ledger)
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
        """Those of the stored events, and those that fixes may give."""
        stored = {kind for _, summary in self._summaries for kind, _ in summary.labels}
        return stored | {"place", "activity"} if any(summary.fixes for _, summary in self._logs) else stored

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

    def labels(self, kind: str) -> set[str]:
        """Everyone's, as they are shown."""
        stored = {label for _, summary in self._summaries for its_kind, label in summary.labels if its_kind == kind}
        return {self.shown_labels.get((kind, label), label) for label in stored}

    def logged(
        self, people: Collection[str], *, kinds: Collection[str] | None = None, since: int | None = None
    ) -> pa.Table:
        """The events of these kinds that start at the instant `since` or later, but for those from sensors.

        They are ordered by person, kind and instant. Among duplicates and among simultaneous events, the source
        with the higher precedence comes first, and within a source the earlier row.
        """
        parts = [NO_EVENTS.append_column("row", pa.array([], pa.int64()))]
        for rank, (holding, wanted) in enumerate(self._holding(people, kinds)):
            if since is not None:
                wanted &= pc.field("at") >= pa.scalar(since, EVENT_SCHEMA.field("at").type)
            has_sensed = isinstance(holding, Entry) and _with_sensors(self._batches / holding.batch)
            for part in self._scan(holding, [*EVENT_SCHEMA.names, "row"], wanted):
                part = part.filter(~is_sensed(part)) if has_sensed else part
                parts.append(part.set_column(len(EVENT_SCHEMA), "row", pc.add(part["row"], rank << 40)))
        events = pa.concat_tables(parts)
        del parts
        return outside_visits(self._relabelled(_in_order_once(events)), self._merge_gap)

    def version_of(self, person: str, kind: str) -> object:
        """A value whose `repr` changes whenever the person's `logged` events of this kind may."""
        holdings = (holding for holding, _ in self._holding([person], [kind]))
        sources = [each.batch if isinstance(each, Entry) else self.media.versions[person] for each in holdings]
        return sources, self._merge_gap, sorted(each for each in self.shown_labels.items() if each[0][0] == kind)

    def first_start(self, people: Collection[str], kinds: Collection[str], ending_from: int) -> int:
        """The earliest start among the events that end at this instant or later; at most the instant itself."""
        is_late = pc.field("end") >= pa.scalar(ending_from, EVENT_SCHEMA.field("end").type)
        parts = (part for each, own in self._holding(people, kinds) for part in self._scan(each, ["at"], own & is_late))
        return min([ending_from, *(int(instants(part, "at").min()) for part in parts)])

    def sensed(self, person: str) -> pa.Table:
        """The person's rows that came from sensors, by precedence. Rows with one id are all there, since a later
        export may have more of the same stay."""
        names = self.sensor_batches(person)
        parts = (read_events(self._batches / name, EVENT_SCHEMA.names, person=[person]) for name in names)
        sensed = (part.filter(is_sensed(part)) for part in parts)
        return self._relabelled(pa.concat_tables([NO_EVENTS, *sensed]))

    def sensor_batches(self, person: str) -> list[str]:
        """The names of the batches that hold anything from the person's sensors."""
        return [name for name in self.batches_of.get(person, ()) if person in _with_sensors(self._batches / name)]

    @cached_property
    def with_sensors(self) -> set[str]:
        """The people of whom any batch holds something from a sensor."""
        return set[str]().union(*(_with_sensors(self._batches / entry.batch) for entry, _ in self._logs))

    def differences(self, before: "LiveEvents") -> Iterator[tuple[str, str, int]]:
        """People and kinds whose `logged` events may not be as `before`, each with an instant until which they are."""
        respelled = {pair for pair, _ in self.shown_labels.items() ^ before.shown_labels.items()}
        for these, those in ((self, before), (before, self)):
            others = {(entry.batch, entry.superseded) for entry, _ in those._logs}
            for entry, summary in these._logs:
                is_shared = (entry.batch, entry.superseded) in others
                kinds = {kind for kind, label in summary.labels if not is_shared or (kind, label) in respelled}
                for kind in kinds:
                    since = midnight_of(date.fromisoformat(summary.period[0])) - DAY  # by any clock
                    yield from ((person, kind, since) for person in summary.people)
        if self.media.versions != before.media.versions:
            yield from first_differences(before.media_events(), self.media_events())

    def _holding(
        self, people: Collection[str], kinds: Collection[str] | None
    ) -> Iterator[tuple[Holding, pc.Expression]]:
        """The sources that have such events, by precedence, each with the filter that leaves just those."""
        for entry, summary in self._summaries:
            its_people, its_kinds = set(summary.people), {kind for kind, _ in summary.labels}
            chosen_people, chosen_kinds = its_people.intersection(people), its_kinds.intersection(kinds or its_kinds)
            if chosen_people and chosen_kinds:  # a filter copies every row, so none is used that would keep them all
                wanted = IS_EVENT if isinstance(summary, Summary) and summary.rejected else pc.scalar(True)
                if chosen_people != its_people:
                    wanted &= pc.field("person").isin(list(chosen_people))
                if chosen_kinds != its_kinds:
                    wanted &= pc.field("kind").isin(list(chosen_kinds))
                yield entry, wanted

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
                ids += self._ids(entry, {label for _, label in held})
        if ids:
            counts = pa.concat_tables(ids).group_by(["kind", "label"]).aggregate([("id", "count_distinct")])
            votes.update({(row["kind"], row["label"]): row["id_count_distinct"] for row in counts.to_pylist()})
        return votes

    def _scan(self, holding: Holding, columns: Sequence[str], wanted: pc.Expression) -> Iterator[pa.Table]:
        """The rows of a log or of the media library that pass the filter, a part at a time."""
        if isinstance(holding, Entry):
            yield from scan(self._batches / holding.batch, columns, wanted)
        else:
            events = self.media_events()
            events = events.append_column("row", [np.arange(len(events))])
            if len(events := events.append_column("rejected", pa.nulls(len(events), pa.string())).filter(wanted)):
                yield events.select(columns)

    def _ids(self, holding: Holding, labels: set[str]) -> list[pa.Table]:
        parts = self._scan(holding, ["kind", "label", "id"], IS_EVENT & pc.field("label").isin(list(labels)))
        return [events.set_column(2, "id", [id_numbers(events)]) for events in parts]

    def _relabelled(self, events: pa.Table) -> pa.Table:
        """Photos are left alone: they were renamed before their occasions voted on a label."""
        if not (shown := self.shown_labels):
            return events
        pairs = pc.binary_join_element_wise(events["kind"], events["label"], " ")
        which = pc.if_else(events["photo"].is_null(), pc.index_in(pairs, pa.array(map(" ".join, shown))), None)
        return with_labels(events, list(shown.values()), which)


@lru_cache(1_024)
def _with_sensors(batch: Path) -> frozenset[str]:
    """The people of whom it holds something from a sensor."""
    parts = scan(batch, ["person", "other"], IS_EVENT)
    people = (person for part in parts for person in part["person"].filter(is_sensed(part)).unique().to_pylist())
    return frozenset([*people, *read_summary(batch).fixes])


def _by_precedence(ledger: Ledger) -> list[Holding]:
    """The logs by their content's hash, then the media. The earlier versions of files come last, the latest first."""
    current = sorted((entry for entry in ledger.entries if not entry.superseded), key=lambda entry: entry.content)
    earlier = [entry for entry in reversed(ledger.entries) if entry.superseded]
    return [*current, ledger.media, *earlier] if ledger.media else [*current, *earlier]


def _in_order_once(rows: pa.Table) -> pa.Table:
    """The lower `row` wins among duplicates, and comes first among simultaneous events."""
    order, is_tied = chain_order(rows, ints(rows["row"]))
    suspects = np.flatnonzero(is_tied)  # only simultaneous rows can be one event
    _, firsts = np.unique(id_numbers(rows.select(["id"]).take(order[suspects])), return_index=True)
    order, events = np.delete(order, np.delete(suspects, firsts)), rows.select(EVENT_SCHEMA.names)
    return events if np.array_equal(order, np.arange(len(events))) else events.take(order)
