"""Compile the kernels now, so that the first command does not have to."""

from datetime import date

import numpy as np
from PIL import Image

from lpami.core.graphs import GraphSet
from lpami.core.windows import Window
from lpami.miners import Miner
from lpami.recognition.scenes.glac import GlacEncoder

if __name__ == "__main__":
    print("Compiling…")
    GlacEncoder().encode(Image.new("RGB", (64, 64)))
    for source, target in ((0, 1), (1, 0)):  # a path, and a graph that is none
        arrays = ([0, 0], [0, 1], [1, 1], [source], [target], [0, 1], [60])
        graphs = GraphSet(("a", "b"), (Window("me", date.min, "all"),), *map(np.array, arrays))
        list(Miner(graphs).mine())
