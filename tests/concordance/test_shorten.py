import polars as pl
import pytest

from neural_kwic.concordance.shorten import shorten
from neural_kwic.concordance.table import Concordance

LINES = pl.DataFrame(
    {"left": ["秘密の店で買った菓子は"], "key": "甘い", "right": "と評判だが内緒の話"}
)


def cut(**columns):
    return shorten(Concordance(LINES, pl.DataFrame(columns)), 4)


def test_contexts_are_cut_at_their_far_ends():
    assert cut().lines.row(0) == ("た菓子は", "甘い", "と評判だ")


def test_chunagons_other_copies_of_the_contexts_are_left_out():
    copies = {name: ["一二三四五"] for name in ("原文前文脈", "原文後文脈", "反転前文脈")}
    assert cut(**copies, 品詞=["形容詞"]).metadata.columns == ["品詞"]


@pytest.mark.parametrize(
    "cell",
    [
        "秘密の店で買った菓子は",
        "甘いと評判だが内緒の話",
        "買った菓子は【甘い】と",
        "秘密|の|店|で|買っ|た|菓子|は|甘い",
        "その前の文もここにある。",
        "長" * 101,
    ],
)
def test_a_cell_that_quotes_more_than_the_cut_is_blanked_whatever_its_column(cell):
    assert cut(メモ=[cell]).metadata["メモ"].to_list() == [""]


@pytest.mark.parametrize("cell", ["甘いお菓子の本: 第2版", "形容詞-一般", "1985", "菓子は"])
def test_titles_and_tags_stay_whole(cell):
    assert cut(出典=[cell]).metadata["出典"].to_list() == [cell]
