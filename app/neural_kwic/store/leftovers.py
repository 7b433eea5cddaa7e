"""For each kind of stored thing: its table, and which files in its folder nothing needs."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from neural_kwic.store.comparisons import ComparisonRow
from neural_kwic.store.corpora import CorpusRow
from neural_kwic.store.files import ConcordanceFolder
from neural_kwic.store.tables import ConcordanceRow, JobRow, ViewRow

TABLES: dict[str, type[ConcordanceRow | CorpusRow | ComparisonRow]] = {
    "concordances": ConcordanceRow,
    "corpora": CorpusRow,
    "comparisons": ComparisonRow,
}
"""By the folder in which each row has a folder of its own, named by its id."""


def folder_of_job(root: Path, job: JobRow) -> Path:
    """Where it writes."""
    subjects = {
        "concordances": job.concordance_id,
        "corpora": job.arguments.get("corpus_id"),
        "comparisons": job.arguments.get("comparison_id"),
    }
    return next((root / kind / key for kind, key in subjects.items() if key), root / "jobs")


def half_written(folder: Path) -> list[Path]:
    """Files and folders that were still to get their names."""
    patterns = ["*.partial", ".partial-*"]
    if folder.parent.name == "corpora":
        patterns += ["index.*", "index/tmp*"]
    return [path for pattern in patterns for path in folder.glob(pattern)]


def unneeded(session: Session, folder: Path) -> Iterable[Path]:
    """True only while nothing is at work in the folder. The jobs that made them are deleted."""
    yield from half_written(folder)
    table = TABLES.get(folder.parent.name)
    match table and session.get(table, folder.name):
        case ConcordanceRow():
            keys = select(ViewRow.id, ViewRow.embeddings_key, ViewRow.layout_key)
            views = session.execute(keys.filter_by(concordance_id=folder.name))
            used = {key for view in views for key in view}
            yield from ConcordanceFolder(folder).unused(used)
            # A view's job can start its projection just after the view was deleted.
            projections = select(JobRow).filter_by(concordance_id=folder.name, kind="projection")
            for job in session.scalars(projections).all():
                if job.arguments["layout_key"] not in used:
                    session.execute(delete(JobRow).filter_by(id=job.id))
        case CorpusRow(tokens=int()):
            yield from folder.glob("upload-*")
