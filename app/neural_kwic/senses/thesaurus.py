"""NINJAL's table of 分類語彙表 numbers and UniDic lemma ids, which users install themselves."""

from typing import Literal

import polars as pl

from neural_kwic.errors import UserError
from neural_kwic.text.decoding import decode

TABLE_FILE = "BunruiNo_LemmaID.txt"

Level = Literal["class", "division", "section", "category"]
"""類, 部門, 中項目 and 分類項目: 1, 1.4, 1.43 and 1.4310."""

DIGITS: dict[Level, int] = {"class": 1, "division": 3, "section": 4, "category": 6}
NUMBER = r"^[1-4]\.[0-9]{4}$"

_ROW = (
    r"^(?<sense>[1-4]\.[0-9]{4}),(?<path>(?:[^-,]+-){3}[^,]+),"
    r"[0-9.]+-(?<paragraph>[0-9]{1,9})-(?<line>[0-9]{1,9})-[0-9]+\t(?<lemma_id>[0-9]{1,9})$"
)
# Versions of the table differ in a few rows.
_LEAST_SHARE_READ = 0.98


def read_thesaurus(data: bytes) -> pl.DataFrame:
    """`sense`, `path` (体-生産物-食料-料理), `paragraph` (段落), `line` (小段落) and `lemma_id`."""
    lines = pl.Series(decode(data).strip().splitlines()[1:], dtype=pl.String)
    # A spreadsheet puts quotes round the first cell, since it has commas.
    lines = lines.str.replace_all(r'[" ]*\t[" ]*', "\t").str.strip_chars('" \t')
    entries = lines.str.extract_groups(_ROW).struct.unnest().drop_nulls()
    if entries.height <= _LEAST_SHARE_READ * len(lines):
        raise UserError(
            f"This is not NINJAL's {TABLE_FILE}. On GitHub, save the file with “Download raw file”.",
            f"国立国語研究所の {TABLE_FILE} ではありません。GitHub では「Download raw file」で保存してください。",
        )
    return entries.with_columns(pl.col("paragraph", "line", "lemma_id").cast(pl.Int64))


def title(level: Level) -> pl.Expr:
    """`1.43 食料`, from `sense` and `path`. A sense that has no path is its own title."""
    depth = list(DIGITS).index(level)
    names = pl.col("path").str.split("-").list
    own, above = (names.get(place, null_on_oob=True) for place in (depth, 0))
    # Class 4 has no named divisions.
    name = pl.when(own == "*").then(above).otherwise(own)
    numbered = pl.col("sense").str.head(DIGITS[level]) + " " + name
    return pl.when(pl.col("path") != "").then(numbered).otherwise("sense")
