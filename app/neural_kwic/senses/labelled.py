"""Text whose senses people have labelled: a table of targets or of tokens, or BCCWJ-WLSP."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
import polars as pl

from neural_kwic.concordance.names import find_column
from neural_kwic.corpus.shards import build_shard
from neural_kwic.corpus.sources import short_units
from neural_kwic.corpus.sources.files import File
from neural_kwic.errors import UserError
from neural_kwic.senses.inventory import NO_SENSE
from neural_kwic.senses.thesaurus import NUMBER
from neural_kwic.senses.tokens import Tokens, character_bounds, tokenise_texts, visible

Split = Literal["all", "training", "test"]

SENSE_COLUMNS = ("sense", "wlsp", "synset", "語義", "分類番号", "短単位分類語彙表")

_EVERY_NTH_DOCUMENT = 5
# What may follow a target's first short unit: 行なわ|れ, 調査|し.
_ENDING = "^(助|補助記号|動詞-非自立)"
_BCCWJ_OFFSETS = {"id": 1, "source_start": 2, "source_end": 3, "start": 5, "end": 6}


@dataclass(frozen=True)
class Labelled:
    tokens: Tokens
    labels: pl.DataFrame
    """`at`, a token's position, ascending; `senses`, any of which is right; `document`."""
    left_out: int
    """Labels that are not of one short unit in the text."""

    def split(self, split: Split) -> "Labelled":
        """Every fifth document, by name, is for the test."""
        is_test = (pl.col("document").rank("dense") - 1) % _EVERY_NTH_DOCUMENT == 0
        kept = {"all": pl.lit(True), "test": is_test, "training": ~is_test}[split]
        return _labelled(self.tokens, self.labels.filter(kept), self.left_out)


def read_labelled(table: pl.DataFrame) -> Labelled:
    """`sense` and `doc`, with either `sentence`, `start` and `end`, or a `surface` in each row."""
    sense = find_column(table.columns, *SENSE_COLUMNS)
    surface = find_column(table.columns, "surface", "token", "書字形出現形", "表層形")
    spans = [find_column(table.columns, name) for name in ("sentence", "start", "end")]
    if sense is None or not (all(spans) or surface):
        raise UserError(
            "The table needs a column `sense`, and either `sentence`, `start` and `end`, or `surface` with a token in each row. "
            "BCCWJ-WLSP needs BCCWJ's short-unit tables as well.",
            "表には `sense` の列と、`sentence`・`start`・`end` の 3 列か 1 行 1 語の `surface` の列が必要です。"
            "BCCWJ-WLSP には BCCWJ の短単位データも指定してください。",
        )
    # Without documents, whole sentences at least stay on one side of the split.
    document = find_column(table.columns, "doc", "document", "文書") or spans[0]
    rows = table.select(senses=_senses(table[sense]))
    if all(spans):
        texts, places = _targets(*(table[str(name)] for name in spans))
    else:
        texts, places = _running_tokens(table[str(surface)], table[document] if document else None)
    names = table[document] if document else places["text"].cast(pl.String)
    tokens, _ = tokenise_texts(texts)
    bounds = character_bounds(tokens)
    at, stop = (np.searchsorted(bounds, places[name].to_numpy()) for name in ("start", "end"))
    at, stop = at.clip(max=len(tokens)), stop.clip(max=len(tokens))
    words = np.append(0, np.cumsum(~tokens.meet(pl.col("pos").str.contains(_ENDING))))
    fits = (bounds[at] == places["start"].to_numpy()) & (stop > at)
    fits &= words[stop] == words[np.minimum(at + 1, stop)]
    labels = rows.with_columns(at=at, document=names).filter(fits)
    return _labelled(tokens, labels, int((~fits).sum()))


def _senses(cells: pl.Series) -> pl.Series:
    """`a|b` is either; `a&b`, BCCWJ-WLSP's mark of a pun, is taken so too."""
    cells = cells.str.strip_chars().str.replace(r"^(O|-+)$", NO_SENSE)
    if cells.str.contains(NUMBER).any():
        # A spreadsheet saves 1.4310 as 1.431.
        cells = cells.str.replace(r"^([1-4]\.[0-9]{1,3})$", "${1}000").str.replace(
            r"^([1-4]\.[0-9]{4})0+$", "${1}"
        )
    return cells.str.replace_all("&", "|").str.split("|")


