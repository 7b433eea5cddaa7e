"""CSV and Excel files: a document in each row, or the metadata of other files."""

import csv
import io
from collections.abc import Callable, Sequence

import polars as pl

from neural_kwic.concordance import containers, delimited
from neural_kwic.concordance.names import distinct, find_column
from neural_kwic.concordance.notes import name_rows
from neural_kwic.concordance.rows import as_columns
from neural_kwic.concordance.table import stack
from neural_kwic.concordance.workbooks import workbook_sheets
from neural_kwic.corpus.sources.part import Part
from neural_kwic.errors import UserError
from neural_kwic.text.decoding import decode

_TEXT_COLUMNS = (
    *("text", "本文", "テキスト", "body", "content", "contents", "sentence", "utterance"),
    *("文章", "文", "例文", "発話", "発話内容", "発言", "発言内容", "内容", "自由記述", "回答"),
)


def read_table(data: bytes, names: Sequence[str]) -> pl.DataFrame:
    """The rows under the first header that has one of the names, or else under the top row.

    Of a workbook, every sheet with such a header, or else the first.
    """

    def is_header(cells: list[str]) -> bool:
        return find_column(cells, *names) is not None

    is_workbook = containers.is_workbook(data)
    named = workbook_sheets(data) if is_workbook else [("", _delimited_rows(data, is_header))]
    sheets = [rows for _, rows in named if rows.height]
    if not sheets:
        raise UserError("The table is empty.", "表が空です。")
    tables = []
    for rows in sheets:
        top = rows["cells"].head(delimited.HEAD_ROWS).to_list()
        headers = [number for number, cells in enumerate(top) if is_header(cells)]
        if headers:
            tables.append(_tabulate(rows.slice(headers[0])))
    return stack(tables or [_tabulate(sheets[0])])


def has_tabbed_heading(text: str, text_column: str | None) -> bool:
    """Excel gives a tab-separated table the extension .txt."""
    cells = text[:5_000].partition("\n")[0].strip().split("\t")
    return len(cells) > 1 and find_column(cells, *_headings(text_column)) is not None


def _headings(text_column: str | None) -> tuple[str, ...]:
    return (text_column, *_TEXT_COLUMNS) if text_column else _TEXT_COLUMNS


def read_text_table(file: str, data: bytes, text_column: str | None) -> Part:
    names = _headings(text_column)
    table = read_table(data, names)
    column = find_column(table.columns, *names)
    if column is None:
        columns = [name[:20] for name in table.columns[:12]]
        raise UserError(
            f"No column is headed “{names[0]}”. Name the one with the text: {', '.join(columns)}.",
            f"「{text_column or '本文'}」という見出しの列がありません。本文の列を指定してください: {'、'.join(columns)}",
        )
    metadata = table.drop(column)
    added = ["file"] if metadata.width else ["file", "row"]
    metadata.columns = distinct([*added, *metadata.columns])[len(added) :]
    own = table.select(file=pl.lit(file), row=pl.int_range(1, pl.len() + 1).cast(pl.String))
    text = table[column].str.replace_all(r"\r\n?", "\n")
    return Part(
        own.select(added).hstack(metadata.get_columns()),
        pl.DataFrame({"document": pl.int_range(table.height, eager=True), "text": text}),
    )


def _delimited_rows(data: bytes, is_header: Callable[[list[str]], bool]) -> pl.DataFrame:
    lines = delimited.split_lines(data)
    if lines.is_empty() or not is_header([lines["line"][0].strip('"')]):
        return delimited.split_cells(lines, is_header)
    # With one column, a comma is text whether or not it was quoted.
    text = io.StringIO(decode(data), newline="")
    try:
        cells = [[",".join(row)] for row in csv.reader(text, strict=True)]
    except csv.Error:
        return delimited.whole_lines(lines)
    return pl.DataFrame({"cells": cells}).with_row_index("row", 1)


def _tabulate(rows: pl.DataFrame) -> pl.DataFrame:
    header, body = rows["cells"][0].to_list(), rows.slice(1)
    cells = pl.col("cells").list
    if len(wide := body.filter(cells.slice(len(header)).list.join("") != "")["row"]):
        where = name_rows(wide.to_list())
        raise UserError(
            f"There are more cells than headings in {where.en}. Save the table again from Excel.",
            f"{where.ja}のセルが見出しより多くなっています。Excel で保存し直してください。",
        )
    return as_columns(body, header).select(pl.all().str.strip_chars(" \t"))
