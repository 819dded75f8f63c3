"""The data folder: the truth from which the graph is derived."""
