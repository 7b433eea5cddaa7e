"""A Python session in a process of its own, so that its time and memory are its own."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

_names: dict[str, Any] = {}


class Notebook(ProcessPoolExecutor):
    def __init__(self, data_dir: Path) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"))
        self.process = psutil.Process(self.submit(os.getpid).result())
        self.run("import os; os.environ['NEURAL_KWIC_DATA_DIR'] = folder", folder=str(data_dir))

    def run(self, code: str, **names: Any) -> float:
        """The seconds that the statements take. What they assign stays for later ones."""
        return self.submit(_run, code, names).result()

    def value(self, expression: str) -> Any:
        return self.submit(_evaluate, expression).result()


def _run(code: str, names: dict[str, Any]) -> float:
    _names.update(names)
    start = time.perf_counter()
    exec(code, _names)
    return time.perf_counter() - start


def _evaluate(expression: str) -> Any:
    return eval(expression, _names)
