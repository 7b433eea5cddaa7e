"""From one table's rows of cells to its lines and their metadata."""

from dataclasses import dataclass

import polars as pl

from neural_kwic.concordance import chunagon, delimited, formats, sentences
from neural_kwic.concordance.cleaning import clean_lines, is_spaced
from neural_kwic.concordance.columns import Columns, find_columns
from neural_kwic.concordance.layout import Layout, NoLinesError
from neural_kwic.concordance.names import distinct, find_column
from neural_kwic.concordance.notes import Note, name_rows
from neural_kwic.concordance.rows import tabulate
from neural_kwic.concordance.spreadsheet import gather_long_cells, unguard_formulas
from neural_kwic.concordance.table import Concordance
from neural_kwic.errors import UserError


@dataclass(frozen=True)
class Reading:
    concordance: Concordance
    format: str
    notes: tuple[Note, ...] = ()


def read_rows(rows: pl.DataFrame, layout: Layout, in_workbook: bool) -> Reading:
    if rows.is_empty():
        raise empty_file()
    columns = find_columns(rows["cells"].head(delimited.HEAD_ROWS).to_list(), layout)
    notes = []
    if columns.start and columns.format != formats.SKETCH_ENGINE:
        where = name_rows(rows["row"].head(columns.start).to_list())
        notes.append(
            Note(f"Taken for a title: {where.en}.", f"{where.ja}は表題として読み飛ばしました。")
        )
    table, numbers, text_columns = tabulate(rows, columns)
    del rows
    if columns.format == formats.OWN:
        table = gather_long_cells(table) if in_workbook else _unguarded(table)
    metadata = table.drop(text_columns)
    if len(text_columns) == 3:
        lines = table.select(text_columns)
        lines.columns = ["left", "key", "right"]
    else:
        lines = _cut_sentences(table[text_columns[0]], layout, every=not metadata.width)
        without_key = numbers.filter(~numbers.is_in(numbers.gather(lines["index"]).implode()))
        if without_key.len():
            notes.append(_leave_out(without_key, layout, is_prose=not metadata.width))
        if lines.is_empty():
            raise _no_key(without_key)
        numbers = numbers.gather(lines["index"])
        metadata = metadata[lines["index"]] if metadata.width else metadata
        lines = lines.drop("index")
    del table
    format_name = _format_name(columns, lines, metadata)
    lines = clean_lines(lines, format_name)
    if (keyless := lines["key"] == "").any():
        raise _no_key(numbers.filter(keyless))
    return Reading(Concordance(lines, metadata), format_name, tuple(notes))


def _format_name(columns: Columns, lines: pl.DataFrame, metadata: pl.DataFrame) -> str:
    """Chunagon's lines keep their marks when their columns are renamed or cut down."""
    if columns.format != formats.TABLE:
        return columns.format
    cut_down = not columns.has_header and not metadata.width and len(columns.positions) == 3
    if cut_down and not chunagon.has_marks(lines) and is_spaced(lines):
        return formats.TABLE
    has_ids = find_column(metadata.columns, *formats.CHUNAGON_IDS)
    return formats.CHUNAGON if cut_down or has_ids or chunagon.has_marks(lines) else formats.TABLE


def _unguarded(table: pl.DataFrame) -> pl.DataFrame:
    names = pl.DataFrame({"name": table.columns}).select(unguard_formulas(pl.col("name")))
    table = table.select(unguard_formulas(pl.all()))
    table.columns = distinct(names["name"])
    return table


def _cut_sentences(texts: pl.Series, layout: Layout, every: bool) -> pl.DataFrame:
    if layout.key_text:
        return sentences.cut_at_word(texts, layout.key_text, every)
    if mark := sentences.usual_mark(texts.head(delimited.HEAD_ROWS).to_list()):
        return sentences.cut_at_marks(texts, mark)
    raise UserError(
        f"No key is marked in the column “{texts.name}”. Name the key word to find in it.",
        f"「{texts.name}」列にキーの印がありません。キーとなる語を指定してください。",
    )


def _leave_out(numbers: pl.Series, layout: Layout, is_prose: bool) -> Note:
    """Prose may have lines without the word; in a list of examples each must have its key."""
    if not (is_prose and layout.key_text):
        raise _no_key(numbers)
    where = name_rows(numbers.to_list())
    return Note(
        f"Left out for lack of “{layout.key_text}”: {where.en}.",
        f"{where.ja}は「{layout.key_text}」を含まないため除きました。",
    )


def _no_key(numbers: pl.Series) -> UserError:
    where = name_rows(numbers.to_list())
    return UserError(
        f"There is no key in {where.en}. Fill in or mark the key, or delete the row.",
        f"{where.ja}にキーがありません。キーを補うか、その行を削除してください。",
    )


def empty_file() -> NoLinesError:
    return NoLinesError("The file is empty.", "ファイルが空です。")
