"""Write an assignment's release, and bring the gradebook into step with its masters."""

from backtrail_course.atomic import write_whole
from backtrail_course.building.release import notebook_text
from backtrail_course.course import Course
from backtrail_course.grading.master_changes import bring_up_to_date
from backtrail_course.grading.plan import make_plan


def write_release(course: Course, assignment: str) -> float:
    """Do what `nbgrader generate_assignment --force` does, and return the assignment's points."""
    plan = make_plan(course, assignment)
    with course.gradebook() as gradebook:
        bring_up_to_date(course, gradebook, plan)
    notebooks = {f"{m.name}.ipynb": notebook_text(m.released).encode() for m in plan.masters}
    folder = course.folder("release", assignment)
    for name, content in (plan.files | notebooks).items():
        write_whole(folder / name, content)
    return plan.points
