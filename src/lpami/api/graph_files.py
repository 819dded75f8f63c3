"""Mining a file of graphs, which needs no data folder."""

from pathlib import Path
from typing import Unpack

from lpami.miners import Options, Patterns, read_graphs
from lpami.miners.miner import mine_any
from lpami.model.graphs.algorithms import Support
from lpami.runtime.progress import Progress

__all__ = ["Patterns", "mine_file"]


def mine_file(
    path: Path,
    support: Support | None,
    algorithm: str | None,
    directed: bool,
    progress: Progress,
    **options: Unpack[Options],
) -> Patterns:
    return mine_any(read_graphs(path, directed), support, algorithm, progress, **options)
