"""Adding, listing and deleting corpora."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from neural_kwic.concordance.notes import Note
from neural_kwic.corpus.build import Built, build_corpus
from neural_kwic.corpus.index import Corpus
from neural_kwic.corpus.sources.files import list_files
from neural_kwic.errors import NotFoundError, NotReadyError, TooLargeError, UserError
from neural_kwic.jobs.coordinator import Job
from neural_kwic.jobs.queue import Status
from neural_kwic.jobs.workers import Workers
from neural_kwic.services.accounts.quotas import admit_job, bytes_in, require_room
from neural_kwic.services.accounts.roster import has_accounts
from neural_kwic.services.jobs import JobInfo
from neural_kwic.services.listing import described
from neural_kwic.services.schema import Message, Moment, Schema
from neural_kwic.services.workspace import Workspace
from neural_kwic.settings import Settings
from neural_kwic.store import pending
from neural_kwic.store.corpora import CorpusFolder, CorpusRow
from neural_kwic.store.tables import NOBODY, JobRow, new_id
from neural_kwic.work import Progress, no_progress

_LONGEST_NAME = 200


class CorpusInfo(Schema):
    id: str
    name: str
    status: Status
    """`ready` once it can be searched."""
    job: JobInfo | None
    """Its indexing, until that has succeeded."""
    tokens: int | None
    documents: int | None
    notes: list[Message]
    """Each file that was left out, and why."""
    created_at: Moment


def add_corpus(
    workspace: Workspace,
    name: str,
    paths: Sequence[Path],
    metadata: Path | None = None,
    text_column: str | None = None,
    progress: Progress = no_progress,
) -> CorpusInfo:
    """Index files of this machine now. Until that is done, the corpus is nowhere to be seen."""
    # Without a server, nothing else would clear away a run that was killed.
    pending.sweep(workspace.database)
    files = list_files(paths)
    # A data folder inside the source folder holds no sources.
    files = {path: each for path, each in files.items() if workspace.root not in path.parents}
    with _new_corpus(workspace, name) as (row, folder):
        with Workers(workspace.settings.workers) as workers:
            built = build_corpus(folder.index, files, metadata, text_column, workers.map, progress)
        for column, value in _results(built).items():
            setattr(row, column, value)
        with workspace.database.transaction() as session:
            session.add(row)
    return describe_corpus(workspace, row)


def upload_corpus(
    workspace: Workspace,
    name: str,
    files: Sequence[tuple[str, BinaryIO]],
    metadata: BinaryIO | None = None,
    text_column: str | None = None,
) -> CorpusInfo:
    """Keep the files, and queue the job that indexes them."""
    with _new_corpus(workspace, name) as (row, folder):
        folder.keep_uploads([stream for _, stream in files] + ([metadata] if metadata else []))
        admit_job(workspace, bytes_in(folder.path))
        with workspace.database.transaction() as session:
            session.add(row)
            workspace.jobs.add(
                session,
                _job_id(row),
                "corpus",
                None,
                corpus_id=row.id,
                names=[file for file, _ in files],
                has_metadata=metadata is not None,
                text_column=text_column,
            )
    workspace.jobs.changed.set()
    return describe_corpus(workspace, row)


def index_uploads(
    workspace: Workspace,
    job: Job,
    corpus_id: str,
    names: list[str],
    has_metadata: bool,
    text_column: str | None,
) -> None:
    folder = corpus_folder(workspace, corpus_id)
    report = job.claim.stage("indexing")

    def progress(share: float) -> None:
        report(share)
        # Only now does it show how much an archive holds.
        require_room(workspace)

    if find_corpus(workspace, corpus_id).tokens is None:
        folder.clear("index*")
        files = {folder.upload(number): name for number, name in enumerate(names)}
        metadata = folder.upload(len(names)) if has_metadata else None
        try:
            built = build_corpus(
                folder.index, files, metadata, text_column, job.workers.map, progress
            )
            require_room(workspace)
        except TooLargeError:
            folder.clear("index*")
            raise
        with workspace.database.transaction() as session:
            session.execute(update(CorpusRow).filter_by(id=corpus_id).values(_results(built)))


@contextmanager
def _new_corpus(workspace: Workspace, name: str) -> Iterator[tuple[CorpusRow, CorpusFolder]]:
    name = unicodedata.normalize("NFC", name).strip()
    if not 0 < len(name) <= _LONGEST_NAME:
        raise UserError(
            f"Give the corpus a name, of up to {_LONGEST_NAME} characters.",
            f"コーパスの名前を {_LONGEST_NAME} 文字以内で付けてください。",
        )
    taken = UserError(
        f"There is already a corpus named “{name}”. Choose another name, or remove that one.",
        f"「{name}」というコーパスはすでにあります。別の名前にするか、先に削除してください。",
    )
    for other in list_corpora(workspace):
        if other.name == name:
            if other.status != "failed":
                raise taken
            delete_corpus(workspace, find_corpus(workspace, other.id))
    row = CorpusRow(id=new_id(), owner_id=workspace.owner_id, name=name)
    folder = corpus_folder(workspace, row.id)
    try:
        with pending.making(workspace.database, folder.path):
            yield row, folder
    except IntegrityError as error:
        raise taken from error


def _results(built: Built) -> dict[str, Any]:
    notes = [vars(note) for note in built.notes]
    return {"tokens": built.tokens, "documents": built.documents, "notes": notes}


def _job_id(row: CorpusRow) -> str:
    return f"corpus-{row.id}"


def senses_job_id(row: CorpusRow) -> str:
    return f"corpus-senses-{row.id}"


def corpus_folder(workspace: Workspace, corpus_id: str) -> CorpusFolder:
    return CorpusFolder(workspace.root / "corpora" / corpus_id)


def find_corpus(workspace: Workspace, id_or_name: str) -> CorpusRow:
    name = unicodedata.normalize("NFC", id_or_name).strip()
    rows = workspace.all(CorpusRow)
    if found := [row for row in rows if row.id == name] or [r for r in rows if r.name == name]:
        return found[0]
    names = ", ".join(sorted(row.name for row in rows))
    hint = Note(f"There are: {names}.", f"登録済み: {names}") if rows else no_corpora(workspace)
    raise NotFoundError(
        f"There is no corpus “{name}”. {hint.en}",
        f"「{name}」というコーパスはありません。{hint.ja}",
    )


def no_corpora(workspace: Workspace) -> Note:
    """What to do about it."""
    if workspace.owner_id == NOBODY and has_accounts(workspace):
        return Note(
            "To use an account's corpora, set NEURAL_KWIC_USER to its name.",
            "アカウントのコーパスを使うには、NEURAL_KWIC_USER にユーザー名を設定してください。",
        )
    return Note("Add one first.", "先にコーパスを追加してください。")


def open_corpus(workspace: Workspace, row: CorpusRow) -> Corpus:
    if row.tokens is None:
        if (job := workspace.jobs.find(_job_id(row))) and job.error:
            raise UserError(**job.error)
        raise NotReadyError(
            f"“{row.name}” is still being indexed.", f"「{row.name}」は索引の作成中です。"
        )
    return corpus_folder(workspace, row.id).open()


def path_or_index(settings: Settings, given: Path) -> Path:
    """The index of the corpus with this name, if there is one and no such file; else the path."""
    if not given.exists():
        workspace = Workspace(settings)
        with suppress(NotFoundError):
            return open_corpus(workspace, find_corpus(workspace, given.as_posix())).folder
    return given


def describe_corpus(workspace: Workspace, row: CorpusRow) -> CorpusInfo:
    job = None if row.tokens else workspace.jobs.find(_job_id(row))
    if not row.tokens and (job is None or job.status == "ready"):
        # It ended, or was deleted, after the row was read.
        row, job = find_corpus(workspace, row.id), None
    unfinished = JobInfo.model_validate(job) if job else None
    return CorpusInfo(
        id=row.id,
        name=row.name,
        status=unfinished.status if unfinished else "ready",
        job=unfinished,
        tokens=row.tokens,
        documents=row.documents,
        notes=row.notes,
        created_at=row.created_at,
    )


def list_corpora(workspace: Workspace) -> list[CorpusInfo]:
    """The newest first."""
    return described(workspace, CorpusRow, describe_corpus)


def delete_corpus(workspace: Workspace, row: CorpusRow) -> None:
    """Indexing stops. Concordances that were made from it stay, without their wider text."""
    pending.delete(
        workspace.database,
        corpus_folder(workspace, row.id).path,
        delete(JobRow).where(JobRow.id.in_([_job_id(row), senses_job_id(row)])),
        delete(CorpusRow).filter_by(id=row.id),
    )
