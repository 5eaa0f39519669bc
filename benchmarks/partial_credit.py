"""What partial credit gives each kept wrong answer, and each answer that ignores its input.

Usage: python benchmarks/partial_credit.py [CHAPTER ...]
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.tasks import task_of
from backtrail_course.course import SETTINGS_FILE, open_course
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import CellMark, read_record
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import answers_with, filled_in, hand_in

CONSTANTS = ("[]", "None", "True", "False")


def marks(root: Path, chapter: Lesson) -> Iterator[tuple[str, str, list[CellMark]]]:
    """Yield "wrong" or "constant", the answer's name, and the marks of its exercise's cells."""
    make_course(root, [chapter])
    (root / SETTINGS_FILE).write_text(f'format = 2\npartial_credit = ["{chapter.id}"]')
    course, right = open_course(root), answers_with(chapter)
    tried = {}
    for exercise in (each for each in chapter.exercises if not task_of(each).optional):
        name = exercise.name
        answers = [("wrong", source_of(exercise, variant)) for variant in exercise.wrong]
        answers += [("constant", f"def {name}(*a, **k):\n    return {c}") for c in CONSTANTS]
        for number, (kind, source) in enumerate(answers):
            # The others are left blank, but for those that it may call.
            needed = {key: text for key, text in right.items() if key in source}
            while more := {
                key: text
                for key, text in right.items()
                if key not in needed and any(key in each for each in needed.values())
            }:
                needed |= more
            notebook = filled_in(course, chapter.id, needed | {name: source})
            hand_in(course, chapter.id, f"{name}-{number}", notebook)
            tried[f"{name}-{number}"] = kind, name
    list(grade_class(course, make_plan(course, chapter.id), list(tried)))
    for student, (kind, name) in tried.items():
        record = read_record(course, chapter.id, student)
        assert record and not record.problem, student
        yield kind, student, [m for m in record.marks if m.reports and m.reports[0].name == name]


def main(chapters: list[Lesson]) -> None:
    spread: Counter[int] = Counter()
    constants, earning = 0, []
    for chapter in chapters:
        with tempfile.TemporaryDirectory() as folder:
            for kind, student, cells in marks(Path(folder), chapter):
                [check] = [cell for cell in cells if cell.reports[0].part == "check"]
                if kind == "constant":
                    constants += 1
                    earning += [f"{chapter.id} {student}"] * any(cell.score for cell in cells)
                elif check.status != "passed":  # the others fail only a pruning part
                    spread[round(100 * (check.score or 0) / check.points)] += 1
    print(f"Wrong answers: {spread.total()}")
    for share in range(0, 101, 10):
        print(f"  {share:3}%: {spread[share]}")
    print(f"Constant answers: {constants}, of which earn anything: {len(earning)}", *earning)


if __name__ == "__main__":
    main(list(map(lesson, sys.argv[1:])) or lessons())
