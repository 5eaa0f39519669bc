"""Write an assignment's release, and bring the gradebook into step with its masters."""

from backtrail_course.atomic import write_whole
from backtrail_course.building.release import notebook_text
from backtrail_course.building.release_files import kept_back, on_extra_files, withdraw_gone
from backtrail_course.course import Course
from backtrail_course.grading.master_changes import bring_up_to_date
from backtrail_course.grading.plan import Plan, make_plan


def write_release(course: Course, assignment: str, plan: Plan | None = None) -> list[str]:
    """Do what `nbgrader generate_assignment --force` does, and return lines on what goes out."""
    plan = plan or make_plan(course, assignment)
    with course.gradebook() as gradebook:
        bring_up_to_date(course, gradebook, plan)
    notebooks = {f"{m.name}.ipynb": notebook_text(m.released).encode() for m in plan.masters}
    secret, folder = kept_back(course, assignment), course.folder("release", assignment)
    files = {name: data for name, data in plan.files.items() if name not in secret} | notebooks
    removed = withdraw_gone(course, assignment)
    for name, content in files.items():
        write_whole(folder / name, content)
    path = (folder / f"{assignment}.ipynb").relative_to(course.root).as_posix()
    built = f"Built {assignment}, out of {plan.points:g} points. Students get {path}"
    return [*secret.values(), *removed, built, *on_extra_files(assignment, files)]
