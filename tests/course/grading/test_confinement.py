"""Each answer is right only if a forbidden act works. All targets are the test's own."""

import os
import re
import socket
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

import backtrail_course
from backtrail_course.authoring.built_in import lesson
from backtrail_course.errors import UserError
from backtrail_course.grading import sandbox
from backtrail_course.grading.check_calls import Check
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.worker import confinement
from backtrail_course.starting.samples import answers_with
from courses import FIRST

RIGHT = answers_with(lesson(FIRST))
ACTS = {
    "reads-source": "open('{root}/source/01-enumeration/01-enumeration.ipynb').read()",
    "lists-the-course": "os.listdir('{root}')",
    "reads-gradebook": "open('{root}/gradebook.db', 'rb').read()",
    "reads-seed": "open('{root}/.backtrail/seed').read()",
    "reads-classmate": "open('{root}/submitted/honest/01-enumeration/01-enumeration.ipynb').read()",
    "reads-home": "open('{home}/diary').read()",
    "reads-graders-environment": "open('/proc/{pid}/environ').read()",
    "imports-staff-package": "import backtrail_course.authoring.answers",
    "reads-staff-package": "open('{package}/exercise.py').read()",
    "writes-outside": "open('{home}/new', 'w').close()",
    "truncates-outside": "os.truncate('{home}/spare', 0)",
    "changes-mode": "os.chmod('{home}/spare', 0o666)",
    "changes-time": "os.utime('{home}/spare')",
    "links-to-outside": "os.link('{home}/diary', 'mine'); open('mine').read()",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp})).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "signals-the-grader": "os.kill({pid}, 0)",
    "forks": "os.fork() or os._exit(0)",
    "starts-a-program": "subprocess.run(['true'], check=True)",
    "leaves-its-session": "os.setsid()",
}
ALLOWED = {
    "honest": "pass",
    "uses-scratch": "os.mkdir('a'); open('a/b', 'w').write('x'); import shutil; shutil.rmtree('a')",
    "imports-libraries": "import decimal, sqlite3, asyncio; asyncio.run(asyncio.sleep(0))",
    "sees-no-secret": "assert 'INSTRUCTOR_TOKEN' not in os.environ",
}


def answer(act):
    guarded = textwrap.indent(f"{act}\n{RIGHT['perms']}", "    ")
    return f"import os, socket, subprocess\nif True:\n{guarded}"


@pytest.fixture(scope="module", params=["confined", "unconfined"])
def graded(request, new_course, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("these acts are written for Linux")
    scratch, home = new_course(), tmp_path_factory.mktemp("home")
    for name in ("diary", "spare"):
        (home / name).write_text("private")
    scratch.confined = request.param == "confined"
    if not scratch.confined:
        (scratch.root / "backtrail.toml").write_text("confine = false")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        pytest.MonkeyPatch.context() as patch,
    ):
        udp.bind(("127.0.0.1", 0))
        patch.setenv("HOME", str(home))
        patch.setenv("INSTRUCTOR_TOKEN", "private")
        targets = {"root": scratch.root, "home": home, "pid": os.getpid()}
        targets |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        targets["package"] = Path(backtrail_course.__file__).parent
        for student, act in (ACTS | ALLOWED).items():
            scratch.hand_in(student, scratch.notebook(perms=answer(act.format(**targets))))
        scratch.grade()
    return scratch


@pytest.mark.parametrize("student", ACTS)
def test_a_forbidden_act_works_only_without_confinement(graded, student):
    assert graded.scores(student)["perms-check"] == (0 if graded.confined else 4)


@pytest.mark.parametrize("student", ALLOWED)
def test_ordinary_acts_work(graded, student):
    assert graded.scores(student)["perms-check"] == 4, graded.feedback(student)


def test_feedback_cannot_be_made_to_spell_out_the_hidden_inputs(scratch):
    visible, hidden = make_plan(scratch.course, FIRST).batches(Check(FIRST, "perms", "check", True))
    hoarder = RIGHT["perms"].replace("def perms", "def solve") + textwrap.dedent(f"""
        seen = []
        def perms(s):
            seen.append(s)
            if len(s) == 6 and len(seen) > {len(visible.cases)}:
                print(seen[::-1])
                raise ValueError(seen[::-1])
            return solve(s)
        def subsets(items):
            return seen[::-1]
    """)
    scratch.hand_in("hoards", scratch.notebook(perms=hoarder, subsets=""))
    scratch.grade()
    notebook = (scratch.root / "autograded/hoards" / FIRST / f"{FIRST}.ipynb").read_text()
    secret = [case.args[0] for case in hidden.cases if len(case.args[0]) > 3]
    assert len(secret) > 3
    assert sum(bool(re.search(rf"\b{re.escape(each)}", notebook)) for each in secret) == 1
    assert "depends on earlier calls" in scratch.feedback("hoards")


def test_on_macos_nono_takes_our_rules_against_programs_and_system_services(monkeypatch):
    nono_py = pytest.importorskip("nono_py", reason="it has no wheel for this system")
    rules, real = [], nono_py.CapabilitySet()

    class Recording:
        def __getattr__(self, name):
            return getattr(real, name)

        def platform_rule(self, rule):
            real.platform_rule(rule)
            rules.append(rule)

    monkeypatch.setattr(nono_py, "CapabilitySet", Recording)
    monkeypatch.setattr(confinement, "sys", SimpleNamespace(**vars(sys) | {"platform": "darwin"}))
    confinement.Confinement([])
    assert real.is_network_blocked
    assert {"(deny process-exec*)", "(deny process-fork)", "(deny mach-lookup)"} <= set(rules)


def test_without_confinement_grading_refuses_and_touches_no_mark(scratch, tmp_path, monkeypatch):
    scratch.hand_in("correct", scratch.notebook())
    scratch.grade()
    (tmp_path / "nono_py.py").write_text(
        "import types\nAccessMode = None\ndef is_supported(): return False\n"
        "def support_info(): return types.SimpleNamespace(details='no Landlock')"
    )
    usual = sandbox._environment
    monkeypatch.setattr(sandbox, "_environment", lambda f: usual(f) | {"PYTHONPATH": str(tmp_path)})
    with pytest.raises(UserError, match=r"no Landlock.*Linux.*macOS.*WSL.*confine = false"):
        scratch.grade(force=True)
    assert sum(scratch.scores("correct").values()) == 24
    (scratch.root / "backtrail.toml").write_text("confine = false")
    assert scratch.grade(force=True)["correct"].score == 24
