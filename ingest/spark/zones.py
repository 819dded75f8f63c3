"""Java's list of time zones may be older than Python's, and Spark fails on a name that it lacks."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones


def stand_ins(used: Collection[str], known_to_java: Collection[str]) -> dict[str, str]:
    """For each used zone that Java lacks, the one whose clocks agreed with it most often in the last ten years."""
    weeks = [datetime.now(UTC) - timedelta(weeks=number) for number in range(520)]

    def closest(zone: str) -> str:
        def agreement(other: str) -> int:
            pair = ZoneInfo(zone), ZoneInfo(other)
            return sum(len({week.astimezone(each).utcoffset() for each in pair}) == 1 for week in weeks)

        return max(sorted(available_timezones().intersection(known_to_java)), key=agreement)

    return {zone: closest(zone) for zone in used if zone not in known_to_java}
