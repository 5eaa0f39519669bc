import builtins
import sys
import threading
import time
from itertools import permutations
from types import SimpleNamespace

import pytest

from backtrail import trace
from backtrail.running import thread_limiter as limits
from backtrail.running.limits import TimeUp, run_limited
from backtrail.tracing.sentences import why_it_stopped
from backtrail.tracing.tracer import TraceLimits, capture


def endless():
    while True:
        pass


def stubborn():
    while True:
        try:
            endless()
        except BaseException:
            pass


@pytest.mark.parametrize("work", [endless, stubborn, threading.Event().wait])
def test_runaway_code_is_stopped_and_then_uses_no_time(work):
    usual = sys.stdout, builtins.print, builtins.input
    with pytest.raises(TimeUp):
        run_limited(work, 0.2)
    assert (sys.stdout, builtins.print, builtins.input) == usual

    def positions():
        frames = sys._current_frames().values()
        return [frame.f_code for frame in frames if frame.f_code.co_name in ("endless", "stubborn")]

    time.sleep(0.1)
    assert positions() == []


def countdown(n):
    if n:
        countdown(n - 1)


def test_code_that_is_stuck_waiting_spoils_no_later_trace_and_is_stopped_if_it_wakes():
    gate, went_on = threading.Lock(), threading.Event()

    def stuck():
        gate.acquire()
        went_on.set()

    with gate:
        with pytest.raises(TimeUp):
            run_limited(stuck, 0.2)
        assert trace(countdown, 2).profile == [1, 1, 1]
    assert not went_on.wait(0.3)


def test_a_trace_of_code_that_waits_is_not_called_slow():
    run = capture(lambda: threading.Event().wait(), limits=TraceLimits(silent_seconds=0.2))
    assert "waiting for something" in why_it_stopped(run)


def naps():
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize("work", [naps, threading.Event().wait])
def test_code_that_sleeps_is_waiting(work):
    with pytest.raises(TimeUp) as stopped:
        run_limited(work, 0.2)
    assert stopped.value.waiting


def test_code_that_gets_a_hundredth_of_a_core_is_not_stopped(monkeypatch):
    starved = SimpleNamespace(
        process_time=lambda: time.process_time() / 100, thread_time=lambda: time.thread_time() / 100
    )
    monkeypatch.setattr(limits, "time", starved)
    monkeypatch.setattr(limits, "RACE_SECONDS", limits.RACE_SECONDS / 100)

    def work():
        while time.thread_time() < 0.6:
            sum(range(1000))
        return "finished"

    assert run_limited(work, 0.1) == "finished"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_a_list_of_every_permutation_is_refused_memory():
    with pytest.raises(MemoryError):
        run_limited(lambda: list(permutations(range(200))), 60)


def test_prints_are_swallowed_and_errors_pass_through(capsys):
    assert run_limited(lambda: print("noise") or 7, 1) == 7
    assert capsys.readouterr().out == ""
    with pytest.raises(ZeroDivisionError):
        run_limited(lambda: 1 / 0, 1)
