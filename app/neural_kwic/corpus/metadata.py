"""Joining a table of metadata to the documents by file name."""

import re
import unicodedata
from collections import defaultdict
from pathlib import PurePosixPath

import polars as pl

from neural_kwic.concordance.names import distinct, find_column
from neural_kwic.corpus.sources.tables import read_table
from neural_kwic.errors import UserError

_FILE_COLUMNS = (
    *("file", "filename", "ファイル名", "ファイル", "path", "パス"),
    *("sample", "sampleid", "サンプルID", "documentid", "docid", "id"),
)
# A short-unit table or a CoNLL-U file names the documents inside it.
_DOCUMENT_NAMES = ("sample", "document_id", "file")
_SUFFIXES = re.compile(r"(?:\.(?:txt|text|md|[ct]sv|xlsx?|conllu?|xz|gz|bz2)){1,4}$")
_LONGEST_NAME, _DEEPEST = 500, 20

_Steps = tuple[str, ...]


def is_metadata(name: str) -> bool:
    """Whether a file among the sources describes the others."""
    file = PurePosixPath(name).name.lower()
    return re.fullmatch(r"(?:metadata|メタデータ)\.(?:[ct]sv|xlsx)", file) is not None


def read_metadata(data: bytes) -> pl.DataFrame:
    """The table, with the column of file names first."""
    table = read_table(data, _FILE_COLUMNS)
    names = find_column(table.columns, *_FILE_COLUMNS) or table.columns[0]
    return table.select(names, *(name for name in table.columns if name != names))


def join_metadata(documents: pl.DataFrame, table: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """The documents with the table's columns, and which of them it has a row for.

    A name matches whether or not it has its folders and extension; a filled cell wins over
    what the document itself said.
    """
    table = table.unique(maintain_order=True)
    finder = _RowFinder(table.to_series().to_list())
    rows = pl.Series([None] * documents.height, dtype=pl.UInt32)
    for column in documents.select(pl.selectors.by_name(_DOCUMENT_NAMES, require_all=False)):
        found = {name: finder.row(name) for name in column.filter(rows.is_null()).unique()}
        rows = rows.fill_null(column.replace_strict(found, default=None, return_dtype=pl.UInt32))
    added = table.drop(table.columns[0])
    added.columns = distinct(["file", *added.columns])[1:]
    for column in added:
        cells = column.replace("", None).gather(rows)
        documents = documents.with_columns(
            cells.fill_null(documents.get_column(column.name, default=""))
        )
    return documents, rows.is_not_null()


class _RowFinder:
    def __init__(self, names: list[str]) -> None:
        self._exact: dict[_Steps, list[int]] = defaultdict(list)
        self._longer: dict[_Steps, list[int]] = defaultdict(list)
        """The rows that name more folders than these."""
        for row, steps in enumerate(map(_steps, names)):
            self._exact[steps].append(row)
            for depth in range(1, len(steps)):
                self._longer[steps[:depth]].append(row)

    def row(self, name: str) -> int | None:
        """The row whose name shares most folders with this one, and contradicts none."""
        if not (steps := _steps(name)):
            return None
        shorter = (self._exact.get(steps[:depth]) for depth in range(len(steps) - 1, 0, -1))
        fits = self._exact.get(steps) or self._longer.get(steps) or next(filter(None, shorter), [])
        if len(fits) > 1:
            raise UserError(
                f"The metadata table has more than one row for {name}. Keep one of them.",
                f"メタデータの表に {name} の行が複数あります。1 行にまとめてください。",
            )
        return fits[0] if fits else None


def _steps(name: str) -> _Steps:
    """The file and then its folders. Excel drops the zeros from a name such as 000241."""
    path = _SUFFIXES.sub(
        "", unicodedata.normalize("NFKC", name[-_LONGEST_NAME:]).strip().casefold()
    )
    steps = re.split(r"[/\\]", path)[::-1][:_DEEPEST]
    return tuple(re.sub(r"^0+(?=[0-9]+$)", "", step) for step in steps if step not in ("", "."))
