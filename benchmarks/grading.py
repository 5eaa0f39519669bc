"""`backtrail grade` against unconfigured nbgrader, on the same notebooks of chapter 04.

Usage: python benchmarks/grading.py [PART ...] [--students N] [--sample N]
It grades a class that is all right, and then the parts: wrong (the default), mixed, loops, scale
and cluster. Whole commands are timed by the wall clock, so run it on a quiet machine.

nbgrader grades a sample of each class, and its time is scaled up, less its start. It runs the
master's own test cells, so the kit stops an endless call after the same 3 s as our grader does, and
explains each failure. nbgrader's own limit of 30 s a cell is left as it is, and is never reached.
"""

import argparse
import ast
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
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
from backtrail_course.grading.records import read_record
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import filled_in, hand_in

LESSON = lesson("04-tutorial")
GRADE = ["-m", "backtrail_course", "grade", LESSON.id]
AUTOGRADE = ["-m", "nbgrader", "autograde", LESSON.id]
PARTS = ["wrong", "mixed", "loops", "scale", "cluster"]
ENDLESS = "def color_map(graph, k):\n    while True:\n        colours = []"
LIMIT = max(each.seconds for each in LESSON.exercises)


class Timing(NamedTuple):
    seconds: float
    grader_mb: float
    all_mb: float  # with its warm process and workers; shared pages count in each


Chooser = Callable[[Exercise, Random], Variant | None]  # None: the reference solver


def reference(exercise: Exercise, rng: Random) -> None:
    return None


def any_right(exercise: Exercise, rng: Random) -> Variant | None:
    """Any kept right answer, slow ones included."""
    return rng.choice([None, *exercise.right])


def a_third_wrong(exercise: Exercise, rng: Random) -> Variant | None:
    """Any kept wrong answer a third of the time, runaways included."""
    return rng.choice(exercise.wrong) if rng.random() < 1 / 3 else None


