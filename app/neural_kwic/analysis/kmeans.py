"""K-means and the silhouette in NumPy: importing scikit-learn takes longer than a small map.

Starts are drawn from the same random numbers as scikit-learn's, so a seed gives the same clusters.
"""

import math

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from neural_kwic.analysis.vectors import Rows, Vectors, group_sums

_MOST_STEPS = 300


def best_of_starts(vectors: Vectors, count: int, starts: int, seed: int) -> tuple[Vectors, Rows]:
    """The centres that leave the least squared distance, and each vector's cluster."""
    random = RandomState(seed)
    tries = [settle(vectors, _spread_centres(vectors, count, random)) for _ in range(starts)]
    return min(tries, key=lambda found: np.square(vectors - found[0][found[1]]).sum(dtype=float))


def settle(vectors: Vectors, centres: Vectors, tolerance: float = 1e-4) -> tuple[Vectors, Rows]:
    """Lloyd's steps, until the centres move by less than `tolerance` of a dimension's variance."""
    count, clusters = len(centres), _nearest_centres(vectors, centres)
    variance = _squares(vectors).mean() - np.square(vectors.mean(axis=0)).sum()
    sums = group_sums(vectors, clusters, count).astype(np.float64)
    for _ in range(_MOST_STEPS):
        sizes = np.bincount(clusters, minlength=count)
        before, centres = centres, (sums / np.maximum(sizes, 1)[:, None]).astype(np.float32)
        if not sizes.all():
            # An empty cluster starts again from a line that lies far from its centre.
            farthest = np.argsort(-_squares(vectors - centres[clusters]))
            centres[sizes == 0] = vectors[farthest[: np.count_nonzero(sizes == 0)]]
        previous, clusters = clusters, _nearest_centres(vectors, centres)
        if np.square(centres - before).sum() <= tolerance * variance / vectors.shape[1]:
            break
        # After the first steps few lines move, and only they change the sums.
        moved = np.flatnonzero(clusters != previous)
        ones = np.eye(count, dtype=np.float32)
        sums += (ones[clusters[moved]] - ones[previous[moved]]).T @ vectors[moved]
    return centres, clusters


def silhouette(distances: Vectors, clusters: Rows) -> float:
    """Rousseeuw's mean width, in which a line alone in its cluster counts as 0."""
    sizes = np.bincount(clusters)
    totals = group_sums(distances, clusters, len(sizes))
    own = clusters, np.arange(len(clusters))
    within = totals[own] / np.maximum(sizes[clusters] - 1, 1)
    totals[own] = totals[sizes == 0] = np.inf
    between = (totals / np.maximum(sizes, 1)[:, None]).min(axis=0)
    widths = (between - within) / np.maximum(between, within)
    return float(np.where(sizes[clusters] > 1, widths, 0).mean())


def squared_distances(some: Vectors, others: Vectors) -> Vectors:
    squares: Vectors = _squares(some)[:, None] + _squares(others) - 2 * (some @ others.T)
    return np.maximum(squares, 0, out=squares)


def _spread_centres(vectors: Vectors, count: int, random: RandomState) -> Vectors:
    """Greedy k-means++: each centre is the best of a few lines drawn far from those so far."""
    rows = [int(random.random_sample() * len(vectors))]
    gaps = squared_distances(vectors[rows], vectors)[0]
    while len(rows) < count:
        running = gaps.cumsum()
        drawn = running.searchsorted(random.random_sample(2 + int(math.log(count))) * running[-1])
        narrowed = np.minimum(gaps, squared_distances(vectors[drawn], vectors))
        best = narrowed.sum(axis=1).argmin()
        rows.append(drawn[best])
        gaps = narrowed[best]
    return vectors[rows]


def _nearest_centres(vectors: Vectors, centres: Vectors) -> Rows:
    scores = vectors @ centres.T
    scores -= _squares(centres) / 2
    nearest: Rows = scores.argmax(axis=1)
    return nearest


def _squares(vectors: Vectors) -> NDArray[np.float32]:
    squares: NDArray[np.float32] = np.einsum("ij,ij->i", vectors, vectors)
    return squares
