"""`backtrail demo`, `lab` and `init`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from backtrail_course.building.lab_defaults import use_lab_defaults
from backtrail_course.course import SETTINGS_FILE, put_scripts_on_path
from backtrail_course.errors import UserError

Folder = Annotated[Path, typer.Argument(metavar="[DIR]")]


def _make_folder(folder: Path) -> Path:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def _make_course_folder(folder: Path) -> Path:
    if {"[", "*"} & set(str(folder.resolve())):
        raise UserError(f"nbgrader finds no notebooks under a path with [ or *: {folder.resolve()}")
    return _make_folder(folder)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an nbgrader course folder, or add what an existing one lacks."""
    root = _make_course_folder(folder)
    from backtrail_course.starting.folders import make_course

    course = make_course(root)
    if "configured" not in course.coursedir.config.Backtrail:
        raise UserError(
            f"{root / 'nbgrader_config.py'} was there already and is unchanged, so nbgrader would "
            "grade unconfined. Put these lines above your own settings in it:\n"
            "    from backtrail_course.grading.plugin import configure\n"
            "    configure(get_config(), __file__)"
        )
    print(f"The course is ready in {root}. Run the instructor's commands, or jupyter lab, there.")


def demo(folder: Folder = Path("backtrail-demo")) -> None:
    """Make a course, grade a sample class in it, and show the marks."""
    root = _make_course_folder(folder)
    handed_in = [path.name for path in root.glob("submitted/*/")]
    if any(not name.startswith("sample-") for name in handed_in):
        raise UserError(f"{folder} holds real submissions: give the demonstration a new folder")
    from backtrail_course.authoring.built_in import defaults, lesson
    from backtrail_course.starting.demonstration import run_demonstration

    chosen = defaults("demo")
    page = run_demonstration(root, lesson(chosen["chapter"]), chosen["student"])
    print(f"\nOpen a student's feedback in your browser:\n  {page}")
    print(f"Or start on the lessons:\n  {Path(sys.executable).with_name('backtrail')} lab")


def lab(words: Annotated[list[str] | None, typer.Argument(metavar="[DIR]")] = None) -> None:
    """Copy the chapters to a folder, keeping any work there, and open JupyterLab on it.

    DIR is by default the work folder that you are in, or else backtrail-work.
    Other options, such as --no-browser or --port=8899, go to JupyterLab.
    """
    from backtrail_course.starting.work_folder import folder_and_options

    folder, options = folder_and_options(words or [])
    root = _make_folder(folder)
    if (root / SETTINGS_FILE).exists():
        raise UserError(f"{folder} is a course folder: run jupyter lab there, or name another")
    from backtrail_course.authoring.built_in import lessons

    paths = {lesson: root / lesson.id / f"{lesson.id}.ipynb" for lesson in lessons()}
    for lesson, path in paths.items():
        if not path.exists():
            from backtrail_course.building.release import student_copy
            from backtrail_course.starting.folders import create

            create(path, student_copy(lesson))
    latest = max(paths.values(), key=lambda path: path.stat().st_mtime)
    opened = [path for path in paths.values() if (path.parent / ".ipynb_checkpoints").exists()]
    first = latest if latest in opened else next(iter(paths.values()))
    print(f"Your notebooks are in {root}. Press Ctrl-C here when you are done.", flush=True)
    put_scripts_on_path()
    use_lab_defaults()
    os.chdir(root)
    command = [sys.executable, "-m", "jupyterlab", *options]
    command.append(f"--LabApp.default_url=/lab/tree/{first.relative_to(root).as_posix()}")
    if os.name != "posix":
        raise typer.Exit(subprocess.call(command))
    if os.geteuid() == 0:  # as in a container, where Jupyter would refuse to start
        command.append("--allow-root")
    os.execv(sys.executable, command)
