from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from neural_kwic.analysis.tsne import neighbour_shares
from neural_kwic.analysis.tsne_gradient import Gradient


def textbook(layout, affinities):
    gaps = layout[:, None] - layout
    closeness = 1 / (1 + np.square(gaps).sum(axis=2))
    np.fill_diagonal(closeness, 0)
    return (((affinities - closeness / closeness.sum()) * closeness)[:, :, None] * gaps).sum(axis=1)


@pytest.mark.parametrize(("lines", "error"), [(200, 0.001), (1_000, 0.05)])
@pytest.mark.parametrize(("spread", "exaggeration"), [(1e-4, 12), (1, 12), (5, 1), (15, 1)])
def test_the_gradient_is_the_textbooks_at_every_stage(lines, error, spread, exaggeration):
    layout = spread * np.random.default_rng(0).standard_normal((lines, 2), np.float32)
    # Points attract those near them, so that repulsion is as large a part as in a real layout.
    neighbours = np.linalg.norm(layout[:, None] - layout, axis=2).argsort()[:, 1:5]
    shares = np.tile(np.float32([0.4, 0.3, 0.2, 0.1]), (lines, 1))
    with ThreadPoolExecutor(1) as beside:
        found = Gradient(neighbours, shares, beside)(layout.view(np.complex64)[:, 0], exaggeration)
    links = np.zeros((lines, lines))
    np.put_along_axis(links, neighbours, shares, axis=1)
    expected = textbook(layout, exaggeration * (links + links.T) / (2 * lines)) @ [1, 1j]
    assert np.linalg.norm(found - expected) < error * np.linalg.norm(expected)


@pytest.mark.parametrize("scale", [0.001, 0.1, 2])
def test_each_line_gets_the_perplexity_that_is_asked_for(scale):
    distances = np.sort(scale * np.random.default_rng(0).random((50, 15), np.float32))
    shares = neighbour_shares(distances, 9)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert np.exp(-(shares * np.log(shares)).sum(axis=1)) == pytest.approx(9, abs=0.01)
