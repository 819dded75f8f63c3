"""The events that the graph holds: the stored ones, with what follows from them."""

from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.inference import INCONSISTENT, UNIDENTIFIED
from lpami.core.spans import Span, runs
from lpami.ingest.derived import sensed
from lpami.ingest.derived.contexts import find_contexts
from lpami.ingest.derived.tables import other, with_spans
from lpami.store.batches import codes
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger
from lpami.store.live import LiveEvents


class GraphEvents:
    def __init__(self, folder: DataFolder, ledger: Ledger | None = None) -> None:
        self._ledger = ledger or folder.ledger()
        self.live = LiveEvents(folder, self._ledger)

    def rules_for(self, person: str) -> object:
        """All that a person's events depend on, besides their batches and the spelling of labels."""
        ledger = self._ledger
        inference = ledger.contexts and (ledger.contexts.ontology, ledger.lessons_of(person))
        return [name for name in ledger.places if name.person == person], ledger.renames, inference

    def of(self, people: Collection[str]) -> pa.Table:
        """Ordered by person, kind and instant."""
        events = self.live.of(people)
        may_change = self._ledger.contexts or {"activity", "place"} <= self.live.kinds
        if not (may_change or pc.any(sensed.is_sensed(events)).as_py()):
            return events
        return pa.concat_tables([events[:0], *(self._with_inferred(*life) for life in self.observed(events))])

    def observed(self, events: pa.Table) -> Iterator[tuple[str, pa.Table]]:
        """Each person among some stored events, with their places named and their sensors fused."""
        for first, beyond in zip(*runs(codes(events["person"])), strict=True):
            person, ledger = events["person"][first].as_py(), self._ledger
            yield person, sensed.settled(person, events[first:beyond], ledger.places, ledger.renames)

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
            from lpami.context.timeuse.answers import time_use
            from lpami.ingest.derived.clues import observations

            yield from time_use(observations(events), self._ledger.lessons_of(person))
