"""Photos as the arranger takes them."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from lpami.model.arrays import Floats
from lpami.model.errors import InputError
from lpami.model.photos import Photo
from lpami.model.time.local_time import weekday_of
from lpami.recognition.arranging.retrieval import Features, PastFeatures

OTHER_SORT_OF_DAY = 0.3  # the weight of a weekday for a weekend, and the other way round


def features_of(photos: Sequence[Photo], vectors: Mapping[str, Floats]) -> Features:
    """The unit vectors and the positions of these photos. `vectors` has one for each content."""
    stacked = np.concatenate([vectors[photo.content] for photo in photos]).reshape(len(photos), -1)
    stacked /= np.sqrt(np.einsum("ij,ij->i", stacked, stacked))[:, None] + 1e-12
    return Features(stacked, np.array([(photo.lat, photo.lon) for photo in photos], np.float64))


class DatedPhotos:
    """A person's dated `photos` in order of time, with their `features`. Days of the sort of `for_day` weigh more."""

    def __init__(self, dated: Sequence[Photo], vectors: Mapping[str, Floats], for_day: date | None) -> None:
        if not dated:
            raise InputError("The photo cache has none of the dated photos. Import their folders again to fill it.")
        minutes = np.array([t.toordinal() * 1440 + t.hour * 60 + t.minute for p in dated if (t := p.taken)])
        order = np.lexsort((np.array([photo.content[:12] for photo in dated]), minutes))
        self.photos = [dated[each] for each in order.tolist()]
        days, day = np.unique(minutes[order] // 1440, return_inverse=True)
        is_other_sort = (weekday_of(days) >= 5) != (for_day.weekday() >= 5) if for_day else days < 0
        weight = np.where(is_other_sort, OTHER_SORT_OF_DAY, 1).astype(np.float32)
        seen = features_of(self.photos, vectors)
        self.features = PastFeatures(seen.vectors, seen.positions, day, minutes[order] % 1440, weight)
