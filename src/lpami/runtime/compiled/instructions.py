"""Machine instructions that numba does not expose. They work only in kernels; `compiler` defines them."""

from lpami.model.arrays import Ints


def popcount(word: int) -> int:
    """How many bits are set."""
    raise NotImplementedError


def fetch_and_add(counters: Ints, index: int, amount: int) -> int:
    """Add atomically, and return the value from before. Earlier writes become visible to whoever peeks."""
    raise NotImplementedError


def peek(counters: Ints, index: int) -> int:
    """Read a value that other threads change."""
    raise NotImplementedError


def yield_core() -> int:
    """Let another thread run."""
    raise NotImplementedError
