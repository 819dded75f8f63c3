"""The events that follow from all of a person's sensors together: stays at named places, rides and motion."""

import pyarrow as pa

from lpami.derive.sensed import settled
from lpami.store.ledger import Ledger
from lpami.store.live import LiveEvents


class SensedEvents:
    """They take the place of the stored events for which `is_sensed` holds."""

    def __init__(self, live: LiveEvents, ledger: Ledger) -> None:
        self._live = live
        self._ledger = ledger

    def of(self, person: str) -> pa.Table:
        """For the person's whole life, in any order."""
        return settled(person, self._live.sensed(person), self._ledger.places, self._ledger.renames)

    def depends_on(self, person: str) -> object:
        """A value that changes whenever `of` may, other than through the person's stored events or a rename."""
        return [name for name in self._ledger.places if name.person == person]
