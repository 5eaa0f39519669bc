"""Scratch courses, for tests of the instructor's side."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from backtrail.views.report_layout import as_text
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.course import open_course
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import read_record
from backtrail_course.starting import samples
from backtrail_course.starting.folders import make_course

FIRST = "01-enumeration"


def run(folder, module, *args, env=None):
    """Run `backtrail`, `nbgrader` or another module's command, as a user would."""
    command = [
        sys.executable,
        "-m",
        module.replace("backtrail", "backtrail_course"),
        *map(str, args),
    ]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@dataclass
class Scratch:
    root: Path

    @property
    def course(self):
        return open_course(self.root)

    def notebook(self, chapter=FIRST, **answers):
        """The chapter answered rightly, but for the cells given."""
        right = samples.answers_with(lesson(chapter))
        return samples.filled_in(self.course, chapter, right | answers)

    def hand_in(self, student, notebook, chapter=FIRST):
        return samples.hand_in(self.course, chapter, student, notebook)

    def hand_in_file(self, student, name, content, chapter=FIRST):
        path = self.root / "submitted" / student / chapter / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def grade(self, chapter=FIRST, **options):
        course = self.course
        results = grade_class(
            course, make_plan(course, chapter), course.students(chapter), **options
        )
        return {result.student: result for result in results}

    def scores(self, student, chapter=FIRST):
        """From nbgrader's gradebook, by cell."""
        with self.course.gradebook() as gradebook:
            notebooks = gradebook.find_submission(chapter, student).notebooks
            return {grade.name: grade.score for each in notebooks for grade in each.grades}

    def record(self, student, chapter=FIRST):
        return read_record(self.course, chapter, student)

    def feedback(self, student, chapter=FIRST):
        """Everything that the student is told."""
        record = self.record(student, chapter)
        said = [as_text(report) for mark in record.marks for report in mark.reports]
        said += [": ".join(filter(None, error)) for mark in record.marks for error in mark.errors]
        return "\n".join([*record.notes, *said])


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course with the given chapters: by default the first, or all for "all"."""
    made = {}

    def new(*chapters):
        if chapters not in made:
            chosen = lessons() if chapters == ("all",) else list(map(lesson, chapters or [FIRST]))
            made[chapters] = make_course(tmp_path_factory.mktemp("original"), chosen).root
        root = tmp_path_factory.mktemp("copy") / "course"
        shutil.copytree(made[chapters], root)
        return Scratch(root)

    return new


@pytest.fixture
def scratch(new_course):
    return new_course()
