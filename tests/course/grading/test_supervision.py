import pytest

from backtrail_course.grading.sandbox import Limits, Sandbox
from backtrail_course.grading.supervision import Stopped, parsed


@pytest.fixture(scope="module")
def sandbox():
    started = Sandbox(Limits(confine=True, memory_mb=512, secrets=()))
    yield started
    started.close()


def test_sleep_counts_against_the_whole_request(sandbox):
    with sandbox.worker({}) as worker, pytest.raises(Stopped, match="too long over all"):
        worker.ask("run_cell", "import time; time.sleep(20)", 30, most_seconds=0.2)
        worker.reply(30)


def test_a_worker_killed_from_outside_is_not_held_against_the_student(sandbox):
    with pytest.raises(RuntimeError, match="the system killed"), sandbox.worker({}) as worker:
        worker.ask("run_cell", "import time; time.sleep(20)", 30)
        worker._process.kill()
        worker.reply(30)


def test_nothing_is_left_for_the_next_worker(sandbox):
    def result(source):
        with sandbox.worker({"given.txt": b""}) as worker:
            worker.ask("run_cell", source, 10)
            return worker.reply(10)

    assert result("left = 1; open('left.txt', 'w').close()") == []
    seen = result("import os; os.listdir(), 'left' in dir()")
    assert seen == [("execute_result", {"text/plain": "(['given.txt'], False)"})]


@pytest.mark.parametrize("line", [b"", b"{}", b'"text"', b"[" * 10**5, b"[" * 99 + b"]" * 99])
def test_a_forged_reply_stops_the_worker_and_nothing_else(line):
    with pytest.raises(Stopped, match="interfered"):
        parsed(line, list)
