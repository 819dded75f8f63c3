"""The events that the graph holds: the stored ones, with what follows from them."""

from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lpami.context.meaning import meaning_of
from lpami.core.spans import runs
from lpami.ingest.derived import sensed
from lpami.ingest.derived.contexts import Combination, find_contexts
from lpami.ingest.derived.tables import other, table_of
from lpami.store.batches import codes
from lpami.store.folder import DataFolder
from lpami.store.live import LiveEvents


class GraphEvents:
    def __init__(self, folder: DataFolder) -> None:
        self.live = LiveEvents(folder)
        self._ledger = folder.ledger()

    @property
    def rules(self) -> object:
        """All but a person's own batches that their events depend on."""
        return sorted(self.live.shown_labels.items()), self._ledger.places, self._ledger.renames

    def of(self, people: Collection[str]) -> pa.Table:
        """Ordered by person, kind and instant."""
        events = self.live.of(people)
        if not ({"activity", "place"} <= self.live.kinds or pc.any(sensed.is_sensed(events)).as_py()):
            return events
        lives = (events[first:beyond] for first, beyond in zip(*runs(codes(events["person"])), strict=True))
        return pa.concat_tables([events[:0], *map(self._derived, lives)])

    def _derived(self, events: pa.Table) -> pa.Table:
        person = events["person"][0].as_py()
        events = sensed.with_places(
            person, sensed.with_fusion(person, events), self._ledger.places, self._ledger.renames
        )
        if contexts := find_contexts(events, self._classify):
            is_copy = pc.and_(pc.equal(events["kind"], "context"), pc.equal(other(events, "origin"), "inferred"))
            events = pa.concat_tables([events.filter(pc.invert(is_copy.fill_null(False))), table_of(person, contexts)])
        return events.sort_by([("kind", "ascending"), ("at", "ascending")])

    def _classify(self, combinations: Sequence[Combination]) -> list[str | None]:
        labels = (meaning_of(*combination) for combination in combinations)
        return [label and self._ledger.renames.get(label, label) for label in labels]
