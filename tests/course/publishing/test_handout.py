import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import nbformat
import pytest
from jupyterlab_server.settings_utils import _get_overrides
from packaging.requirements import Requirement

from backtrail.core.values import dumps
from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.authoring.cases import hidden_cases, visible_cases, without_repeats
from backtrail_course.building import kit
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.kit import kit_wheel
from backtrail_course.building.master import master
from backtrail_course.building.writing import files_under
from backtrail_course.course import SEED_FILE
from backtrail_course.errors import UserError
from backtrail_course.publishing.handout import write_handout
from backtrail_course.starting.folders import make_course

REPOSITORY = Path(__file__).parents[3]
FIRST = "01-enumeration/01-enumeration.ipynb"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


# From pip-freeze.txt in googlecolab/backend-info, at commit 003ff57.
COLAB = {
    "anywidget": "0.9.21",
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "matplotlib": "3.10.0",
    "pillow": "11.3.0",
    "traitlets": "5.7.1",
}


def run(*command, cwd, **settings):
    env = ENVIRONMENT | settings
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)


def commands_in(text):
    return "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines()


def lend_packages(folder):
    """Link all that is installed here, but for Backtrail, into the environment in `folder`."""
    packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": folder}))
    present = {path.name.partition("-")[0] for path in packages.iterdir()}
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        is_wanted = "backtrail" not in path.name and path.suffix != ".pth"
        if is_wanted and path.name.partition("-")[0] not in present:
            (packages / path.name).symlink_to(path)
    return packages


def python_with(project, folder):
    """A new environment with the project's wheel, and no other part of Backtrail."""
    venv.create(folder, symlinks=True)
    packages = lend_packages(folder)
    if project:
        built = run(
            sys.executable, "-m", "hatchling", "build", "-twheel", "-d", folder, cwd=project
        )
        assert built.returncode == 0, built.stderr
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(packages)
    return folder / "bin/python"


def executed(python, notebook, folder):
    """The outputs of each cell, up to the first error, in a kernel of that Python."""
    nbformat.write(notebook, folder / "mine.ipynb")
    script = (
        "import nbclient, nbformat, json, jupyter_client.kernelspec as specs\n"
        "specs.KernelSpecManager.kernel_dirs = []\n"
        "notebook = nbformat.read('mine.ipynb', 4)\n"
        "try: nbclient.execute(notebook)\n"
        "finally: print(json.dumps([c.get('outputs', []) for c in notebook.cells]))"
    )
    return [
        out for cell in json.loads(run(python, "-c", script, cwd=folder).stdout) for out in cell
    ]


@pytest.fixture(scope="module")
def staff(tmp_path_factory):
    return python_with(REPOSITORY, tmp_path_factory.mktemp("staff"))


@pytest.fixture(scope="module")
def handout(staff, tmp_path_factory):
    """As a student has it: made by an installed wheel, far from the checkout, and unzipped."""
    made, unzipped = tmp_path_factory.mktemp("made"), tmp_path_factory.mktemp("unzipped")
    done = run(staff, "-m", "backtrail_course", "handout", "week1", cwd=made)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(made / "week1.zip") as archive:
        archive.extractall(unzipped)
    assert files_under(unzipped / "week1") == files_under(made / "week1")
    return unzipped / "week1"


@pytest.fixture(scope="module")
def terminal(tmp_path_factory):
    """Runs a line as typed, on a system that has `python3`, no `python`, and no network."""
    programs = tmp_path_factory.mktemp("programs")
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    return lambda line, cwd: run("/bin/sh", "-c", line, cwd=cwd, PATH=programs, PIP_NO_INDEX="1")


@pytest.fixture(scope="module")
def student(handout, terminal, tmp_path_factory):
    """The start page's own commands, with other projects' packages in place beforehand."""
    folder = shutil.copytree(handout, tmp_path_factory.mktemp("student") / "my handout")
    make, install, start, *_ = commands_in((folder / "README.md").read_text("utf-8"))
    assert terminal(make, folder).returncode == 0
    lend_packages(folder / ".venv")
    for line in (install, f"{start} --version"):
        done = terminal(line, folder)
        assert done.returncode == 0, done.stderr
    return folder / ".venv/bin/python"


def test_the_wheel_has_every_file_that_publishing_reads(staff):
    installed = next(staff.parents[1].glob("lib/*/site-packages/backtrail_course"))
    for package in ("publishing", "building"):
        ours = files_under(REPOSITORY / "lib/backtrail_course" / package)
        wanted = {name for name in ours if "node_modules" not in name}
        assert files_under(installed / package).keys() == wanted


def test_it_holds_the_notebooks_the_kit_a_start_page_and_the_plain_files(handout):
    files = files_under(handout)
    notebooks = {f"{each.id}/{each.id}.ipynb" for each in lessons()}
    plain = {"04-tutorial/constraints.py", "05-rooks-queens/verifyNQueens.py"}
    assert files.keys() == {"README.md", "requirements.txt", kit_wheel()[0], *notebooks, *plain}
    assert all(name.partition("/")[0] in files["README.md"].decode() for name in notebooks)


def test_the_kit_asks_for_nothing_that_colab_lacks(handout):
    [found] = distributions(path=[str(next(handout.glob("*.whl")))])
    needed = list(map(Requirement, found.requires))
    assert {each.name for each in needed} == COLAB.keys()
    assert [each for each in needed if COLAB[each.name] not in each.specifier] == []


def test_a_changed_kit_has_another_version_so_that_pip_installs_it(monkeypatch):
    before, package = kit_wheel(), kit.kit_package()
    assert kit_wheel() == before
    monkeypatch.setattr(kit, "kit_package", lambda: package | {"backtrail/py.typed": b" "})
    assert kit_wheel()[0] != before[0]


