import csv
import io
import zipfile
from contextlib import chdir

import nbformat
import pytest
from typer.testing import CliRunner

from backtrail_course.cli import app
from courses import FIRST

WORKSHEET = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]


class Term:
    """A scratch course with the first and fifth chapters, and the files that an LMS would give."""

    def __init__(self, scratch):
        self.scratch, self.root = scratch, scratch.root

    def run(self, *args):
        with chdir(self.root):
            result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def write(self, name, text):
        (self.root / name).write_bytes(text.encode())
        return self.root / name

    @staticmethod
    def zipped(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return content.getvalue()

    def download(self, files):
        (self.root / "download.zip").write_bytes(self.zipped(files))
        return self.root / "download.zip"

    def worksheet(self, *people):
        """Each is a participant number, a name, an e-mail address and a time."""
        text = io.StringIO()
        rows = [
            [f"Participant {number}", name, email, "Submitted", "", "100.00", "Yes", when, "-", ""]
            for number, name, email, when in people
        ]
        csv.writer(text).writerows([WORKSHEET, *rows])
        return self.write("worksheet.csv", "\ufeff" + text.getvalue())

    def collect(self, files, roster=None, *options, chapter=FIRST):
        options = [*options, *(["--roster", roster] if roster else [])]
        return self.run("collect", chapter, self.download(files), *options)

    def files(self, folder="submitted"):
        paths = sorted(path for path in (self.root / folder).rglob("*") if path.is_file())
        return {p.relative_to(self.root / folder).as_posix(): p.read_bytes() for p in paths}

    def enter(self, student, share=1.0, when=None, chapter=FIRST):
        """Marks as unconfigured nbgrader leaves them: in the gradebook, with no record."""
        folder = self.root / "submitted" / student / chapter
        folder.mkdir(parents=True, exist_ok=True)
        if when:
            (folder / "timestamp.txt").write_text(f"{when} UTC")
        self._enter([student], share, chapter)

    def enter_all(self, share=1.0):
        self._enter(self.scratch.course.students(FIRST), share, FIRST)

    def _enter(self, students, share, chapter):
        with self.scratch.course.gradebook() as gradebook, gradebook.db.no_autoflush:
            for student in students:
                gradebook.update_or_create_student(student)
                submission = gradebook.update_or_create_submission(chapter, student)
                for grade in submission.notebooks[0].grades:
                    grade.auto_score = share * grade.max_score
                    grade.needs_manual_grade = not grade.max_score
            gradebook.db.commit()

    def mark_by_hand(self, student, name, score, comment=None, chapter=FIRST):
        with self.scratch.course.gradebook() as gradebook:
            grade = gradebook.find_grade(f"{name}-check", chapter, chapter, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            gradebook.find_comment(name, chapter, chapter, student).manual_comment = comment
            gradebook.db.commit()

    def declare_exam(self):
        master = self.root / "source" / FIRST / f"{FIRST}.ipynb"
        notebook = nbformat.read(master, 4)
        notebook.metadata.backtrail.exam = True
        nbformat.write(notebook, master)

    def rows(self, name, key, separator=","):
        with (self.root / name).open(encoding="utf-8-sig", newline="") as file:
            return {row[key]: row for row in csv.DictReader(file, delimiter=separator)}

    def table(self, chapter=FIRST):
        self.run("export", chapter, "--output", "marks.csv")
        return self.rows("marks.csv", "student")


@pytest.fixture
def term_in():
    return Term


@pytest.fixture
def term(new_course):
    return Term(new_course(FIRST, "05-rooks-queens"))
