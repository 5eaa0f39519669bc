"""Fill a folder for a student or for an instructor. No file that exists is ever overwritten."""

from pathlib import Path

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeFactory

from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_path, notebook_text
from backtrail_course.course import Course, open_course, provide_seed
from backtrail_course.grading.master_changes import bring_up_to_date
from backtrail_course.grading.plan import make_plan


def create(path: Path, text: str) -> bool:
    """Write the file, unless it exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True


def make_course(root: Path, chosen: list[Lesson] | None = None) -> Course:
    provide_seed(root)
    for template in Path(__file__).with_name("files").glob("[!.]*"):
        create(root / template.name.removesuffix(".txt"), template.read_text(encoding="utf-8"))
    course = open_course(root)
    course.folder("submitted", ".").mkdir(exist_ok=True)
    with course.gradebook() as gradebook:
        for lesson in chosen or lessons():
            source = notebook_path(course.folder("source", "."), lesson.id)
            create(source, notebook_text(master(lesson)))
            plan = make_plan(course, lesson.id)
            if not course.students(lesson.id):  # or marks could move: grading says whose do
                bring_up_to_date(course, gradebook, plan)
            blank = next(each.released for each in plan.masters if each.name == lesson.id)
            path = notebook_path(course.folder("release", "."), lesson.id)
            if create(path, notebook_text(blank)):
                _offer_locally(course, lesson.id)
    return course


def _offer_locally(course: Course, assignment: str) -> None:
    """Fill the assignment list, but never an exchange that real students can see."""
    app = course.coursedir.parent
    exchange = course.root / "exchange"
    offered = exchange / course.coursedir.course_id / "outbound" / assignment
    if app.config.Exchange.get("root") == str(exchange) and not offered.exists():
        exchange.mkdir(exist_ok=True)
        exchange.chmod(0o777)  # nbgrader insists; the course folder's own mode still guards it
        course.coursedir.assignment_id = assignment
        context = {"coursedir": course.coursedir, "authenticator": Authenticator(parent=app)}
        ExchangeFactory(parent=app).ReleaseAssignment(parent=app, **context).start()
