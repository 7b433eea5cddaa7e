"""Rows of cells into a table with named columns. A row that does not fit is named, never dropped."""

from collections.abc import Sequence

import polars as pl

from neural_kwic.concordance.columns import Columns, column_names
from neural_kwic.concordance.layout import NoLinesError
from neural_kwic.concordance.limits import check_cells, check_lines
from neural_kwic.concordance.notes import name_rows
from neural_kwic.errors import UserError

_CELLS = pl.col("cells")


def tabulate(rows: pl.DataFrame, columns: Columns) -> tuple[pl.DataFrame, pl.Series, list[str]]:
    """The table, the number of each of its rows in the file, and the names of its text columns."""
    top: list[str] = rows["cells"][columns.start].to_list()
    body = rows.slice(columns.start + columns.has_header)
    if columns.has_header:
        body = _without_repeated_headers(body, top, columns.positions[0])
    else:
        usual = body["cells"].list.len().mode().max()
        top = [""] * max(int(str(usual)), max(columns.positions) + 1)
    if body.is_empty():
        raise NoLinesError(
            "The file has a header but no lines.", "見出し行だけで、用例の行がありません。"
        )
    check_lines(body.height)
    _check_widths(body, top, columns.positions)
    table, names = as_columns(body, top, columns.positions), column_names(top)
    return table, body["row"], [names[position] for position in columns.positions]


def as_columns(body: pl.DataFrame, header: list[str], wanted: Sequence[int] = ()) -> pl.DataFrame:
    """A column with no heading and no text is left out, unless its position is wanted."""
    check_cells(body.height, len(header))
    table = body.select(
        _CELLS.list.get(position, null_on_oob=True).fill_null("").alias(name)
        for position, name in enumerate(column_names(header))
    )
    return table.drop(
        column.name
        for position, column in enumerate(table)
        if not header[position].strip() and position not in wanted and (column == "").all()
    )


def _without_repeated_headers(body: pl.DataFrame, header: list[str], position: int) -> pl.DataFrame:
    """Downloads pasted one under another bring their headers along."""
    suspects = body.filter(_CELLS.list.get(position, null_on_oob=True) == header[position])
    repeats = suspects.filter(_CELLS.list.join("\t") == "\t".join(header))["row"]
    return body.filter(~pl.col("row").is_in(repeats.implode())) if repeats.len() else body


def _check_widths(body: pl.DataFrame, header: list[str], positions: list[int]) -> None:
    width = len(header)
    named = max((n + 1 for n, name in enumerate(header) if name.strip()), default=width)
    count = _CELLS.list.len()
    uneven = body.filter(count != width)
    if uneven.is_empty():
        return
    too_long = _CELLS.list.slice(width).list.join("").str.contains(r"\S")
    least = _least_cells(body, named, positions)
    broken = uneven.filter(too_long | (count < least))
    if broken.height:
        where, found = name_rows(broken["row"].to_list()), len(broken["cells"][0])
        raise UserError(
            f"The table has {width} columns, but not in {where.en} (found: {found}). "
            "A delimiter or a line break is missing or extra there, or the file was cut off. "
            "Mend or delete the row.",
            f"表は {width} 列ですが、{where.ja}は列の数が合いません（{found} 列）。"
            "区切り文字や改行の過不足があるか、ファイルが途中で切れています。行を直すか削除してください。",
        )


def _least_cells(body: pl.DataFrame, width: int, positions: list[int]) -> int:
    """Some editors trim the empty cells off the end of every row; one short row is a fault."""
    if (body["cells"].list.last() == "").any():
        return width
    through_key = max(positions[:2]) + 1
    short = int((body["cells"].list.len() < width).sum())
    if short > 2 and short > body.height / 20:
        return through_key
    ends_with_right = positions[2:] == [width - 1]
    return width - 1 if ends_with_right else width
