"""Extra-trees as plain arrays, so that a saved model is data and nothing else."""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Floats, Ints, offsets

TREES = 300
LEAF = -1


class Forest(NamedTuple):
    """The nodes of all trees. At a leaf, `left` is LEAF and `feature` is the class."""

    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints

    def votes(self, vectors: Floats, classes: int) -> Floats:
        """[vectors, classes]: the share of the trees that choose each."""
        blocks = np.array_split(vectors, len(vectors) // 1000 + 1)
        return np.concatenate([self._block_votes(block, classes) for block in blocks])

    def is_sound(self, features: int, classes: int) -> bool:
        """Whether every walk stays in bounds and ends, as it does if children come after their parent."""
        nodes, inner = np.arange(len(self.left)), self.left != LEAF
        return bool(
            all(array.shape == nodes.shape for array in self[1:])
            and all(array.dtype == np.int64 for array in (self.roots, self.feature, self.left, self.right))
            and self.roots.ndim == 1
            and len(self.roots)
            and ((self.roots >= 0) & (self.roots < len(nodes))).all()
            and all(((child > nodes) & (child < len(nodes)))[inner].all() for child in (self.left, self.right))
            and ((self.feature >= 0) & (self.feature < np.where(inner, features, classes))).all()
        )

    def _block_votes(self, vectors: Floats, classes: int) -> Floats:
        rows = np.repeat(np.arange(len(vectors)), len(self.roots))
        nodes = np.tile(self.roots, len(vectors))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.left[nodes[walking]] != LEAF]):
            at = nodes[walking]
            goes_left = vectors[rows[walking], self.feature[at]] <= self.threshold[at]
            nodes[walking] = np.where(goes_left, self.left[at], self.right[at])
        counts = np.bincount(rows * classes + self.feature[nodes], minlength=len(vectors) * classes)
        return (counts.reshape(-1, classes) / len(self.roots)).astype(np.float32)


def grow_forest(vectors: Floats, classes: Ints) -> Forest:
    """Extra-trees that give each vector its class, as arrays that need no scikit-learn to use."""
    from sklearn.ensemble import ExtraTreesClassifier

    fitted = ExtraTreesClassifier(TREES, max_features=0.3, random_state=0, n_jobs=-1).fit(vectors, classes)
    trees = [estimator.tree_ for estimator in fitted.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = offsets(sizes)[:-1]

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    inner, root_of = joined("children_left") != LEAF, np.repeat(roots, sizes)
    left, right = (np.where(inner, joined(f"children_{side}") + root_of, LEAF) for side in ("left", "right"))
    feature = np.where(inner, joined("feature"), joined("value")[:, 0].argmax(axis=1))
    return Forest(roots, feature, joined("threshold").astype(np.float32), left, right)
