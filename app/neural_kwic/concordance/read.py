"""Reading a concordance from whatever file or pasted text the user has."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TypeVar

import polars as pl

from neural_kwic.concordance import containers, delimited, formats
from neural_kwic.concordance.archives import check_files
from neural_kwic.concordance.columns import find_columns, is_header
from neural_kwic.concordance.join import join
from neural_kwic.concordance.layout import Layout, NoLinesError, UnrecognisedColumnsError
from neural_kwic.concordance.limits import MAX_FILES, check_bytes, check_lines
from neural_kwic.concordance.lines import Reading, empty_file, read_rows
from neural_kwic.concordance.notes import Note
from neural_kwic.concordance.workbooks import workbook_sheets

__all__ = ["Layout", "Note", "Reading", "UnrecognisedColumnsError", "read_concordance"]

_Part = TypeVar("_Part")


def read_concordance(data: bytes, layout: Layout | None = None) -> Reading:
    layout, parts_read = layout or Layout(), count(1)
    check_bytes(len(data))
    if containers.is_zip(data) and not containers.is_workbook(data):
        read = partial(_read_file, layout=layout, parts_read=parts_read)
        return _read_parts(containers.zip_files(data), read, parts_read)
    return _read_file(data, layout, parts_read)


def _read_file(data: bytes, layout: Layout, parts_read: Iterator[int]) -> Reading:
    containers.refuse_other_kinds(data)
    if containers.is_workbook(data):
        read = partial(read_rows, layout=layout, in_workbook=True)
        return _read_parts(workbook_sheets(data), read, parts_read)
    if containers.is_zip(data):
        raise NoLinesError(
            "The zip holds another zip. Unpack it first.",
            "zip の中にさらに zip があります。先に展開してください。",
        )
    return read_rows(_text_rows(data, layout), layout, in_workbook=False)


def _text_rows(data: bytes, layout: Layout) -> pl.DataFrame:
    lines = delimited.split_lines(data)
    rows = delimited.split_cells(lines, partial(is_header, layout=layout))
    if layout.text or rows.is_empty() or lines["line"].str.contains("\t", literal=True).any():
        return rows
    # Bare sentences that happen to have the same number of commas are still sentences.
    columns = find_columns(rows["cells"].head(delimited.HEAD_ROWS).to_list(), layout)
    is_prose = columns.format == formats.SENTENCES and not columns.has_header
    return delimited.whole_lines(lines) if is_prose else rows


def _read_parts(
    parts: Iterable[tuple[str, _Part]], read: Callable[[_Part], Reading], parts_read: Iterator[int]
) -> Reading:
    """The files of a zip or the sheets of a workbook: those that hold lines, joined."""
    readings: list[tuple[str, Reading]] = []
    refusals: list[tuple[str, NoLinesError]] = []
    lines = size = 0
    for name, part in parts:
        check_files(next(parts_read), MAX_FILES)
        try:
            with containers.naming(name):
                reading = read(part)
        except NoLinesError as error:
            # Without its traceback, which holds the whole part.
            refusals.append((name, error.with_traceback(None)))
            continue
        readings.append((name, reading))
        check_lines(lines := lines + len(reading.concordance))
        # In UTF-8, Japanese text is half as large again as in the file.
        check_bytes(size := size + reading.concordance.text_bytes() * 2 // 3)
    if not readings:
        errors = [error for _, error in refusals] or [empty_file()]
        raise max(errors, key=lambda error: len(getattr(error, "columns", ())))
    notes = [note for _, reading in readings for note in reading.notes]
    notes += [
        Note(f"{name} was left out: {error.en}", f"{name} は読み込みませんでした。{error.ja}")
        for name, error in refusals
        if name.casefold() != "summary.txt"
    ]
    if len(readings) == 1:
        return replace(readings[0][1], notes=tuple(notes))
    return join_readings(readings, notes)


def join_readings(readings: Sequence[tuple[str, Reading]], notes: Sequence[Note]) -> Reading:
    joined = join([(name, reading.concordance) for name, reading in readings])
    format_names = dict.fromkeys(reading.format for _, reading in readings)
    return Reading(joined.concordance, ", ".join(format_names), (*notes, *joined.notes))
