"""nbgrader's Generate Feedback and Release Feedback, as commands and as formgrader's buttons."""

from fnmatch import filter as matching
from logging import Logger
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.gradebook_copies import update_gradebook
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import changing_ledger
from backtrail_course.lms.files.back_end import Files
from backtrail_course.reports.feedback import send_pages, write_pages
from backtrail_course.wording import printable


def chosen_assignments(course: Course) -> list[str]:
    wanted = course.coursedir.assignment_id
    found = matching(course.assignments(), wanted) or [course.require(wanted)]
    return [each for each in found if course.students(each)] or found


def generate_feedback(course: Course, log: Logger) -> None:
    pages = [_write(course, assignment, log) for assignment in chosen_assignments(course)]
    if not any(pages):
        raise UserError("no feedback was made: only graded work gets a page")


def _write(course: Course, assignment: str, log: Logger) -> dict[str, Path]:
    chosen, plan = course.chosen_students(assignment), make_plan(course, assignment)
    with changing_ledger(course) as ledger:
        update_gradebook(course, ledger, assignment)
        term = Term(course, ledger)
        results = {key: each for key, each in term.results(plan).items() if key in chosen}
        pages = write_pages(term, plan, results)
        if course.coursedir.student_id == "*":
            for line in send_pages(Files(course, assignment), term, plan, results, pages):
                log.warning("Not in the zip for Moodle: %s", printable(line))
    for student, result in results.items():
        if student not in pages:
            log.warning("No page for %s", printable(result.why_blank))
        elif result.score is None:
            log.warning("No mark on the page of %s", printable(result.why_blank))
        elif copied := ", ".join(result.mark.copied):
            log.warning("Copied from a partner: %s", printable(f"{student}: {copied}"))
    log.info("Pages written for %s: %d.", assignment, len(pages))
    return pages


class ReleaseFeedback(ExchangeReleaseFeedback):  # type: ignore[misc]
    """Makes each page afresh, and takes back from the exchange one whose mark no longer stands."""

    def copy_files(self) -> None:
        course = Course(self.coursedir)
        try:
            if not sum(self._release(course, each) for each in chosen_assignments(course)):
                raise UserError("nothing was released: no work from the exchange is graded")
        except UserError as error:
            self.fail(str(error))

    def _release(self, course: Course, assignment: str) -> int:
        """Return the number of students served."""
        pages, served = _write(course, assignment, self.log), 0
        for student in course.chosen_students(assignment):
            places, who = self._places(course, assignment, student), printable(student)
            for place in places:
                if student in pages:
                    write_whole(place, pages[student].read_bytes())
                    place.chmod(0o664 if self.coursedir.groupshared else 0o644)
                else:
                    place.unlink(missing_ok=True)
            if student in pages and places:
                served += 1
                self.log.info("Feedback released to %s.", who)
            elif student in pages:
                page = printable(str(pages[student].relative_to(course.root)))
                self.log.warning("%s sent no notebook through the exchange: send %s.", who, page)
        return served

    def _places(self, course: Course, assignment: str, student: str) -> list[Path]:
        """Return the files that `fetch_feedback` looks for: one per notebook, as it was sent."""
        submitted = course.folder("submitted", assignment, student)
        if not (secret := _secret_in(submitted)):
            return []
        # The instructor may have renamed the collected file.
        inbound = Path(self.course_path, "inbound").glob("*")
        sent = [each for each in inbound if each.name.startswith(f"{student}+{assignment}+")]
        folders = [submitted, *(each for each in sent if _secret_in(each) == secret)]
        names = {path.stem for folder in folders for path in folder.glob("[!.]*.ipynb")}
        hashes = (notebook_hash(secret=secret, notebook_id=name) for name in names)
        return [Path(self.dest_path, f"{each}.html") for each in hashes]


def _secret_in(folder: Path) -> str:
    try:
        return (folder / "submission_secret.txt").read_text("ascii")
    except (OSError, ValueError):
        return ""
