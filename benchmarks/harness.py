"""What the benchmarks share: a warm server, a stopwatch, a memory gauge and a table."""

import os
import platform
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from tests.samples import two_uses
from tests.server import Server

_Result = TypeVar("_Result")


@contextmanager
def warm_server() -> Iterator[Server]:
    """A server on an empty data folder, whose workers have finished starting."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        server.api.map(two_uses())
        family = [server.process, *server.process.children()]
        while sum(process.cpu_percent(0.2) for process in family) > 20:
            pass
        yield server


def timed(work: Callable[..., _Result], *arguments: Any, **options: Any) -> tuple[float, _Result]:
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


@contextmanager
def peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    """Samples of the resident bytes of a process and its children. Shared pages count for each."""
    samples = [process.memory_info().rss]
    done = threading.Event()

    def sample() -> None:
        # Finding children reads every process on the machine, so that is done less often.
        while not done.is_set():
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                for _ in range(10):
                    samples.append(sum(each.memory_info().rss for each in family))
                    done.wait(0.05)
            done.wait(0.05)

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def print_machine() -> None:
    memory = psutil.virtual_memory().total / 2**30
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, {memory:.0f} GiB, "
        f"Python {platform.python_version()}, load {psutil.getloadavg()[0]:.1f}\n"
    )


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    print_heading(header)
    for row in rows:
        print_row(row)
    print(flush=True)


def print_heading(header: Sequence[str]) -> None:
    print_row(header)
    print_row(["---"] * len(header))


def print_row(row: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, row)) + " |", flush=True)


def show_seconds(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 20 else 0}f} s"