def with_own_names(source: str, number: int) -> str:
    """Return the code with the number after each local variable and inner function."""
    tree = ast.parse(source)
    for function in (each for each in tree.body if isinstance(each, ast.FunctionDef)):
        nodes = list(ast.walk(function))[1:]
        own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
        own -= {n.arg for n in nodes if isinstance(n, ast.arg)}
        own -= {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        new = {name: f"{name}_{number}" for name in own}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = new.get(node.id, node.id)
            elif isinstance(node, ast.FunctionDef):
                node.name = new.get(node.name, node.name)
            elif isinstance(node, ast.Nonlocal):
                node.names = [new.get(name, name) for name in node.names]
    return ast.unparse(tree)


def make_class(root: Path, students: int, choose: Chooser, endless_every: int = 0) -> Path:
    """No two answers have the same syntax tree."""
    course, seen = make_course(root, [LESSON]), set[str]()
    for number in range(students):
        rng = Random(number)
        answers = {each.name: source_of(each, choose(each, rng)) for each in LESSON.exercises}
        if endless_every and number % endless_every == 0:
            answers["color_map"] = ENDLESS
        answers = {name: with_own_names(source, number) for name, source in answers.items()}
        seen.update(answers.values())  # unparsed, so alike exactly if their trees are
        hand_in(course, LESSON.id, f"student-{number}", filled_in(course, LESSON.id, answers))
    assert len(seen) == students * len(LESSON.exercises)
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
    assert process.returncode == 0, command
    return Timing(seconds, *(max(column) / 2**20 for column in zip(*sizes, strict=True)))


def scores(root: Path) -> dict[str, float]:
    with open_course(root).gradebook() as gradebook:
        return {each["student"]: each["score"] for each in gradebook.submission_dicts(LESSON.id)}


class Failures(NamedTuple):
    runaways: int
    functions: int


def failures(root: Path) -> dict[str, Failures]:
    """Return what our grader found in each student's work."""
    course, found = open_course(root), {}
    for student in course.students(LESSON.id):
        record = read_record(course, LESSON.id, student)
        assert record and not record.problem
        failed = [each for mark in record.marks for each in mark.reports if each.fault]
        runaways = sum(each.ending == "too slow" for each in failed)
        found[student] = Failures(runaways, len({each.name for each in failed}))
    return found


def in_words(found: list[Failures]) -> str:
    runaways, functions = map(sum, zip(*found, strict=True))
    return (
        f"{len(found)} students, {functions} of {len(found) * len(LESSON.exercises)} answers "
        f"wrong, {runaways} of them stopped at the time limit"
    )


class Result(NamedTuple):
    ours: float
    nbgrader: float
    runaways: int


def measure(label: str, blank: Path, *options: str, runs: int = 1, sample: int = 0) -> Result:
    """Grade fresh copies of a class, print the median run, and compare with nbgrader's."""
    copies = [Path(shutil.copytree(blank, f"{blank}-{run}")) for run in range(runs)]
    timing = statistics.median_low(timed(root, [*GRADE, *options]) for root in copies)
    found = failures(copies[0])
    print(f"{label}: {in_words(list(found.values()))}")
    print(
        f"  backtrail grade: {timing.seconds:.1f} s; grader {timing.grader_mb:.0f} MB, "
        f"{timing.all_mb:.0f} MB in all",
        flush=True,
    )
    theirs = under_nbgrader(blank, found, scores(copies[0]), sample) if sample else 0
    return Result(timing.seconds, theirs, sum(each.runaways for each in found.values()))


def under_nbgrader(
    root: Path, found: dict[str, Failures], ours: dict[str, float], size: int
) -> float:
    """Return nbgrader's time for the class, from students spread evenly from best to worst."""
    ranked, size = sorted(found, key=found.__getitem__), min(size, len(found))
    sample = [ranked[int((n + 0.5) * len(ranked) / size)] for n in range(size)]
    for student in found.keys() - sample:
        shutil.rmtree(root / "submitted" / student)
    config = (root / "nbgrader_config.py").rename(root / "set-aside")
    taken = timed(root, AUTOGRADE).seconds
    start = timed(root, AUTOGRADE).seconds  # it now passes over everybody
    whole = start + (taken - start) * len(found) / size
    config.rename(root / "nbgrader_config.py")
    theirs = scores(root)
    same = sum(theirs[student] == ours[student] for student in sample)
    print(f"  nbgrader: {whole:.1f} s, from {taken:.1f} s, of which {start:.1f} s is its start")
    print(f"    on {in_words([found[each] for each in sample])}; {same} marks equal ours")
    return whole


def main(folder: Path, parts: list[str], students: int, sample: int) -> None:
    root = make_class(folder / "right", students, reference)
    right = measure("all right", root, runs=3, sample=sample)
    ratios = {"nbgrader / ours, all right": right.nbgrader / right.ours}

    def compare(label: str, root: Path, *options: str, sample: int = 0) -> Result:
        result = measure(label, root, *options, sample=sample)
        ratios[f"nbgrader / ours, {label}"] = result.nbgrader / result.ours
        ratios[f"ours, {label} / all right"] = result.ours / right.ours
        return result

    if "wrong" in parts:
        root = make_class(folder / "wrong", students, a_third_wrong)
        wrong = compare("a third wrong", root, sample=sample)
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        waited = wrong.runaways * LIMIT / (cores or 1)
        print(f"  the time limits alone, {wrong.runaways} of {LIMIT:g} s, take {waited:.1f} s")
        ratios["  the same, less the time limits"] = (wrong.ours - waited) / right.ours
    if "mixed" in parts:
        compare("mixed styles", make_class(folder / "mixed", students, any_right), sample=sample)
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
    print(*(f"{ratio:6.1f}  {what}" for what, ratio in ratios.items() if ratio), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS[:1])
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=25, help="for nbgrader; 0 leaves it out")
    options = parser.parse_args()
    for package in (backtrail, backtrail_course):  # as pip leaves them, and nbgrader
        compileall.compile_dir(package.__path__[0], quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.parts, options.students, options.sample)
