"""How long one label takes on each day, and in each part of the day."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from lpami.model.time.local_time import wall_clock
from lpami.model.time.parts_of_day import PARTS, PartOfDay, part_of
from lpami.model.time.spans import DAY, HOUR, MINUTE
from lpami.model.time.tracks import Track
from lpami.model.wording import counted, percentage


@dataclass(frozen=True)
class TimeSpent:
    label: str
    unit: str  # minutes; or occasions, if its events have no ends
    days: dict[date, dict[PartOfDay, float]]  # all that have any event of its kind: the others are unknown

    @property
    def by_part(self) -> dict[PartOfDay, float]:
        return {part: sum(day[part] for day in self.days.values()) for part in PARTS}

    def __str__(self) -> str:
        if not (total := sum(self.by_part.values())):
            return f"There is no {self.label} in this period."
        part, most = max(self.by_part.items(), key=lambda item: item[1])
        share, when = (
            percentage(round(most * 1e6), round(total * 1e6)),
            "at night" if part == "night" else f"in the {part}",
        )
        had = sum(any(day.values()) for day in self.days.values())
        return (
            f"{share} of {'the time ' * self.label.startswith('in ')}{self.label} is {when}. "
            f"It comes on {had:,} of {counted(len(self.days), 'logged day')}, "
            f"with a mean of {total / had:,.{int(total / had < 10)}f} {self.unit} on those."
        )

    def to_dict(self) -> dict[str, Any]:
        days = [
            {"date": day.isoformat(), "total": round(sum(parts.values()), 2), **parts}
            for day, parts in self.days.items()
        ]
        return {"label": self.label, "unit": self.unit, "text": str(self), "by_part": self.by_part, "days": days}


def time_spent(track: Track, label: str, first: int, beyond: int) -> TimeSpent:
    """Between two local times. Its events count once where they overlap, whatever else goes on."""
    own, logged = track.only([label]).flat(), np.unique(track.cut().local_start // DAY)
    logged = logged[(logged * DAY >= first) & (logged * DAY < beyond)]
    pieces = own.cut(HOUR) if len(own) else track.only([label])
    pieces = pieces.take((pieces.local_start >= first) & (pieces.local_start < beyond))
    cell = np.searchsorted(logged, pieces.local_start // DAY) * len(PARTS) + part_of(pieces.local_start % DAY // MINUTE)
    sums = np.bincount(cell, (pieces.end - pieces.start) / MINUTE if len(own) else None, len(logged) * len(PARTS))
    rows: list[Any] = sums.reshape(-1, len(PARTS)).round(2).tolist()
    days = {
        wall_clock(day * DAY).date(): dict(zip(PARTS, row, strict=True)) for day, row in zip(logged, rows, strict=True)
    }
    return TimeSpent(label, "minutes" if len(own) else "occasions", days)
