"""Choosing a file's reader."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath

import polars as pl

from neural_kwic.corpus.sources import aozora, conllu, short_units, tables
from neural_kwic.corpus.sources.files import File, joined
from neural_kwic.corpus.sources.part import Part
from neural_kwic.errors import UserError

_TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
_TEXTS = {"", ".txt", ".text", ".md", ".conllu", ".conll", ".tsv"}
_PIECE_LENGTH = 200_000
_STRETCH = f".{{1,{_PIECE_LENGTH}}}"
_PIECE = re.compile(rf"{_STRETCH}(?:\n|\Z)|{_STRETCH}。|{_STRETCH}", re.DOTALL)
# Text has a stray control character at most; anything else decodes into many.
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\ue000-\uf8ff]")


def read_file(file: File, text_column: str | None = None) -> Iterator[Part]:
    suffix = re.sub(r"^\.[0-9].*", "", PurePosixPath(file.name).suffix.lower())
    if suffix not in _TEXTS | _TABLES:
        raise UserError(
            f"{suffix} files are not read. Save the text as .txt, .csv or .xlsx.",
            f"{suffix} のファイルは読み込めません。.txt・.csv・.xlsx のいずれかで保存してください。",
        )
    if suffix not in _TEXTS:
        yield from _in_pieces(tables.read_text_table(file.name, file.whole(), text_column))
        return
    rest = file.blocks()
    head = next(rest, "")
    blocks = chain([head], rest)
    if layout := short_units.layout_of(head):
        yield from short_units.read_short_units(file.name, blocks, layout)
    elif suffix.startswith(".conll") or conllu.is_conllu(head):
        yield from conllu.read_conllu(file.name, blocks)
    elif suffix in _TABLES or tables.has_tabbed_heading(head, text_column):
        yield from _in_pieces(tables.read_text_table(file.name, joined(blocks), text_column))
    elif len(_CONTROL.findall(head[:10_000])) > 2 + len(head[:10_000]) // 50:
        raise UserError("The file is not text.", "テキストファイルではありません。")
    else:
        yield from _plain_text(file.name, head, rest)


def _plain_text(name: str, head: str, rest: Iterator[str]) -> Iterator[Part]:
    about: dict[str, str] = {}
    if aozora.is_aozora(head):
        about, head = aozora.read_aozora(joined(chain([head], rest)).decode())
    documents, document = pl.DataFrame([{"file": name, **about}]), 0
    for block in chain([head], rest):
        for piece in _PIECE.findall(block):
            yield Part(documents, pl.DataFrame({"document": [document], "text": [piece]}))
            documents, document = documents.clear(), -1


def _in_pieces(table: Part) -> Iterator[Part]:
    """A large table as several parts, so that it is shared among the workers."""
    rows, length = table.rows, pl.col("text").str.len_chars().cast(pl.Int64)
    if rows.select((length > _PIECE_LENGTH).any()).item():
        pieces = [_PIECE.findall(text) or [""] for text in rows["text"]]
        rows = rows.with_columns(text=pl.Series(pieces)).explode("text")
    begun = 0
    for _, part in rows.group_by(
        (length.cum_sum() // _PIECE_LENGTH).alias("n"), maintain_order=True
    ):
        end = part["document"][-1] + 1
        yield Part(table.documents[begun:end], part.select(pl.col("document") - begun, "text"))
        begun = end
