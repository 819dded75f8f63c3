"""The events that the graph holds: the stored ones, with what follows from them."""

from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from lpami.derive.contexts import find_contexts
from lpami.derive.tables import spans_of, with_spans
from lpami.ingest.sync.sensed_events import SensedEvents
from lpami.model.event_tables import codes, is_sensed, other
from lpami.model.inference import INCONSISTENT, UNIDENTIFIED
from lpami.model.observations import with_ids
from lpami.model.time.spans import Span, runs
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger
from lpami.store.live import LiveEvents


class GraphEvents:
    def __init__(self, folder: DataFolder, ledger: Ledger | None = None) -> None:
        self._ledger = ledger or folder.ledger()
        self.live = LiveEvents(folder, self._ledger)
        self.sensed = SensedEvents(self.live, self._ledger)

    def rules_for(self, person: str) -> object:
        """All that a person's events depend on, besides their batches and the spelling of labels."""
        ledger = self._ledger
        inference = ledger.contexts and (ledger.contexts.ontology, ledger.lessons_of(person))
        return self.sensed.depends_on(person), ledger.renames, inference

    def of(self, people: Collection[str]) -> pa.Table:
        """Ordered by person, kind and instant."""
        events = self.live.of(people)
        may_change = self._ledger.contexts or {"activity", "place"} <= self.live.kinds
        if not (may_change or is_sensed(events).any()):
            return events
        return pa.concat_tables([events[:0], *(self._with_inferred(*life) for life in self.observed(events))])

    def observed(self, events: pa.Table) -> Iterator[tuple[str, pa.Table]]:
        """Each person among some stored events, with their places named and their sensors fused."""
        for first, beyond in zip(*runs(codes(events["person"])), strict=True):
            person, own = events["person"][first].as_py(), events[first:beyond]
            if (is_replaced := is_sensed(own)).any():
                sensed, logged = with_ids(self.sensed.of(person)), own.filter(~is_replaced)
                is_twin = pc.is_in(sensed["id"], logged["id"])
                own = pa.concat_tables([logged, sensed.filter(pc.invert(is_twin))])
                own = with_spans(person, own, spans_of(sensed.filter(is_twin)))
            yield person, own

    def _with_inferred(self, person: str, events: pa.Table) -> pa.Table:
        """They take the place of any that were inferred earlier, exported and imported."""
        if inferred := [*self._inferred(person, events)]:
            is_copy = pc.and_(
                pc.is_in(events["kind"], pa.array({s.kind for s in inferred})),
                pc.equal(other(events, "origin"), "inferred"),
            )
            renamed = [span._replace(label=self._ledger.renames.get(span.label, span.label)) for span in inferred]
            events = with_spans(person, events.filter(pc.invert(is_copy.fill_null(False))), renamed)
        return events.sort_by([("kind", "ascending"), ("at", "ascending")])

    def _inferred(self, person: str, events: pa.Table) -> Iterator[Span]:
        contexts = find_contexts(events, self._ledger.contexts)
        columns = (column.tolist() for column in (contexts.label, contexts.start, contexts.end, contexts.offset))
        for label, start, end, offset in zip(*columns, strict=True):
            if contexts.labels[label] not in (UNIDENTIFIED, INCONSISTENT):
                yield Span("context", contexts.labels[label], start, end, offset=offset, other={"origin": "inferred"})
        if self._ledger.contexts:
            from lpami.derive.timeuse.events import time_use_events

            yield from spans_of(time_use_events(person, events, self._ledger.lessons_of(person)))
