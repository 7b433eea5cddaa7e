import os
import re
from functools import partial

import psutil
import pytest

from neural_kwic.concordance import isolation
from neural_kwic.concordance.isolation import CrashedError, call_isolated
from tests.server import wait_for

MB = 2**20


def ask_id():
    return call_isolated(eval, b"__import__('os').getpid()", 100 * MB, 10)


def test_a_call_that_takes_too_long_is_stopped():
    with pytest.raises(CrashedError):
        call_isolated(partial(re.fullmatch, b"(a*)*b"), b"a" * 100, 100 * MB, 0.2)


def test_a_reader_that_fails_is_replaced():
    with pytest.raises(CrashedError):
        call_isolated(int, b"x", 100 * MB, 10)
    assert call_isolated(int, b"7", 100 * MB, 10) == 7


def test_one_process_takes_calls_that_follow_closely_and_then_ends(monkeypatch):
    first = ask_id()
    monkeypatch.setattr(isolation, "_IDLE_SECONDS", 0.1)
    assert ask_id() == first != os.getpid()
    wait_for(lambda: not psutil.pid_exists(first))


def test_a_process_that_was_ended_while_idle_is_not_held_against_the_next_file():
    first = psutil.Process(ask_id())
    first.kill()
    first.wait()
    assert ask_id() != first.pid
