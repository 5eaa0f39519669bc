"""How long does a student wait for a failed `check`, with its report and replay?

Usage: python benchmarks/failed_check.py [CHAPTER ...]
Each chapter's released notebook runs in a real kernel, with right answers. Then each kept wrong
answer is put in and checked. The wait lasts until the kernel has sent its last output.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
from jupyter_client.manager import start_new_kernel
from psutil import Process

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.cell_roles import grade_id

RELEASE = Path(__file__).parents[1] / "release"


class Wait(NamedTuple):
    seconds: float
    processor: float  # the kernel's, which a busy machine does not stretch


def waits(lesson: Lesson, folder: str) -> Iterator[Wait]:
    manager, client = start_new_kernel(cwd=folder)
    kernel = Process(manager.provisioner.pid)  # type: ignore[union-attr]

    def run(source: str) -> str:
        """Run a cell, and return all that it put out."""
        outputs: list[Any] = []
        client.execute_interactive(source, output_hook=outputs.append, timeout=300)
        return str([each["content"] for each in outputs])

    try:
        right = {each.name: source_of(each) for each in lesson.exercises}
        for cell in nbformat.read(RELEASE / lesson.id / f"{lesson.id}.ipynb", 4).cells:
            if cell.cell_type == "code":
                run(right.get(grade_id(cell), cell.source))
        for exercise in lesson.exercises:
            for wrong in exercise.wrong:
                run(source_of(exercise, wrong))
                started, worked = time.perf_counter(), sum(kernel.cpu_times()[:2])
                said = run(f"backtrail.check({exercise.name}, {wrong.part!r})")
                yield Wait(time.perf_counter() - started, sum(kernel.cpu_times()[:2]) - worked)
                assert "not right yet" in said, (exercise.name, wrong.label, said[:500])
            run(right[exercise.name])
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def summary(label: str, found: list[Wait]) -> str:
    seconds, processor = zip(*found, strict=True)
    return (
        f"{label}: {len(found)} failed checks, median {statistics.median(seconds):.2f} s "
        f"({statistics.median(processor):.2f} s of processor time), "
        f"nine in ten within {statistics.quantiles(seconds, n=10)[-1]:.2f} s"
    )


if __name__ == "__main__":
    every: list[Wait] = []
    for each in lessons():
        if each.id in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as scratch:
                every += (found := list(waits(each, scratch)))
            print(summary(each.id, found), flush=True)
    print(summary("all", every))
