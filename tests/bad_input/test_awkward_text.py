"""Plain files of a shape that makes a careless reader slow, or multiplies their size."""

import pytest

from neural_kwic.corpus.metadata import join_metadata, read_metadata
from neural_kwic.corpus.sources.aozora import read_aozora
from neural_kwic.corpus.sources.tables import read_table
from neural_kwic.corpus.tagging import compose
from neural_kwic.errors import TooLargeError
from tests.bad_input.damage import result_or_message
from tests.concordance.samples import read, zipped

N = 200_000
HEADER = "前文脈\tキー\t後文脈\n"
MARKS = "\u0301\u0316" * N

CONCORDANCES = {
    "one row of tabs": "\t" * 20 * N + "a",
    "a wide header": HEADER.replace("\n", "\ta" * N + "\n") + "あ\tい\tう",
    "the widest table": "\n".join("\t".join([cell] * 16_000) for cell in "あいう"),
    "open quotes": HEADER + 'あ\tい\t"う\n' * (N // 4),
    "one row of quotes": HEADER + 'あ\t"い"\t' + '"' * N + ',"' * N,
    "open brackets": "【" * N + "\n" + "<coll>" * N + "\n" + "[" * N,
    "open tags": HEADER + "[" * N + "\tい\t" + "(" * N,
    "combining marks": f"a{MARKS},b\nc,d",
    "spaces": "a\t" + " " * N + "1x\tb\n" + "1" * N + "x\tb\tc",
}


@pytest.mark.parametrize("name", CONCORDANCES)
def test_concordances(name):
    with result_or_message():
        read(CONCORDANCES[name])


def test_notes_within_notes():
    with result_or_message():
        assert read_aozora("題\n\n猫" + "［＃" * N + "］" * N)[1].startswith("猫")


def test_a_long_run_of_combining_marks():
    with result_or_message():
        assert compose("か\u3099" + MARKS).startswith("が")


def test_a_corpus_table_with_too_many_columns_is_refused():
    with result_or_message(), pytest.raises(TooLargeError, match="16,384 columns"):
        read_table(("text" + ",a" * 16_384 + "\n猫").encode(), ["text"])


@pytest.mark.parametrize(
    ("text", "key_text"), [("【あ】" * 2 * N, None), ("あ" * 2 * N, "あ")], ids=["marked", "named"]
)
def test_keys_whose_contexts_would_pass_the_limit_are_refused(text, key_text):
    with result_or_message(), pytest.raises(TooLargeError, match="1,024 MB"):
        read(text, key_text=key_text)


def test_files_with_no_column_in_common_cannot_be_joined_past_the_limit():
    wide = (
        HEADER.replace("\n", "".join(f"\t{n}" for n in range(600)) + "\n")
        + "あ\tい\tう"
        + "\t1" * 600
    )
    with pytest.raises(TooLargeError, match="cells"):
        read(zipped({"a.csv": wide, "b.csv": HEADER + "あ\tい\tう\n" * N}))


def test_many_files_of_one_name_find_their_metadata():
    table = read_metadata(
        ("file,n\n" + "".join(f"{n}/a.txt,{n}\n" for n in range(20_000))).encode()
    )
    with result_or_message():
        documents, _ = join_metadata(table.select(file="all/" + table["file"]), table)
    assert documents["n"].equals(table["n"])
