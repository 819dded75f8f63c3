"""Frequent subgraph mining on plain graphs. Nothing here needs a database or Java."""

from lpami.miners.results import Patterns
from lpami.miners.search import Miner
from lpami.miners.support import Support, resolve_support

__all__ = ["Miner", "Patterns", "Support", "resolve_support"]
