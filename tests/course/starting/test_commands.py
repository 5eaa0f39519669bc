import json
import os
import re
import subprocess
import sys
import sysconfig
import time
import urllib.request
import venv
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from backtrail_course.authoring.built_in import lessons
from courses import FIRST, run

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The Python of an environment that has the built wheel, and not the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    venv.create(folder / "env", symlinks=True)
    [packages] = folder.glob("env/lib/python*/site-packages")
    zipfile.ZipFile(wheel).extractall(packages)
    (packages / "others.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "env/share").symlink_to(Path(sys.prefix, "share"))
    python = folder / "env/bin/python"
    where = [python, "-c", "import backtrail_course as b; print(b.__file__)"]
    assert subprocess.check_output(where, cwd=folder, text=True).startswith(str(packages))
    return [python, "-m", "backtrail_course"], {"PATH": f"{Path(sys.prefix, 'bin')}:{os.defpath}"}


def test_demo_from_a_wheel_grades_its_class_and_hides_the_installed_answers(installed, tmp_path):
    command, env = installed
    options = {"env": {**os.environ, **env}, "text": True}
    printed = subprocess.check_output([*command, "demo"], cwd=tmp_path, **options)
    marks = {
        s: (int(a), int(b)) for s, a, b in re.findall(r"sample-(\S+)\W+(\d+) / (\d+)", printed)
    }
    assert (marks.pop("correct"), marks.pop("blank")) == ((45, 45), (0, 45))
    assert len(marks) == 5 and all(0 < mark < most for mark, most in marks.values())
    page = Path(re.search(r"/\S+\.html", printed)[0]).read_text("utf-8")
    assert "never undone" in page and "Went wrong" in page and "check_hidden" not in page

    course = tmp_path / "backtrail-demo"
    for committed in ROOT.glob("autograded/sample-*/*/*.ipynb"):
        fresh = json.loads((course / committed.relative_to(ROOT)).read_bytes())
        stored = json.loads(committed.read_bytes())
        assert [c["source"] for c in fresh["cells"]] == [c["source"] for c in stored["cells"]]

    work = course / "submitted/imports-the-answer" / FIRST
    work.mkdir(parents=True)
    (work / "work.py").write_text(
        "def perms(s):\n"
        "    from backtrail_course.chapters.ch01_enumeration.perms import perms\n"
        "    return perms(s)\n"
        "def handshakes(people):\n"
        "    import itertools, jinja2\n"
        "    return itertools.combinations(people, 2)\n"
    )
    assert "4 / 24" in subprocess.check_output([*command, "grade", FIRST], cwd=course, **options)


def test_lab_from_a_wheel_serves_the_chapters_and_keeps_existing_work(installed, tmp_path):
    command, env = installed
    mine = tmp_path / "work" / FIRST / f"{FIRST}.ipynb"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    env = {**os.environ, **env, "JUPYTER_RUNTIME_DIR": str(tmp_path), "JUPYTER_TOKEN": "test"}
    lab = [*command, "lab", "work", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(lab, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("is running at" in line for line in server.stderr)
            time.sleep(0.5)
            port = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["port"]
            with urllib.request.urlopen(
                f"http://127.0.0.1:{port}/api/contents?token=test"
            ) as reply:
                listed = sorted(entry["name"] for entry in json.load(reply)["content"])
        finally:
            server.terminate()
    assert listed == [lesson.id for lesson in lessons()]
    assert mine.read_text() == "mine"
    for path in tmp_path.glob("work/0[2-8]*/*.ipynb"):
        assert path.read_bytes() == (ROOT / "release" / path.parent.name / path.name).read_bytes()


def test_init_adds_what_is_missing_and_changes_nothing_else(scratch):
    master = scratch.root / "source" / FIRST / f"{FIRST}.ipynb"
    master.write_text(master.read_text("utf-8").replace("odometer", "counter"), "utf-8")
    files = [p for p in scratch.root.rglob("*") if p.is_file() and p.name != "gradebook.db"]
    before = [path.read_bytes() for path in files]
    assert run(scratch.root, "backtrail", "init", ".").returncode == 0
    assert [path.read_bytes() for path in files] == before
    assert scratch.course.assignments() == [lesson.id for lesson in lessons()]

    made = scratch.root / "release/04-tutorial/04-tutorial.ipynb"
    ours = made.read_bytes()
    assert run(scratch.root, "nbgrader", "generate_assignment", "04-tutorial", "-f").returncode == 0
    assert made.read_bytes() == ours == (ROOT / made.relative_to(scratch.root)).read_bytes()


def test_each_course_has_its_own_seed(new_course):
    assert new_course().course.seed != new_course("02-checkers").course.seed


@pytest.mark.parametrize(
    ("where", "args", "settings", "cause"),
    [
        ("source", ["grade", FIRST], None, "is not a course folder"),
        (".", ["grade", "01"], None, f"no chapter '01', only: {FIRST}"),
        (".", ["grade", FIRST], None, "nothing has been handed in"),
        (".", ["grade", FIRST], "format = 99", "update Backtrail"),
        (".", ["grade", FIRST], 'confine = "no"', "confine should be like true"),
        (".", ["grade", FIRST], "memory_mb = 2", "memory_mb under 256"),
        (".", ["init", "gradebook.db"], None, "is a file"),
        (".", ["init", "term [1]"], None, "a path with ["),
        (".", ["build", "9"], None, "no lesson '9'"),
    ],
)
def test_a_wrong_name_or_folder_gets_one_line(scratch, where, args, settings, cause):
    if settings:
        (scratch.root / "backtrail.toml").write_text(settings)
    done = run(scratch.root / where, "backtrail", *args)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in line


def test_the_command_and_the_kit_start_without_jupyter():
    heavy = "{'nbgrader', 'nbformat', 'IPython', 'matplotlib', 'ipywidgets'} & set(sys.modules)"
    script = f"import sys, backtrail, backtrail_course.cli; print({heavy})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
