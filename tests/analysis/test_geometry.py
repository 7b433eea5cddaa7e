import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

from neural_kwic.analysis.clusters import cluster
from neural_kwic.analysis.lasso import inside
from neural_kwic.analysis.neighbours import neighbour_graph
from neural_kwic.analysis.projections import pca, project
from neural_kwic.analysis.similarity import mean_similarities
from neural_kwic.analysis.vectors import centred, distinct
from neural_kwic.errors import UserError


def blobs(sizes, spread=0.3, dimensions=24):
    random = np.random.default_rng(0)
    truth = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = random.standard_normal((len(sizes), dimensions))
    noise = spread * random.standard_normal((len(truth), dimensions))
    return centred((centres[truth] + noise).astype(np.float32)), truth


def test_k_is_found_and_clusters_are_numbered_by_size():
    vectors, truth = blobs([50, 120, 80, 30])
    found = cluster(vectors, None, seed=0)
    assert adjusted_rand_score(truth, found.clusters) == 1
    assert np.bincount(found.clusters).tolist() == [120, 80, 50, 30]


def test_typicality_is_the_cosine_with_the_centre_of_the_cluster():
    vectors, _ = blobs([20, 10])
    found = cluster(vectors, 2, seed=0)
    centre = vectors[found.clusters == 1].mean(axis=0)
    expected = vectors[found.clusters == 1] @ centre / np.linalg.norm(centre)
    assert found.typicality[found.clusters == 1] == pytest.approx(expected, abs=1e-5)


def test_k_is_at_most_the_number_of_different_lines():
    vectors, _ = blobs([1, 1, 1])
    assert cluster(np.tile(vectors, (4, 1)), 500, seed=0).count == 3


def test_an_unreadable_number_of_clusters_is_refused():
    with pytest.raises(UserError, match="at most 200"):
        cluster(blobs([300])[0], 201, seed=0)


def test_lines_that_differ_by_rounding_alone_have_no_direction():
    same = np.full((50, 16), 0.7, np.float32)
    same[::2] = np.nextafter(same[::2], 1)
    assert not centred(same).any()


def test_distinct_keeps_the_first_of_equal_vectors():
    vectors, _ = blobs([3])
    first, place = distinct(vectors[[2, 0, 2, 1, 0]])
    assert (first.tolist(), place.tolist()) == ([0, 1, 3], [0, 1, 0, 2, 1])


@pytest.mark.parametrize(("lines", "least"), [(500, 0.999), (8_000, 0.9)])
def test_the_neighbour_graph_finds_the_true_neighbours(lines, least):
    vectors, _ = blobs([lines // 20] * 20, spread=1)
    found, distances = neighbour_graph(vectors, 10, seed=0)
    true = NearestNeighbors(n_neighbors=10).fit(vectors).kneighbors(return_distance=False)
    assert (found[:, :, None] == true[:, None]).any(axis=2).mean() >= least
    assert distances[7] == pytest.approx(
        np.linalg.norm(vectors[found[7]] - vectors[7], axis=1), abs=1e-4
    )


def test_cells_searched_through_cells_still_give_the_true_neighbours(monkeypatch):
    monkeypatch.setattr("neural_kwic.analysis.neighbours._EXACT_CELLS", 150)
    test_the_neighbour_graph_finds_the_true_neighbours(8_000, 0.9)


def test_pca_is_scikit_learns():
    vectors, _ = blobs([40, 30, 20])
    assert pca(vectors) == pytest.approx(PCA(2).fit_transform(vectors), abs=1e-4)


@pytest.mark.parametrize(("method", "lines"), [("tsne", 180), ("tsne", 900), ("umap", 180)])
def test_like_lines_lie_together_and_identical_ones_coincide(method, lines):
    vectors, truth = blobs([lines // 3] * 3)
    layout = project(np.vstack([vectors, vectors[:1]]), method, seed=0)
    nearest = NearestNeighbors(n_neighbors=5).fit(layout[:-1]).kneighbors(return_distance=False)
    assert (truth[nearest] == truth[:, None]).all()
    assert (layout[0] == layout[-1]).all()


def test_tsne_repeats_with_its_seed_and_reports_rising_progress():
    vectors, _ = blobs([40, 40])
    shares = []
    assert (project(vectors, "tsne", 3, shares.append) == project(vectors, "tsne", 3)).all()
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.9 < shares[-1] <= 1


@pytest.mark.parametrize("lines", [1, 2, 3, 9, 10, 11])
def test_a_handful_of_lines_get_finite_places(lines):
    layout = project(blobs([lines], spread=1)[0], "tsne", seed=0)
    assert layout.shape == (lines, 2)
    assert np.isfinite(layout).all()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 2**16), st.integers(3, 12))
def test_a_lasso_holds_the_points_that_matplotlib_finds_in_it(seed, corners):
    from matplotlib.path import Path

    random = np.random.default_rng(seed)
    polygon, points = random.random((corners, 2)), random.random((200, 2), np.float32)
    assert (inside(points, polygon) == Path(polygon).contains_points(points)).all()


def test_mean_similarities_are_those_of_the_whole_matrix():
    vectors, groups = blobs([5, 7, 1], spread=1)
    matrix = vectors @ vectors.T
    np.fill_diagonal(matrix, np.nan)
    means = mean_similarities(vectors, groups, 3)
    for first, second in [(0, 0), (0, 1), (1, 1), (2, 0)]:
        block = matrix[np.ix_(groups == first, groups == second)]
        assert means[first, second] == pytest.approx(np.nanmean(block), abs=1e-5)
    assert np.isnan(means[2, 2])
