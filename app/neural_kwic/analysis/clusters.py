"""A view's clusters: K-means, with K chosen by silhouette."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from neural_kwic.analysis.facets import Facet
from neural_kwic.analysis.kmeans import best_of_starts, settle, silhouette, squared_distances
from neural_kwic.analysis.vectors import (
    Rows,
    Vectors,
    distinct,
    group_sums,
    sample_rows,
    unit_length,
)
from neural_kwic.errors import UserError

MAX_CLUSTERS = 200
_MOST_AUTOMATIC = 8
_LINES_PER_AUTOMATIC_CLUSTER = 7
_LINES_TO_CHOOSE_K = 1_000
_LINES_TO_START_FROM = 5_000
_STARTS = 4
# On real lines silhouette barely varies with K. Of near ties the largest K is taken, since
# clusters that are too fine are easy to merge by eye, and two halves say next to nothing.
_NEAR_BEST = 0.95


@dataclass(frozen=True)
class Clustering:
    clusters: NDArray[np.int32]
    """From 0, the largest first."""
    typicality: NDArray[np.float32]
    """Each line's cosine with the centre of its cluster."""

    @property
    def count(self) -> int:
        return int(self.clusters.max()) + 1

    def facet(self) -> Facet:
        """Users count clusters from 1."""
        return Facet(pl.Series(np.arange(self.count) + 1).cast(pl.String), self.clusters)


def cluster(vectors: Vectors, count: int | None, seed: int) -> Clustering:
    """At most `count` clusters: there cannot be more than there are different lines."""
    # One thread adds up in the same order every time, and never spins while a busy core lags.
    with threadpool_limits(1):
        return _cluster(vectors, count, seed)


def _cluster(vectors: Vectors, count: int | None, seed: int) -> Clustering:
    different, _ = distinct(vectors)
    count = min(count, len(different)) if count else _choose_count(vectors, different, seed)
    if count > MAX_CLUSTERS:
        raise UserError(
            f"{count} clusters are too many to read. Ask for at most {MAX_CLUSTERS}.",
            f"クラスタ数 {count} は多すぎます。{MAX_CLUSTERS} 以下にしてください。",
        )
    found = _kmeans(vectors, different, count, seed) if count > 1 else np.zeros(len(vectors), int)
    by_size = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    clusters = by_size[found].astype(np.int32)
    centres = unit_length(group_sums(vectors, clusters, count))
    return Clustering(clusters, np.einsum("ij,ij->i", vectors, centres[clusters]))


def _kmeans(vectors: Vectors, different: Rows, count: int, seed: int) -> Rows:
    """Try several starts on a sample, and let the best one settle on every line."""
    sample = vectors[different[sample_rows(len(different), _LINES_TO_START_FROM, seed)]]
    centres, _ = best_of_starts(sample, count, _STARTS, seed)
    return settle(vectors, centres, tolerance=1e-2)[1]


def _choose_count(vectors: Vectors, different: Rows, seed: int) -> int:
    most = min(_MOST_AUTOMATIC, max(2, len(different) // _LINES_PER_AUTOMATIC_CLUSTER))
    if len(different) <= most:
        return 1
    sample = vectors[different[sample_rows(len(different), _LINES_TO_CHOOSE_K, seed)]]
    distances = np.sqrt(squared_distances(sample, sample))
    scores = {
        count: silhouette(distances, best_of_starts(sample, count, 1, seed)[1])
        for count in range(2, most + 1)
    }
    best = max(scores.values())
    return max(count for count, score in scores.items() if score >= min(best, _NEAR_BEST * best))
