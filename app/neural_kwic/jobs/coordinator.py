"""The thread that claims jobs and follows each one's recipe."""

import errno
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from neural_kwic.errors import UserError
from neural_kwic.jobs.queue import LEASE, CancelledError, Claim, JobQueue
from neural_kwic.jobs.workers import Workers
from neural_kwic.store.tables import JobRow
from neural_kwic.work import Map

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_POLL_SECONDS = 1.0

_KEEPS_DYING = UserError(
    f"The work was killed {MAX_ATTEMPTS} times, probably for lack of memory. Close other programs or use fewer lines.",
    f"処理が {MAX_ATTEMPTS} 回続けて強制終了されました。メモリ不足の可能性があります。他のアプリを閉じるか、行数を減らしてください。",
)
_UNEXPECTED = UserError(
    "The work failed unexpectedly. The server's log has the details.",
    "予期しないエラーで処理が止まりました。詳細はサーバーのログにあります。",
)
DISK_FULL = UserError(
    "The disk is full. Free some space and try again.",
    "ディスクの空きがありません。空きを作ってからやり直してください。",
)


@dataclass(frozen=True)
class Job:
    """What a recipe works with. A recipe may run twice, so each of its steps is idempotent."""

    claim: Claim
    workers: Workers
    owner_id: str

    def run(self, task: Callable[..., _Result], /, *arguments: Any) -> _Result:
        return self.workers.submit(task, *arguments).result()

    def map_in_stage(self, stage: str) -> Map:
        """A `Map` over the workers that reports its progress, and stops when cancelled."""

        def map_tasks(
            task: Callable[..., _Result], /, *arguments: Iterable[Any]
        ) -> Iterator[_Result]:
            progress = self.claim.stage(stage)
            columns = [list(column) for column in arguments]
            for done, result in enumerate(self.workers.map(task, *columns), 1):
                progress(done / len(columns[0]))
                yield result

        return map_tasks


Recipe = Callable[..., None]
"""Takes the `Job`, then the arguments that it was submitted with."""


class Coordinator:
    def __init__(self, queue: JobQueue, workers: Workers, recipes: Mapping[str, Recipe]) -> None:
        self._queue = queue
        self._workers = workers
        self._recipes = recipes
        self._running: set[str] = set()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._coordinate, name="coordinator", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._queue.changed.set()
        self._thread.join()
        self._queue.release(self._running.copy())

    def _coordinate(self) -> None:
        renewed = time.monotonic()
        while not self._stopping.is_set():
            self._queue.changed.clear()
            try:
                if time.monotonic() - renewed > LEASE.total_seconds() / 4:
                    renewed = time.monotonic()
                    self._queue.renew(self._running.copy())
                self._start_waiting_jobs()
            except Exception:
                # A full disk or a locked database passes; a dead coordinator would not.
                _log.exception("Could not reach the jobs table")
            self._queue.changed.wait(_POLL_SECONDS)

    def _start_waiting_jobs(self) -> None:
        # More jobs than workers, so that a quick one need not wait for a long one to end.
        while len(self._running) < 2 * self._workers.count and (claimed := self._queue.claim()):
            self._running.add(claimed[1].token)
            threading.Thread(target=self._attempt, args=claimed, daemon=True).start()

    def _attempt(self, job: JobRow, claim: Claim) -> None:
        try:
            if job.attempts > MAX_ATTEMPTS:
                raise _KEEPS_DYING
            self._recipes[job.kind](Job(claim, self._workers, job.owner_id), **job.arguments)
            claim.end("ready")
        except CancelledError:
            pass
        except BrokenExecutor:
            claim.end("queued")
        except UserError as error:
            claim.end("failed", error)
        except Exception as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                claim.end("failed", DISK_FULL)
            # Otherwise the job was deleted or released, and its files or workers went with it.
            elif claim.record(stage=""):
                _log.exception("Job %s failed", job.id)
                claim.end("failed", _UNEXPECTED)
        finally:
            self._running.discard(claim.token)
            self._queue.changed.set()
