"""Where a search gives up. A few dense windows can hold more patterns than any machine could list."""

from dataclasses import dataclass

from lpami.model.errors import InputError


@dataclass(frozen=True)
class Limits:
    """How much one search may find and use. Past any of these it raises LimitError."""

    patterns: int = 1_000_000
    seconds: float = 60
    megabytes: int = 2048

    def __post_init__(self) -> None:
        if not (self.patterns > 0 and self.seconds > 0 and self.megabytes > 0):
            raise InputError("The pattern, time and memory limits must each be above zero.")


@dataclass(frozen=True)
class QueryLimits:
    """How much one Cypher query may give and take."""

    rows: int = 1_000_000
    seconds: float = 60.0
    megabytes: int = 2_000  # of the result, in this process

    def __post_init__(self) -> None:
        if not (0 < self.rows < 1 << 62 and 0.001 <= self.seconds < 1e9 and self.megabytes > 0):
            raise InputError("The limits on rows, seconds and memory must be above zero.")
