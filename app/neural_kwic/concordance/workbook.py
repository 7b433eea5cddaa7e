"""A table as an XLSX file.

XlsxWriter makes the workbook, its styles and its heading. The rows are written by Polars, a column
at a time, since writing cell by cell takes ten times as long.
"""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

_SHEET = "xl/worksheets/sheet1.xml"
_CELLS_AT_ONCE = 200_000
_CONTEXT_WIDTH = 50
_LOOKS: dict[str, tuple[int, dict[str, object]]] = {
    "left": (_CONTEXT_WIDTH, {"align": "right"}),
    "key": (12, {"align": "center", "bold": True}),
    "right": (_CONTEXT_WIDTH, {}),
}
_NOT_IN_XML = [*range(9), *range(0xB, 0x20), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(c): f"_x{c:04X}_" for c in _NOT_IN_XML}


def workbook_bytes(table: pl.DataFrame) -> bytes:
    """Each column holds text or numbers. No cell becomes a formula."""
    frame, styles = _without_rows(table)
    extent = f'<dimension ref="{xl_range(0, 0, table.height, table.width - 1)}"/>'.encode()
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in frame.namelist():
            if name != _SHEET:
                archive.writestr(name, frame.read(name))
        head, end, tail = frame.read(_SHEET).partition(b"</sheetData>")
        # Some spreadsheets cannot read Zip64, so only a sheet that may pass 2 GB gets it.
        is_vast = 7 * table.estimated_size() + 100 * table.height * table.width > 2**31
        with archive.open(_SHEET, "w", force_zip64=is_vast) as sheet:
            sheet.write(re.sub(rb"<dimension [^>]*>", extent, head, count=1))
            rows = max(1, _CELLS_AT_ONCE // table.width)
            for start in range(0, table.height, rows):
                sheet.write(_rows(table.slice(start, rows), start + 2, styles).encode())
            sheet.write(end + tail)
    return file.getvalue()


def _without_rows(table: pl.DataFrame) -> tuple[ZipFile, list[int]]:
    """The workbook with only its heading, and each column's style."""
    file, formats = io.BytesIO(), []
    with Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("KWIC")
        bold = workbook.add_format({"bold": True})
        for position, column in enumerate(table):
            width, look = _LOOKS.get(column.name, (14, {}))
            # In a text column, a cell stays text when it is edited too.
            formats.append(workbook.add_format({"num_format": "@", **look}))
            if column.dtype == pl.String:
                sheet.set_column(position, position, width, formats[-1])
            sheet.write_string(0, position, column.name, bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.height, table.width - 1)
    return ZipFile(file), [each.xf_index or 0 for each in formats]


def _rows(table: pl.DataFrame, first: int, styles: list[int]) -> str:
    number = pl.lit(pl.int_range(first, first + table.height, eager=True).cast(pl.String))
    cells = [
        pl.format(f'<c r="{xl_col_to_name(at)}{{}}"{{}}</c>', number, _content(column, style))
        for at, (column, style) in enumerate(zip(table, styles, strict=True))
    ]
    parts = [pl.format('<row r="{}">', number), *cells, pl.lit("</row>")]
    return str(pl.select(pl.concat_str(parts, ignore_nulls=True).str.join()).item())


def _content(column: pl.Series, style: int) -> pl.Expr:
    """What follows a cell's address, or null for an empty cell."""
    if column.dtype == pl.String:
        # Excel reads _x0041_ as A, so text that only looks like that has its underscore escaped.
        text = pl.lit(column).replace("", None).str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_${1}")
        markup = f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{{}}</t></is>'
        return pl.format(markup, text.str.replace_many(_ESCAPES))
    number = pl.lit(column.fill_nan(None) if column.dtype.is_float() else column)
    return (
        pl.when(number.is_infinite())
        .then(pl.lit(' t="e"><v>#NUM!</v>'))
        .otherwise(pl.format("><v>{}</v>", number.cast(pl.String)))
    )
