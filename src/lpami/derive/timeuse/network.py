"""The hierarchical network: evidence nodes feed context nodes, those a module for each activity, and those the classes.

A context node is the joint value of a few evidence nodes. A module's conditional distribution is log-linear in its
context nodes, so each has a table of weights, and inference is exact. It has two outputs: that the activity is the main
one, where the modules compete, and that it goes on alongside, where they do not. "Not known" is a value like any other,
learned by hiding evidence, so that the answer is calibrated for whatever is known.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from lpami.derive.timeuse.evidence import Evidence
from lpami.model.arrays import Floats, Ints

PARAMETERS = Path(__file__).with_name("parameters.safetensors")

# The context nodes, by what they are about. Each is a list of evidence nodes.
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
    """The weights that everyone shares, which were learned from the survey."""

    keys: Ints  # sorted: a context node and one of its values. The last row of weights is for any other
    weights: Floats  # a column for each activity as the main one, and a last for childcare alongside

    def scores(self, evidence: Evidence) -> Floats:
        """A row of logits for each case: the sum of the weights of its context nodes."""
        rows = self.rows(evidence)
        scores = np.zeros((len(rows), self.weights.shape[1]), np.float32)
        for of_node in rows.T:
            scores += self.weights.take(of_node, axis=0)
        return scores

    def rows(self, evidence: Evidence) -> Ints:
        """[cases, context nodes]: the row of weights for each."""
        wanted = context_keys(evidence)
        rows = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == wanted, rows, len(self.keys))

    def save(self, path: Path) -> None:
        """Write it as `built_in` reads it, with each weight rounded to a 32nd."""
        save_file(
            {
                "keys": self.keys.astype(np.int32),
                "weights": np.round(self.weights * 32).clip(-127, 127).astype(np.int8),
            },
            path,
        )


def context_keys(evidence: Evidence) -> Ints:
    """[cases, context nodes]: a number for the node and its value. Each evidence node takes seven bits of it."""
    keys = np.empty((len(NODES), len(evidence["hour"])), np.int64)
    for number, parents in enumerate(NODES):
        keys[number] = (number << 21) + sum(evidence.get(name, 0) << 7 * place for place, name in enumerate(parents))
    return keys.T


@cache
def built_in() -> Network:
    """The network that comes with LPaMI."""
    arrays = load_file(PARAMETERS)
    return Network(arrays["keys"].astype(np.int64), arrays["weights"] / np.float32(32))
