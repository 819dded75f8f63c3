"""Compile the miners now, so that the first command does not have to."""

from datetime import date

import numpy as np

from lpami.core.graphs import GraphSet
from lpami.core.windows import Window
from lpami.miners import Miner

if __name__ == "__main__":
    print("Compiling the miners…")
    for source, target in ((0, 1), (1, 0)):  # a path, and a graph that is none
        arrays = ([0, 0], [0, 1], [1, 1], [source], [target], [0, 1], [60])
        graphs = GraphSet(("a", "b"), (Window("me", date.min, "all"),), *map(np.array, arrays))
        list(Miner(graphs).mine())
