"""From files to an indexed corpus."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from neural_kwic.concordance.notes import Note
from neural_kwic.concordance.table import stack
from neural_kwic.corpus.index import FORMAT
from neural_kwic.corpus.merging import Merger
from neural_kwic.corpus.metadata import is_metadata, join_metadata, read_metadata
from neural_kwic.corpus.shards import build_shard
from neural_kwic.corpus.sources.files import File, Files, Skipped
from neural_kwic.corpus.sources.read import read_file
from neural_kwic.disk import sync_names, sync_tree
from neural_kwic.errors import UserError
from neural_kwic.work import Map, Progress, in_process, no_progress

_BYTES_PER_SHARD = 600_000
_SHARE_FOR_MERGING = 0.05
_MOST_FILES_NAMED = 1_000
_NO_TEXT = UserError("There is no text in it.", "テキストがありません。")


@dataclass(frozen=True)
class Built:
    tokens: int
    documents: int
    notes: list[Note]
    """Each file that was left out and why, and what the metadata did not cover."""


def build_corpus(
    folder: Path,
    files: Mapping[Path, str],
    metadata: Path | None = None,
    text_column: str | None = None,
    map_tasks: Map = in_process,
    progress: Progress = no_progress,
) -> Built:
    """Index files, each under its name. `folder` appears whole or not at all.

    `map_tasks` must draw its arguments as it needs them, or all the text is held at once.
    """
    table = metadata.resolve() if metadata else None
    reader = _Reader(Files({path: files[path] for path in files if path != table}), text_column)
    given = _given_metadata(metadata) if metadata else None
    with TemporaryDirectory(dir=folder.parent, prefix=f"{folder.name}.") as scratch:
        merger = Merger(Path(scratch))
        for shard in map_tasks(build_shard, _batches(reader.rows())):
            merger.add(shard)
            progress(reader.files.share_read() * (1 - _SHARE_FOR_MERGING))
        documents, kept = reader.finish(merger.lengths(reader.count))
        documents, notes = _described(documents, reader.tables, given)
        built = Path(scratch) / "corpus"
        tokens = merger.write(built, kept)
        documents.write_parquet(built / "documents.parquet")
        (built / "corpus.json").write_text(json.dumps({"format": FORMAT}), encoding="utf-8")
        progress(1.0)
        sync_tree(built)
        built.rename(folder)
        sync_names(folder.parent)
    return Built(tokens, documents.height, [*_all_left_out(reader.skipped), *notes])


class _Reader:
    """Numbers the documents of all files, and remembers which files failed."""

    def __init__(self, files: Files, text_column: str | None) -> None:
        self.files = files
        self.count = 0
        self.skipped: list[Skipped] = []
        self.tables: list[pl.DataFrame] = []
        self._text_column = text_column
        self._documents: list[pl.DataFrame] = []
        self._read_whole: list[tuple[str, slice]] = []

    def rows(self) -> Iterator[pl.DataFrame]:
        for file in self.files:
            if isinstance(file, Skipped):
                self.skipped.append(file)
                continue
            try:
                if is_metadata(file.name):
                    self.tables.append(read_metadata(file.whole()))
                else:
                    yield from self._rows_of(file)
            except UserError as error:
                # Anew, since the error's traceback holds the file's text.
                self.skipped.append(Skipped(file.name, UserError(error.en, error.ja)))

    def _rows_of(self, file: File) -> Iterator[pl.DataFrame]:
        first = self.count
        for part in read_file(file, self._text_column):
            yield part.rows.with_columns(part.rows["document"] + self.count)
            self._documents.append(part.documents)
            self.count += part.documents.height
        self._read_whole.append((file.name, slice(first, self.count)))

    def finish(self, lengths: np.ndarray) -> tuple[pl.DataFrame, np.ndarray]:
        """The documents that have tokens and whose file was read to its end, and their mask."""
        kept = np.zeros(self.count, bool)
        for name, documents in self._read_whole:
            kept[documents] = lengths[documents] > 0
            if not kept[documents].any():
                self.skipped.append(Skipped(name, _NO_TEXT))
        if not kept.any():
            reasons = [_left_out(file) for file in self.skipped[:5]]
            raise UserError(
                "\n".join(["No text was found to index.", *(note.en for note in reasons)]),
                "\n".join(["索引を作るテキストが見つかりません。", *(note.ja for note in reasons)]),
            )
        return stack(self._documents).filter(kept), kept


def _batches(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    batch: list[pl.DataFrame] = []
    size = 0.0
    for rows in parts:
        if batch and (size >= _BYTES_PER_SHARD or rows.columns != batch[0].columns):
            yield pl.concat(batch)
            batch, size = [], 0
        batch.append(rows)
        size += rows.estimated_size()
    if batch:
        yield pl.concat(batch)


def _given_metadata(path: Path) -> pl.DataFrame:
    try:
        with path.open("rb") as stream:
            return read_metadata(File(path.name, stream).whole())
    except OSError as error:
        raise UserError(
            f"The metadata table {path.name} cannot be opened.",
            f"メタデータの表 {path.name} を開けません。",
        ) from error
    except UserError as error:
        raise UserError(f"The metadata table: {error.en}", f"メタデータの表: {error.ja}") from error


def _described(
    documents: pl.DataFrame, found: list[pl.DataFrame], given: pl.DataFrame | None
) -> tuple[pl.DataFrame, list[Note]]:
    tables = found if given is None else [*found, given]
    covered = pl.Series([not tables] * documents.height)
    for table in tables:
        documents, matched = join_metadata(documents, table)
        if table is given and not matched.any():
            file, column = documents["file"][0], table.columns[0]
            raise UserError(
                f"The metadata table's column “{column}” names none of the files, such as {file}.",
                f"メタデータの表の「{column}」列が、どのファイル名（{file} など）とも一致しません。",
            )
        covered |= matched
    documents = documents.select(column.name for column in documents if (column != "").any())
    if covered.all():
        return documents, []
    missing = documents["file"].filter(~covered)
    return documents, [
        Note(
            f"Documents with no row in the metadata table: {len(missing):,}, such as {missing[0]}.",
            f"メタデータの表に行のない文書が {len(missing):,} 件あります（{missing[0]} など）。",
        )
    ]


def _all_left_out(files: list[Skipped]) -> list[Note]:
    notes, more = [*map(_left_out, files[:_MOST_FILES_NAMED])], len(files) - _MOST_FILES_NAMED
    rest = Note(
        f"Other files left out: {more:,}.", f"ほかに {more:,} 個のファイルを読み込みませんでした。"
    )
    return [*notes, rest] if more > 0 else notes


def _left_out(file: Skipped) -> Note:
    return Note(
        f"{file.name} was left out. {file.reason.en}",
        f"{file.name} は読み込みませんでした。{file.reason.ja}",
    )
