import subprocess

import polars as pl
import pytest
from typer.testing import CliRunner

from neural_kwic.cli.main import app
from neural_kwic.errors import UserError
from tests.change.texts import MOVED
from tests.server import NEURAL_KWIC

ENDS = ["--slice", "year=1900", "--slice", "year=2000", "--min-count", "20", "--dimensions", "12"]


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def test_change_writes_the_most_changed_first_for_excel(century, tmp_path):
    out = tmp_path / "out.csv"
    said = run("change", century, *ENDS, "--out", out, "--method", "c", "--pos", "noun").stderr
    assert out.read_bytes().startswith(b"\xef\xbb\xbfword,score,")
    assert pl.read_csv(out)["word"][0] == MOVED
    assert "Tau: " in said


def test_one_corpus_against_itself_exits_with_one_message(century, tmp_path):
    command = [*NEURAL_KWIC, "change", century, century, "--out", tmp_path / "out.csv"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "90 documents in common" in done.stderr


def test_evaluation_scores_each_method_at_each_share_and_draws_the_curves(century, tmp_path):
    out, curves = tmp_path / "out.csv", tmp_path / "curves.svg"
    methods = ["--method", "joint", "--method", "aligned"]
    run("evaluate-change", century, *ENDS, *methods, "--out", out, "--curves", curves)
    table = pl.read_csv(out)
    assert table.select("method", "share").rows()[2:4] == [("joint", 0.25), ("aligned", 1.0)]
    assert table["recall_50"][0] == 1
    assert "<svg" in curves.read_text(encoding="utf-8")


def test_curves_of_an_unknown_format_are_refused_before_the_work(tmp_path):
    outputs = "--out", tmp_path / "out.csv", "--curves", tmp_path / "curves.jpg"
    with pytest.raises(UserError, match="must end in"):
        run("evaluate-change", "no such corpus", *outputs)


def test_evaluation_of_a_list_names_the_words_that_it_could_not_score(century, tmp_path):
    out, known = tmp_path / "out.csv", tmp_path / "known.txt"
    known.write_text(f"{MOVED}\n\n了解\n", encoding="utf-8-sig")
    said = run(
        "evaluate-change", century, *ENDS, "--method", "joint", "--known", known, "--out", out
    )
    assert "not scored: 了解." in said.stderr
    assert pl.read_csv(out).select("words", "mrr").row(0) == (1, 1)