def _targets(sentences: pl.Series, *offsets: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    digits = (cells.str.normalize("NFKC").str.strip_suffix(".0") for cells in offsets)
    start, end = (cells.cast(pl.UInt32, strict=False) for cells in digits)
    if len(wrong := (start.is_null() | end.is_null()).arg_true()):
        raise UserError(
            f"In row {wrong[0] + 1}, `start` and `end` must be whole numbers, counted from 0.",
            f"{wrong[0] + 1} 行目の `start` と `end` は、0 から数えた整数にしてください。",
        )
    distinct = sentences.unique(maintain_order=True)
    texts = pl.select(visible(pl.lit(distinct))).to_series()
    lengths = texts.str.len_chars().cast(pl.Int64)
    before = (lengths.cum_sum() - lengths).gather(sentences.cast(pl.Enum(distinct)).to_physical())

    def offset(characters: pl.Series) -> pl.Expr:
        return visible(pl.lit(sentences).str.head(characters)).str.len_chars() + before

    return texts, pl.select(start=offset(start), end=offset(end))


def _running_tokens(
    surfaces: pl.Series, documents: pl.Series | None
) -> tuple[pl.Series, pl.DataFrame]:
    """The table's own word boundaries stand, since MeCab never joins words across a space."""
    word = pl.col("word")
    opens = word.shift().is_in(["。", "！", "？"]).fill_null(False)
    if documents is not None:
        opens |= pl.lit(documents).ne_missing(pl.lit(documents).shift())
    length = word.str.len_chars().cast(pl.Int64)
    places = pl.select(word=visible(pl.lit(surfaces))).with_columns(
        text=opens.cum_sum(), start=length.cum_sum() - length, end=length.cum_sum()
    )
    return places.group_by("text", maintain_order=True).agg(word.str.join(" "))["word"], places


def read_bccwj(labels: pl.DataFrame, files: Iterable[File]) -> Labelled:
    """BCCWJ-WLSP's labels on the short units of the same sample and offsets."""
    names = {"サンプル": "id", "開始位置": "start", "終了位置": "end", "短単位分類語彙表": "senses"}
    if not set(names) <= set(labels.columns):
        raise UserError(
            f"The labels are not BCCWJ-WLSP, which has the columns {', '.join(names)}.",
            f"ラベルの表が BCCWJ-WLSP ではありません。{'・'.join(names)} の列が必要です。",
        )
    labels = labels.select(*names).rename(names)
    labels = labels.with_columns(_senses(labels["senses"]))
    samples = labels["id"].unique().to_list()
    parts = [rows.filter(pl.col("id").is_in(samples)) for file in files for rows in _units(file)]
    if not sum(map(len, parts)):
        raise UserError(
            "No BCCWJ short-unit table (25 columns) was found for the labelled samples. They are in the core data: PB, PM and PN.",
            "ラベルのあるサンプルの BCCWJ 短単位データ（25 列）が見つかりません。コアデータの PB・PM・PN を指定してください。",
        )
    units = pl.concat(parts).with_columns(document=pl.col("id").rle_id().cast(pl.Int64))
    shard = build_shard(units.drop(*_BCCWJ_OFFSETS))
    # BCCWJ counts both in the source and in the text with its numerals rewritten.
    joins = (
        units.select("id", start=f"{kind}start", end=f"{kind}end")
        .with_row_index("at")
        .join(labels, ["id", "start", "end"])
        for kind in ("source_", "")
    )
    joined = max(joins, key=len).select(pl.col("at").cast(pl.Int64), "senses", document="id")
    left_out = max(0, labels.height - joined.height)
    return _labelled(Tokens(shard.types, shard.ids, shard.gaps), joined, left_out)


def _units(file: File) -> Iterator[pl.DataFrame]:
    blocks = file.blocks()
    head = next(blocks, "")
    layout = short_units.layout_of(head)
    if layout and layout["sample"] == _BCCWJ_OFFSETS["id"]:
        layout = layout | _BCCWJ_OFFSETS
        for part in short_units.read_short_units(file.name, chain([head], blocks), layout):
            yield part.rows


def _labelled(tokens: Tokens, labels: pl.DataFrame, left_out: int) -> Labelled:
    if labels.is_empty():
        raise UserError(
            "No label is left: none fits a word of the text, or there are too few documents to split.",
            "使えるラベルがありません。本文の語と一致しないか、分割するには文書が少なすぎます。",
        )
    return Labelled(tokens, labels.sort("at", maintain_order=True), left_out)
