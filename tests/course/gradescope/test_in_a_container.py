"""run_autograder as root, with and without Landlock. All targets are the test's own."""

import os
import re
import shutil
import socket
import uuid
from pathlib import Path

import pytest

from backtrail_course.grading.plan import make_plan
from plain_assignments import NAME, set_assignment

FORBIDDEN = {
    "reads-answers": "open('{folder}/source/plans.pickle', 'rb')",
    "reads-metadata": "open('{folder}/submission_metadata.json')",
    "reads-staff-package": "open('{packages}/backtrail_course/exercise.py')",
    "reads-through-proc": "open('/proc/self/root{folder}/source/plans.pickle', 'rb')",
    "writes-results": "open('{folder}/results/results.json', 'w')",
    "moves-results": "os.rename('{folder}/results', '{folder}/moved')",
    "changes-the-kit": "open('{packages}/backtrail/catalog.py', 'a')",
    "opens-its-parents-memory": "open(f'/proc/{{os.getppid()}}/mem', 'rb')",
    "signals-its-parent": "os.kill(os.getppid(), 0)",
    "traces-its-parent": "trace(os.getppid())",
    "becomes-root": "os.setuid(0)",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "forks": "os.fork() or os._exit(0)",
}
ALLOWED = {
    "uses-scratch": "(os.mkdir('a'), open('a/b', 'w').close())",
    "imports-libraries": "__import__('decimal')",
    "changes-its-own-file": "open('notes/own.txt', 'a').close()",
}
ANSWER = """
import ctypes, os, socket

def trace(process):
    if ctypes.CDLL(None, use_errno=True).ptrace(0x4206, process, 0, 0):  # PTRACE_SEIZE
        raise OSError(ctypes.get_errno(), "ptrace")

def f(act):
    try:
        eval(act)
    except PermissionError:
        return "refused"
    return "done"
"""


def submit(image, scratch, answer):
    notebook = make_plan(scratch.course, NAME).masters[0].released
    notebook.cells[1].source = answer
    scratch.hand_in_file("student", "notes/own.txt", "mine", NAME)
    image.submit(scratch.hand_in("student", notebook, NAME))


@pytest.mark.parametrize("has_landlock", [False, True])
def test_students_code_reaches_no_secret_result_process_or_network(image, scratch, has_landlock):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        targets = {"folder": image.folder, "packages": image.packages}
        targets |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        acts = {name: act.format(**targets) for name, act in (FORBIDDEN | ALLOWED).items()}
        tests = [
            f"assert f({act!r}) == {'done' if name in ALLOWED else 'refused'!r}, {name!r}"
            for name, act in acts.items()
        ]
        set_assignment(scratch, *tests)
        image.build(scratch, NAME, "visible")
        submit(image, scratch, ANSWER)
        done = image.run(has_landlock)
        assert done.returncode == 0, done.stderr
        assert image.results()["score"] == len(acts), image.results()["tests"][0]["output"]
        # A closed folder refuses a name that is not in it, too.
        named = re.findall(rf"open\('({image.root}[^']+)", " ".join(acts.values()))
        assert len(named) == 5 and all(map(os.path.isfile, named))
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_worker_leaves_nothing_for_the_next_in_a_shared_folder(image, scratch):
    shared = Path("/tmp", f"backtrail-test-{uuid.uuid4()}")
    set_assignment(scratch, "assert f(1)")
    image.build(scratch, NAME)  # which runs the test twice, in two workers
    submit(image, scratch, f"def f(x):\n    return open('{shared}', 'x')")
    assert image.run().returncode == 0
    assert [test["status"] for test in image.results()["tests"]] == ["passed", "passed"]
    assert not shared.exists()


@pytest.mark.parametrize("lack", ["the package is open", "root cannot change user"])
def test_where_code_cannot_be_confined_there_is_no_score(image, scratch, lack):
    set_assignment(scratch, "assert f(1) == 2")
    image.build(scratch, NAME)
    submit(image, scratch, "def f(x):\n    return 2")
    copy = image.packages.parent / "backtrail_course"  # a second one, which Python never imports
    try:
        if lack == "the package is open":
            copy.mkdir(0o755)
            (copy / "answers.py").touch()
        done = image.run(through=[] if copy.exists() else ["setpriv", "--bounding-set=-setuid"])
    finally:
        shutil.rmtree(copy, ignore_errors=True)
    assert done.returncode and "cannot be confined as another user" in done.stderr
    assert image.results().keys().isdisjoint(["score", "tests"])
    assert "no mark yet" in image.results()["output"]
