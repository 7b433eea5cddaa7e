import io

import numpy as np
import polars as pl
import pytest

import neural_kwic
from neural_kwic.errors import UserError
from neural_kwic.senses.clustering import tree_distances, within_clusters
from neural_kwic.senses.installation import Installation
from neural_kwic.settings import Settings
from tests.samples import tsv
from tests.senses.thesaurus import FOOD, table

# The two shops share no noun, so only senses can carry a topic from one to the other.
NOUNS = {
    ("east", "meals"): ["肉", "野菜", "豆腐", "魚", "カレー"],
    ("west", "meals"): ["パン", "牛乳", "卵", "芋", "豆"],
    ("east", "pets"): ["猫", "狐", "狼", "雀", "鳩"],
    ("west", "pets"): ["猿", "熊", "蝶", "蜂", "鷲"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applications")
    rows = [
        (shop, topic, f"{noun}の話です。")
        for (shop, topic), nouns in NOUNS.items()
        for noun in nouns * 2
    ]
    (folder / "reviews.tsv").write_bytes(tsv(rows, ("shop", "topic", "text")))
    uses = "肉を焼いて食べた。猫を焼いて食べた。社員が延びて困る。予定が延びて困る。"
    (folder / "uses.txt").write_text(uses * 300, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEURAL_KWIC_DATA_DIR", str(folder / "data"))
        patch.setenv("NEURAL_KWIC_WORKERS", "1")
        Installation.of(Settings()).install(table())
        neural_kwic.add_corpus("reviews", folder / "reviews.tsv")
        neural_kwic.add_corpus("uses", folder / "uses.txt")
        yield folder


def printed_table(printed):
    return pl.read_csv(io.StringIO(printed), separator="\t", schema_overrides={"sense": pl.String})


def test_a_tagged_corpus_is_searched_by_sense(folder, senses):
    senses("tag-corpus", "reviews")
    hits = neural_kwic.query("reviews", '[sense="1.43.*"] [surface="の"]').table
    assert (hits.height, set(hits["topic"])) == (20, {"meals"})
    assert len(neural_kwic.query("reviews", '[category=".*生き物.*" & lemma="猫"]')) == 2


def test_senses_carry_a_topic_across_domains(folder, senses, tmp_path):
    printed = senses(
        "classify", "reviews", "--column", "topic", "--domain", "shop", "--out", "a.png"
    )
    results = pl.read_csv(io.StringIO(printed), separator="\t")
    across = results.filter(pl.col("trained on") != pl.col("tested on"))
    assert results["documents"].to_list() == [20] * 4
    assert across.select("words", "words and senses").rows() == [(0.5, 1.0)] * 2
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("column", "message"), [("year", "has no “year”"), ("file", "has 1 val")])
def test_a_column_that_cannot_be_learnt_is_refused(folder, senses, column, message):
    with pytest.raises(UserError, match=message):
        senses("classify", "reviews", "--column", column, "--out", "a.png")


@pytest.mark.parametrize("method", ["pmi", "word2vec"])
def test_senses_that_are_used_alike_cluster_together(folder, senses, tmp_path, method):
    if method == "word2vec":
        pytest.importorskip("gensim")
    options = "--clusters", 2, "--method", method, "--out", "a.svg", "--vectors", "v"
    found = printed_table(senses("cluster", "uses", *options))
    groups = found.group_by("cluster").agg("sense")["sense"].to_list()
    assert sorted(groups) == [["1.2400", "1.3000"], [FOOD, "1.5500"]]
    assert b"<svg" in (tmp_path / "a.svg").read_bytes()
    size, *rows = (tmp_path / "v").read_text().splitlines()
    assert size == f"4 {len(rows[0].split()) - 1}"
    with pytest.raises(UserError, match="too few for 50 clusters"):
        senses("cluster", "uses", "--out", "b.svg")
    with pytest.raises(UserError, match="Cannot write"):
        senses("cluster", "uses", "--out", "nowhere/b.svg")


@pytest.mark.parametrize(
    ("cluster", "score"),
    [
        ("1.3101 1.3105 1.3110 1.3111 1.3112 1.3150", 1.733),
        ("1.1100 1.1623 1.2030 1.3047 1.3300 1.3360 1.4580 1.5000", 3.821),
    ],
)
def test_tree_distance_gives_the_papers_scores_for_its_two_examples(cluster, score):
    distances = tree_distances(pl.Series(cluster.split()))
    assert within_clusters(distances, np.ones(len(distances), int)) == pytest.approx(
        score, abs=1e-3
    )
