import threading
from contextlib import closing

import pytest

from backtrail_course.errors import MachineFault
from backtrail_course.grading import supervision
from backtrail_course.grading.sandbox import Limits, Sandbox, Sandboxes
from backtrail_course.grading.supervision import Stopped, parsed


@pytest.fixture(scope="module")
def sandbox():
    started = Sandbox(Limits(confine=True, memory_mb=512, secrets=()))
    yield started
    started.close()


def test_sleep_counts_against_the_whole_request(sandbox):
    with sandbox.worker({}) as worker, pytest.raises(Stopped, match="too long over all"):
        worker.ask("run_cell", "import time; time.sleep(20)", 30, "student", most_seconds=0.2)
        worker.reply(30)


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_a_worker_killed_from_outside_is_not_held_against_the_student(sandbox, how):
    with pytest.raises(MachineFault, match="the system killed"), sandbox.worker({}) as worker:
        worker.ask("run_cell", "import time; time.sleep(20)", 30, "student")
        getattr(worker._process, how)()
        worker.reply(30)


def test_a_sleeping_worker_is_waiting(sandbox):
    with sandbox.worker({}) as worker, pytest.raises(Stopped, match="waiting"):
        worker.ask("run_cell", "import time; time.sleep(20)", 30, "student")
        worker.reply(0.02)


def test_time_that_a_worker_spends_stopped_is_not_its_own(sandbox):
    with sandbox.worker({}) as worker:
        worker._process.suspend()
        while worker._process.status() != "stopped":
            pass
        worker.ask("run_cell", "6 * 7", 30, "student")
        worker._patience = 0.35
        threading.Timer(1.5, worker._process.resume).start()
        assert worker.reply(0.03) == [("execute_result", {"text/plain": "42"})]


@pytest.mark.parametrize("padding", [0, 1 << 22])
def test_a_worker_that_stays_stopped_is_the_machines_fault(sandbox, monkeypatch, padding):
    with pytest.raises(MachineFault, match="no processor time"), sandbox.worker({}) as worker:
        monkeypatch.setattr(supervision, "MOST_STARVED_SECONDS", 0.3)
        worker._process.suspend()
        worker.ask("run_cell", " " * padding, 30, "student")
        worker.reply(30)


def test_nothing_is_left_for_the_next_worker(sandbox):
    def result(source):
        with sandbox.worker({"given.txt": b""}) as worker:
            worker.ask("run_cell", source, 10, "student")
            return worker.reply(10)

    assert result("left = 1; open('left.txt', 'w').close()") == []
    seen = result("import os; os.listdir(), 'left' in dir()")
    assert seen == [("execute_result", {"text/plain": "(['given.txt'], False)"})]


@pytest.mark.parametrize("line", [b"", b"{}", b'"text"', b"[" * 10**5, b"[" * 99 + b"]" * 99])
def test_a_forged_reply_stops_the_worker_and_nothing_else(line):
    with pytest.raises(Stopped, match="interfered"):
        parsed(line, list)


def test_workers_end_apart_and_a_sandbox_that_dies_is_replaced():
    with closing(Sandboxes(Limits(confine=True, memory_mb=512, secrets=()))) as sandboxes:
        first = sandboxes.current()
        with pytest.raises(MachineFault, match="ended: killed"), first.worker({}) as lasting:
            with sandboxes.current().worker({}) as brief:
                assert brief._process.ppid() == lasting._process.ppid()
            assert brief.is_dead() and not lasting.is_dead()
            first.process.kill()
            lasting.reply(30)
        with sandboxes.current().worker({}) as worker:
            worker.ask("run_cell", "6 * 7", 30, "student")
            assert worker.reply(30) == [("execute_result", {"text/plain": "42"})]
        assert not first.folder.exists()
