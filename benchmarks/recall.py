"""The measure of a map's quality."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from neural_kwic.analysis.vectors import Vectors, sample_rows

_NEIGHBOURS = 15


def neighbour_recall(vectors: Vectors, layout: NDArray[np.floating]) -> float:
    """The share of a line's 15 nearest vectors that are among its 15 nearest points."""
    rows = sample_rows(len(vectors), 5_000 if len(vectors) <= 100_000 else 1_000, seed=0)
    tree, found = KDTree(layout), 0
    for part in np.array_split(rows, len(rows) // 100 + 1):
        on_map = tree.query(layout[part], _NEIGHBOURS + 1)[1]
        for row, near, cosines in zip(part, on_map, vectors[part] @ vectors.T, strict=True):
            cosines[row] = -np.inf
            # By cosine, not by row, so that either of two identical lines counts.
            least = np.partition(cosines, -_NEIGHBOURS)[-_NEIGHBOURS]
            found += (cosines[near[near != row][:_NEIGHBOURS]] >= least - 1e-6).sum()
    return found / (_NEIGHBOURS * len(rows))
