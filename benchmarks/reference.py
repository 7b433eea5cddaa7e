"""The best pipeline that a user could assemble today, and the measure of a map's quality."""

import fugashi
import numpy as np
import openTSNE
import unidic_lite
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from benchmarks.harness import timed
from neural_kwic.analysis.vectors import Vectors
from neural_kwic.text.windows import Windows

_WIDTH, _WORD_SIZE, _TEACHER_SIZE = 10, 300, 768
_NEIGHBOURS = 15


def reference_pipeline(
    windows: Windows, vectors: Vectors, clusters: int
) -> tuple[dict[str, float], NDArray[np.float64]]:
    """Each step's seconds, and the t-SNE map. Reading the file is not counted against it.

    The paper's matrices are licensed, so the product runs on random ones of their size, and the
    later steps on our vectors: for K-means and PCA, turned into the paper's 768 dimensions.
    """
    random = np.random.default_rng(0)
    ids = np.hstack([windows.left[:, _WIDTH - 1 :: -1], windows.key, windows.right[:, :_WIDTH]])
    texts = ["".join(words) for words in windows.vocabulary.to_numpy()[ids]]
    context = np.hstack([ids[:, :_WIDTH], ids[:, -_WIDTH:]])
    table = random.standard_normal((len(windows.vocabulary), _WORD_SIZE), np.float32)
    matrix = random.standard_normal((2 * _WIDTH * _WORD_SIZE, _TEACHER_SIZE), np.float32)
    turn = np.linalg.qr(random.standard_normal((_TEACHER_SIZE, vectors.shape[1]), np.float32)).Q
    wide = vectors @ turn.T
    tagger = fugashi.Tagger(f'-d "{unidic_lite.DICDIR}"')

    def tokenise() -> None:
        for text in texts:
            _ = [(word.surface, word.feature.lemma) for word in tagger(text)]

    def embed() -> None:
        for part in np.array_split(context, len(context) // 2_000 + 1):
            _ = table[part].reshape(len(part), -1) @ matrix

    def cluster() -> None:
        KMeans(clusters, random_state=0).fit(wide)
        PCA(2).fit_transform(wide)

    seconds = {step.__name__: timed(step)[0] for step in (tokenise, embed, cluster)}
    seconds["t-SNE"], layout = timed(openTSNE.TSNE(n_jobs=-1, random_state=0).fit, vectors)
    return seconds, np.asarray(layout)
