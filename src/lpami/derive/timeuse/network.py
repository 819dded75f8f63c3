"""The hierarchical network: evidence nodes feed context nodes, those a module for each activity, and those the classes.

A context node is the joint value of a few evidence nodes. A module's conditional distribution is log-linear in its
context nodes, so each has a table of weights, and inference is exact. It has two outputs: that the activity is the main
one, where the modules compete, and that it goes on alongside, where they do not. "Not known" is a value like any other,
learned by hiding evidence, so that the answer is calibrated for whatever is known.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from lpami.derive.timeuse.evidence import Evidence
from lpami.model.arrays import Floats, Ints

PARAMETERS = Path(str(files(__package__))) / "parameters.safetensors"

# By what they are about.
CONTEXTS = {
    "the time": ("hour", "hour, weekend", "weekday, part", "hour, place", "part, weekend, place", "weekday, place"),
    "the place": ("place", "stop, place"),
    "the company": ("company", "company, place", "company, part", "company, length"),
    "the length": ("length", "length, place", "length, hour", "length, part, place", "length, stop, place"),
    "what came before": (
        "before place, place",
        "before length, length",
        "before length, before place, place",
        "before company, company",
        "earlier place, before place, place",
        "earlier length, before length",
        "origin place, place",
        "origin place, origin length, place",
        "origin place, origin company",
        "before length, part",
    ),
    "what came after": (
        "after place, place",
        "after length, length",
        "after length, after place, place",
        "after company, company",
        "later place, after place, place",
        "later length, after length",
        "destination place, place",
        "destination place, destination length, place",
        "destination place, destination company",
        "after length, part",
        "after place, part",
    ),
    "the way it lies on": (
        "before place, after place, place",
        "origin place, destination place",
        "origin place, destination place, place",
        "before length, after length",
        "before company, company, after company",
        "origin company, company, destination place",
    ),
}
NODES = tuple(node.split(", ") for nodes in CONTEXTS.values() for node in nodes)


@dataclass(frozen=True)
class Network:
    keys: Ints  # sorted: a context node and one of its values. The last row of weights is for any other
    weights: Floats  # a column for each activity as the main one, and a last for childcare alongside

    def scores(self, evidence: Evidence) -> Floats:
        """A row of logits for each case."""
        return np.asarray(self.selector(self.rows(evidence)) @ self.weights)

    def rows(self, evidence: Evidence) -> Ints:
        """[cases, context nodes]."""
        wanted = context_keys(evidence)
        rows = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == wanted, rows, len(self.keys))

    def selector(self, rows: Ints) -> csr_array:
        starts = np.arange(0, rows.size + 1, rows.shape[1])
        return csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(rows), len(self.weights)))

    def save(self, path: Path) -> None:
        save_file(
            {
                "keys": self.keys.astype(np.int32),
                "weights": np.round(self.weights * 32).clip(-127, 127).astype(np.int8),
            },
            path,
        )


def context_keys(evidence: Evidence) -> Ints:
    keys = np.tile(np.arange(len(NODES)) << 21, (len(evidence["hour"]), 1))
    for column, parents in zip(keys.T, NODES, strict=True):
        column += sum(evidence.get(parent, 0) << 7 * place for place, parent in enumerate(parents))
    return keys


@cache
def built_in() -> Network:
    arrays = load_file(PARAMETERS)
    return Network(arrays["keys"].astype(np.int64), arrays["weights"] / np.float32(32))
