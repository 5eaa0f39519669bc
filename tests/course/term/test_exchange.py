"""nbgrader's exchange, with the instructor and the students as different users of the system."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import nbformat
import pytest

from courses import FIRST, Scratch

USERS = {"instructor": 61001, "renames": 61002, "held": 61003}
# nbgrader asks for the name of every user id, and these have no accounts.
LAUNCHER = f"""
import os, pwd, runpy, sys
names = {{number: name for name, number in {USERS}.items()}}
real, home = pwd.getpwuid, os.environ["HOME"]
entry = lambda n: pwd.struct_passwd((names[n], "x", n, n, "", home, "/bin/sh"))
pwd.getpwuid = lambda n: entry(n) if n in names else real(n)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def start(python, user, home, *args):
    library = sysconfig.get_path("stdlib")  # another Python has its own
    paths = [each for each in sys.path if not each.startswith(library) or "site-packages" in each]
    env = {"HOME": str(home), "PATH": os.defpath, "PYTHONPATH": os.pathsep.join(paths)}
    ids = {"user": USERS[user], "group": USERS[user], "extra_groups": [], "umask": 0o077}
    command = [python, *map(str, args)]
    return subprocess.run(command, cwd=home, env=env, capture_output=True, text=True, **ids)


@pytest.fixture
def hub():
    """A folder that the users can enter, and a Python that they can run."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        pytest.skip("only root can act as other users")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
            try:
                probe = start(python, "held", folder, "-c", "import backtrail_course, zmq")
            except OSError:
                continue
            if probe.returncode == 0:
                yield Path(folder), python
                return
        pytest.skip("other users cannot run this Python or read its packages")


def hand_over(folder, user):
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, USERS[user], USERS[user])
    folder.chmod(0o700)


def test_work_and_true_feedback_travel_between_users(hub, scratch, term_in):
    top, python = hub

    def nbgrader(user, *args):
        done = start(python, user, top / user, "-c", LAUNCHER, "nbgrader", *args)
        assert done.returncode == 0, done.stderr
        return done.stderr

    def fetched(user):
        shutil.rmtree(top / user / FIRST / "feedback", ignore_errors=True)
        nbgrader(user, "fetch_feedback", FIRST)
        return [path.read_text() for path in (top / user).glob(f"{FIRST}/feedback/*/*.html")]

    (top / "exchange").mkdir()
    (top / "exchange").chmod(0o777)
    shared = f'c.CourseDirectory.course_id = "backtrail"\nc.Exchange.root = "{top}/exchange"\n'
    term = term_in(Scratch(shutil.copytree(scratch.root, top / "instructor")))
    with (term.root / "nbgrader_config.py").open("a") as config:
        config.write(shared)
    hand_over(term.root, "instructor")
    nbgrader("instructor", "release_assignment", FIRST)
    for user, name in {"renames": "my work", "held": FIRST}.items():
        (top / user / FIRST).mkdir(parents=True)
        (top / user / "nbgrader_config.py").write_text(shared)
        nbformat.write(scratch.notebook(), top / user / FIRST / f"{name}.ipynb")
        hand_over(top / user, user)
        nbgrader(user, "submit", FIRST)
    nbgrader("instructor", "collect", FIRST)
    [collected] = term.root.glob("submitted/renames/*/*.ipynb")
    collected.rename(collected.with_name("tidied.ipynb"))
    term.scratch.hand_in("by-hand", scratch.notebook())
    term.scratch.grade()
    hand_over(term.root, "instructor")

    said = nbgrader("instructor", "release_feedback", FIRST)
    assert "by-hand sent no notebook through the exchange" in said
    assert len(list(top.glob("exchange/backtrail/feedback/*"))) == 3

    term.mark_by_hand("renames", "perms", 1)
    term.write(
        "lateness.toml", f'time_zone = "UTC"\npenalty_per_day = 0\n[due]\n{FIRST} = 2020-01-02'
    )
    term.scratch.hand_in_file("held", "later.txt", "")
    hand_over(term.root, "instructor")
    assert "No page for held" in nbgrader("instructor", "release_feedback", FIRST)
    [page] = fetched("renames")
    assert "<b>21</b> / 24" in page and "2020" in page
    assert fetched("held") == []
    listing = start(
        python,
        "held",
        top / "held",
        "-c",
        "import os; os.listdir('../exchange/backtrail/feedback')",
    )
    assert "PermissionError" in listing.stderr
