"""Subgraph mining and sequence alignment on plain graphs. Nothing here needs a database or Java."""

from lpami.miners.algorithms import closed, frequent, induced, maximal, single
from lpami.miners.alignment.muscle import align
from lpami.miners.formats.gspan_reading import read_graphs
from lpami.miners.formats.networkx_graphs import from_networkx
from lpami.miners.miner import Miner
from lpami.miners.options import Options
from lpami.miners.results import Patterns

gspan, gaston, kfism, grami = frequent, maximal, induced, single  # their roles in the LPaMI paper

__all__ = [
    "Miner",
    "Options",
    "Patterns",
    "align",
    "closed",
    "frequent",
    "from_networkx",
    "gaston",
    "grami",
    "gspan",
    "induced",
    "kfism",
    "maximal",
    "read_graphs",
    "single",
]
