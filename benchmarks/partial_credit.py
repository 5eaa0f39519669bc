"""What partial credit gives wrong answers of each sort, and answers that ignore their input.

    python benchmarks/partial_credit.py answers.jsonl [--each]

A line of the file has `id`, `chapter`, `name`, `kind` ("wrong" counts), `sort` and `code`.
"""

import argparse
import json
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.tasks import task_of
from backtrail_course.course import SETTINGS_FILE, open_course
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import read_record
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import answers_with, filled_in, hand_in

CONSTANTS = ("[]", "None", "True", "False")


class WrongAnswer(NamedTuple):
    id: str
    name: str
    sort: str
    code: str


def answers_for(chapter: Lesson, path: Path) -> Iterator[WrongAnswer]:
    """Yield the file's wrong answers and the constants, for each exercise with points."""
    rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    for name in (each.name for each in chapter.exercises if not task_of(each).optional):
        for row in rows:
            if (row["chapter"], row["name"], row["kind"]) == (chapter.id, name, "wrong"):
                yield WrongAnswer(row["id"], name, row["sort"], row["code"])
        for number, constant in enumerate(CONSTANTS):
            code = f"def {name}(*a, **k):\n    return {constant}"
            yield WrongAnswer(f"{name}-{number}", name, "constant", code)


def shares(root: Path, chapter: Lesson, answers: list[WrongAnswer]) -> Iterator[float]:
    """Grade each answer as a hand-in of its own, and yield the share of its check's points."""
    make_course(root, [chapter])
    (root / SETTINGS_FILE).write_text(f'format = 3\npartial_credit = ["{chapter.id}"]')
    course, right = open_course(root), answers_with(chapter)
    for answer in answers:
        cells = {answer.name: answer.code}  # the others are blank, but for those that it may call
        while more := {
            name: text
            for name, text in right.items()
            if name not in cells and any(name in each for each in cells.values())
        }:
            cells |= more
        hand_in(course, chapter.id, answer.id, filled_in(course, chapter.id, cells))
    list(grade_class(course, make_plan(course, chapter.id), [each.id for each in answers]))
    for answer in answers:
        record = read_record(course, chapter.id, answer.id)
        assert record and not record.problem, answer.id
        check = next(m for m in record.marks if m.reports and m.reports[0].name == answer.name)
        yield (check.score or 0) / check.points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--each", action="store_true", help="list every answer's credit")
    options = parser.parse_args()
    earned = defaultdict(list)
    for chapter in lessons():
        if answers := list(answers_for(chapter, options.file)):
            with tempfile.TemporaryDirectory() as folder:
                for answer, share in zip(
                    answers, shares(Path(folder), chapter, answers), strict=True
                ):
                    earned[answer.sort].append(round(100 * share))
                    if options.each and answer.sort != "constant":
                        print(answer.id, answer.name, answer.sort, f"{share:.0%}", flush=True)
    for sort, each in earned.items():
        print(
            f"{sort}: {len(each)} answers, median {statistics.median(each):g}%, "
            f"from {min(each)}% to {max(each)}%; {sum(p >= 60 for p in each)} earn 60% or more, "
            f"and {sum(p <= 20 for p in each)} earn 20% or less"
        )


if __name__ == "__main__":
    main()