def test_the_kit_numbers_the_lines_of_cells(student):
    overrides, _ = _get_overrides(str(student.parents[1] / "share/jupyter/lab/settings"))
    assert overrides["@jupyterlab/notebook-extension:tracker"]["codeCellConfig"]["lineNumbers"]


def test_the_plain_files_run_as_the_handout_gives_them(handout, terminal):
    typed = [(line, handout) for line in commands_in((handout / "README.md").read_text())[3:]]
    assert len(typed) == len(list(handout.glob("*/*.py")))
    for path in [*handout.glob("*/*.py"), *handout.glob("*/*.ipynb")]:
        pattern = r"(?:^    |`|check it: )(python3? (?:-m \w+ )?\w+\.py(?: \w+)?)"
        lines = dict.fromkeys(re.findall(pattern, path.read_text("utf-8"), re.M))
        # The tasks' numbers differ only in a word that test_plain.py covers.
        typed += [(line, path.parent) for line in lines if not re.search(r" (?!1$)\d+$", line)]
    assert ("python3 verifyNQueens.py", handout / "05-rooks-queens") in typed
    for line, folder in typed:
        done = terminal(line, folder)
        assert (line, done.returncode, done.stderr) == (line, 1, "")
        assert "not started" in done.stdout and "Points so far: 0 of" in done.stdout


def test_it_holds_no_solution_and_no_hidden_test(handout, everything_in, solutions_in):
    texts = everything_in(files_under(handout))
    assert solutions_in(texts) == {}
    assert "04-tutorial/constraints.py (packed)" in dict(texts)
    assert f"{kit_wheel()[0]}/backtrail/catalog.py" in dict(texts)
    for marker in ("BEGIN SOLUTION", "HIDDEN TESTS", "check_hidden", "import backtrail_course"):
        assert [where for where, text in texts if marker in text] == []


def test_a_student_finishes_a_chapter_without_the_staff_package(student, handout, tmp_path):
    refusal = run(student, "-c", "import backtrail, backtrail_course", cwd=tmp_path).stderr
    assert "No module named 'backtrail_course'" in refusal
    chapter, notebook = lesson("01-enumeration"), nbformat.read(handout / FIRST, 4)
    for cell in notebook.cells:
        if grade_id(cell) in chapter.exercise_names:
            cell.source = source_of(chapter.exercise(grade_id(cell)))
    outputs = executed(student, notebook, tmp_path)
    assert [out for out in outputs if out["output_type"] == "error"] == []
    shown = ["".join(out.get("data", {}).get("text/html", "")) for out in outputs]
    for name in chapter.exercise_names:
        assert any(f"{name}: passed" in html for html in shown)
    assert any("bt-embed" in html and "def perms" in html for html in shown)
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)
    assert f"Points so far: {points:g} of {points:g}" in shown[-1]
    assert any(html.startswith("<img") and "your perms" in html for html in shown)


def test_without_the_kit_the_first_cell_says_how_to_install_it(handout, tmp_path):
    python = python_with(None, tmp_path / "environment")
    outputs = executed(python, nbformat.read(handout / FIRST, 4), tmp_path)
    (error,) = [out for out in outputs if out["output_type"] == "error"]
    pattern = error["evalue"].partition("%pip install ")[2].split()[0]
    assert len(list(handout.glob(pattern))) == 1
    assert "Colab" in error["evalue"] and "README.md" in error["evalue"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = tmp_path / "course"
    root.mkdir()
    monkeypatch.chdir(root)
    return make_course(root, [lesson("01-enumeration")])


def test_a_course_hands_out_its_own_release(course, tmp_path, capsys, everything_in):
    released = course.root / "release" / FIRST
    released.write_bytes(released.read_bytes().replace(b"About two hours", b"Due on Friday"))
    for name in (
        *("release/essay/essay.ipynb", "release/essay/words.txt", "source/exam/exam.ipynb"),
        "release/essay/.ipynb_checkpoints/essay-checkpoint.ipynb",
    ):
        (course.root / name).parent.mkdir(exist_ok=True)
        (course.root / name).write_text(nbformat.writes(nbformat.v4.new_notebook()))
    write_handout(tmp_path / "out")
    files = files_under(tmp_path / "out")
    assert b"Due on Friday" in files[FIRST]
    given = {name for name in files if name not in (kit_wheel()[0], "requirements.txt")}
    assert given == {"README.md", FIRST, "essay/essay.ipynb", "essay/words.txt"}
    assert not list((tmp_path / "out").rglob(".ipynb_checkpoints"))
    assert "left out: exam" in capsys.readouterr().out

    everything = "".join(text for _, text in everything_in(files))
    assert (course.root / SEED_FILE).read_text().strip() not in everything
    exercise = lesson("01-enumeration").exercise("handshakes")
    visible = visible_cases(exercise, "check")
    hidden = without_repeats(hidden_cases(exercise, "check", course.seed), visible)
    assert dumps(visible[-3].args) in everything
    assert dumps(hidden[-1].args) not in everything


def test_a_course_refuses_to_hand_out_a_master_or_nothing(course, tmp_path):
    with pytest.raises(UserError, match="for a chapter"):
        write_handout(Path("release/handout"))
    nbformat.write(master(lesson("01-enumeration")), course.root / "release" / FIRST)
    with pytest.raises(UserError, match="still holds a solution"):
        write_handout(tmp_path / "out")
    (course.root / "release" / FIRST).unlink()
    with pytest.raises(UserError, match="nothing is released"):
        write_handout(tmp_path / "out")
    assert not (tmp_path / "out").exists()
