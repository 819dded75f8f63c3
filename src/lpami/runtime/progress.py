"""How long jobs tell whoever is watching what they are doing."""

from typing import Protocol


class Progress(Protocol):
    """A function that a long job calls now and then."""

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """Report that `done` of `total` units of `stage` are finished."""


def silent(stage: str, done: int = 0, total: int | None = None) -> None:
    """The Progress that shows nothing."""
