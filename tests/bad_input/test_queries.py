"""Any query gives hits, or a message."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neural_kwic.corpus import cql
from neural_kwic.corpus.build import build_corpus
from neural_kwic.corpus.form import Filter, Form, Near, compile_form, parse_filters
from neural_kwic.corpus.index import Corpus
from neural_kwic.corpus.lines import concordance
from neural_kwic.corpus.search import search
from tests.bad_input import damage
from tests.bad_input.damage import examples, result_or_message
from tests.corpus.samples import AOZORA, TEXT

QUERIES = [
    '[lemma="猫"] [pos="助詞.*" & !(cform="連体形" | word!="が")]',
    '[pos="名詞"] "が" @[lemma="鳴く"%c] []{0,2} within s',
    "('猫|犬' | [] \"は\")+ [reading='.ワ']? within <doc title=\"猫.*\" & year>=1910/>",
    '[]* @([]{2} | "の")+ []* within p;',
]
CQL = [
    "[]",
    '"猫"',
    '".*"',
    "@",
    "{0}",
    "{1000}",
    "within",
    "lemma",
    "(?x)",
    "(?i)",
    r"\p{Han}",
    "!",
]
WORDS = damage.texts(["猫", "鳴いた", "猫|犬 は", "ね_", "%る", "名詞-普通名詞"])
ATTRIBUTES = ["lemma", "surface", "reading", "pos", "cform"]

nearby = st.builds(
    Near, WORDS, st.sampled_from(ATTRIBUTES), distance=st.integers(-1, 51), exactly=...
)
filters = st.builds(
    Filter, st.sampled_from(["year", "title", "*"]), st.lists(WORDS, max_size=2), low=..., high=...
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    for name, text in {"a.txt": TEXT * 3 + "A b. c", "b.txt": AOZORA}.items():
        (folder / name).write_text(text, encoding="utf-8")
    build_corpus(folder / "index", {path: path.name for path in sorted(folder.iterdir())})
    return Corpus(folder / "index")


def check(corpus, form):
    with result_or_message():
        hits = search(corpus, compile_form(corpus, form), seconds=0.5)
        assert (corpus.documents_of(hits.starts) == corpus.documents_of(hits.ends - 1)).all()
        assert "" not in concordance(corpus, hits).lines["key"]


@examples(600)
@given(damage.texts(QUERIES, CQL))
def test_cql(corpus, text):
    check(corpus, Form(text, by="cql"))


@examples(150)
@given(
    st.sampled_from(["lemma", "pos"]), damage.texts(["猫|(?:犬.)+", r"[\p{Han}ぁ-ん]{1,3}"], CQL)
)
def test_regular_expressions(corpus, name, pattern):
    check(corpus, Form(f'[{name}="{pattern}"]'))


@examples(200)
@given(
    st.builds(
        Form,
        WORDS,
        st.sampled_from([*ATTRIBUTES, "string", "auto"]),
        pos=st.just("") | WORDS,
        near=st.lists(nearby, max_size=2),
        filters=st.lists(filters, max_size=1),
    )
)
def test_the_form(corpus, form):
    check(corpus, form)


@examples(50)
@given(st.lists(damage.texts(["year=1900..1945", "title=猫の話"]), max_size=2))
def test_filters_typed_on_the_command_line(corpus, typed):
    with result_or_message():
        check(corpus, Form("猫", filters=parse_filters(typed)))


@pytest.mark.parametrize(
    "form",
    [
        Form("(" * 900 + "[]" + ")" * 900),
        Form("(" * 400 + "[]" + "+)" * 400),
        Form("[" + "!" * 1_900 + 'word="a"]'),
        Form("(" * 20 + "[]?" + "){1000}" * 20 + '"猫"'),
        Form("(" * 20 + "[]" + "*)" * 19 + ') "猫"'),
        Form("[]{" + "9" * 1_900 + "}"),
        Form('"(a*)*b"'),
        Form('"((.{99}){99}){99}"'),
        *(Form('[pos="' + "(" * depth + "a" + ")" * depth + '"]') for depth in range(242, 252)),
        Form("".join(rf'"\w{{{size}}}"' for size in range(20, 200))),
        Form("[" + "|".join(rf'pos="\w{{{size}}}"' for size in range(20, 150)) + "]"),
        Form("%猫" * 100, near=[Near("|".join(["%_%"] * 50), distance=50)] * 20),
        Form("猫", filters=[Filter("title", [str(number) for number in range(200_000)])]),
        Form("猫" + "\u0301\u0316" * 200_000),
        Form("猫", pos="名" * 1_000_000),
    ],
    ids=lambda form: form.text[:12].encode("ascii", "replace").decode(),
)
def test_queries_made_to_blow_up(corpus, form, monkeypatch):
    monkeypatch.setattr(cql, "_SECONDS", 0.5)
    check(corpus, form)
