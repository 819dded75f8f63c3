"""Mining a file of graphs, which needs no data folder."""

from pathlib import Path
from typing import Unpack

from lpami.core.algorithms import Support
from lpami.core.progress import Progress
from lpami.miners import Miner, Options, Patterns, read_graphs

__all__ = ["Patterns", "mine_file"]


def mine_file(
    path: Path,
    support: Support | None,
    algorithm: str | None,
    directed: bool,
    progress: Progress,
    **options: Unpack[Options],
) -> Patterns:
    """The algorithm is by default `single` for a file of one graph, and otherwise `frequent`."""
    graphs = read_graphs(path, directed)
    return Miner(graphs, progress).mine(support, algorithm or ("single" if len(graphs) == 1 else "frequent"), **options)
