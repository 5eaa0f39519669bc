"""`backtrail grade` against unconfigured nbgrader, on the same notebooks of chapter 04.

Usage: python benchmarks/grading.py [PART ...] [--students N]
The parts are reference, mixed, wrong, loops, scale and cluster.
Each part times whole commands by the wall clock, so run it on a quiet machine.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil

import backtrail
import backtrail_course
from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.course import open_course
from backtrail_course.exercise import Exercise, Variant
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import filled_in, hand_in

LESSON = lesson("04-tutorial")
GRADE = ["-m", "backtrail_course", "grade", LESSON.id]
PARTS = ["reference", "mixed", "wrong", "loops", "scale", "cluster"]
UNDIAGNOSED = """
from backtrail_course import cli
from backtrail_course.grading import judging
assert judging._explain
judging._explain = lambda *args: None
cli.main()
"""
ENDLESS = "def color_map(graph, k):\n    while True:\n        pass"


class Timing(NamedTuple):
    seconds: float
    grader_mb: float
    all_mb: float  # with its warm processes and workers; shared pages count in each


Chooser = Callable[[Exercise, Random], Variant | None]  # None: the reference solver


def reference(exercise: Exercise, rng: Random) -> None:
    return None


def any_right(exercise: Exercise, rng: Random) -> Variant | None:
    """Any kept right answer, slow ones included."""
    return rng.choice([None, *exercise.right])


def a_third_wrong(exercise: Exercise, rng: Random) -> Variant | None:
    return rng.choice(exercise.wrong) if rng.random() < 1 / 3 else None


def make_class(root: Path, students: int, choose: Chooser, endless_every: int = 0) -> Path:
    """No two students have the same text for an answer."""
    course = make_course(root, [LESSON])
    for number in range(students):
        rng = Random(number)
        answers = {
            each.name: f"{source_of(each, choose(each, rng))}  # {number}"
            for each in LESSON.exercises
        }
        if endless_every and number % endless_every == 0:
            answers["color_map"] = ENDLESS
        hand_in(course, LESSON.id, f"student-{number}", filled_in(course, LESSON.id, answers))
    return root


def timed(root: Path, command: list[str]) -> Timing:
    quiet, sizes, ended = subprocess.DEVNULL, [(0, 0)], threading.Event()

    def watch_memory() -> None:
        while not ended.wait(0.5):  # seldom, since looking takes time from the command
            with suppress(psutil.Error):
                grader = psutil.Process(process.pid)
                each = [one.memory_info().rss for one in [grader, *grader.children(True)]]
                sizes.append((each[0], sum(each)))

    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *command], cwd=root, stdout=quiet, stderr=quiet)
    threading.Thread(target=watch_memory).start()
    process.wait()
    seconds = time.perf_counter() - started
    ended.set()
    return Timing(seconds, *(max(column) / 2**20 for column in zip(*sizes, strict=True)))


def report(label: str, root: Path, command: list[str]) -> float:
    timing = timed(root, command)
    with open_course(root).gradebook() as gradebook:
        marks = gradebook.submission_dicts(LESSON.id)
    full = sum(each["score"] == each["max_score"] for each in marks)
    print(
        f"{label}: {timing.seconds:.1f} s, {timing.seconds / len(marks):.3f} s each, "
        f"{full} of {len(marks)} with full marks; grader {timing.grader_mb:.0f} MB, "
        f"{timing.all_mb:.0f} MB in all",
        flush=True,
    )
    return timing.seconds


def against_nbgrader(label: str, root: Path) -> float:
    stock = Path(shutil.copytree(root, f"{root}-stock"))
    (stock / "nbgrader_config.py").unlink()
    ours = report(label, root, GRADE)
    theirs = report("  unconfigured nbgrader", stock, ["-m", "nbgrader", "autograde", LESSON.id])
    print(f"  {theirs / ours:.1f} times as long")
    return ours


def main(folder: Path, parts: list[str], students: int) -> None:
    first = against_nbgrader if "reference" in parts else partial(report, command=GRADE)
    usual = first("reference answers", make_class(folder / "reference", students, reference))

    def compare(label: str, root: Path, *options: str) -> None:
        print(f"  {report(label, root, [*GRADE, *options]) / usual:.1f} times as long as the first")

    if "mixed" in parts:
        against_nbgrader("mixed styles", make_class(folder / "mixed", students, any_right))
    if "wrong" in parts:
        root = make_class(folder / "wrong", students, a_third_wrong)
        bare = Path(shutil.copytree(root, folder / "undiagnosed"))
        with_it = report("a third wrong", root, GRADE)
        without = report("  without diagnosis", bare, ["-c", UNDIAGNOSED, *GRADE[2:]])
        print(f"  diagnosis makes it {with_it / without:.1f} times as long")
    if "loops" in parts:
        compare("a tenth endless", make_class(folder / "loops", students, reference, 10))
    if "scale" in parts:
        compare("twenty times the class", make_class(folder / "large", 20 * students, reference))
    if "cluster" in parts:
        from distributed import LocalCluster

        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(threads_per_worker=1, **options) as cluster:
            root = make_class(folder / "cluster", students, reference)
            label = f"{len(cluster.workers)} Dask workers"
            compare(label, root, "--scheduler", cluster.scheduler_address)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--students", type=int, default=100)
    options = parser.parse_args()
    for package in (backtrail, backtrail_course):  # as pip leaves them, and nbgrader
        compileall.compile_dir(package.__path__[0], quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.parts, options.students)
