"""The hidden test of a master's cell, as nbval and an unconfigured nbgrader run it."""

from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from backtrail.catalog import task_for
from backtrail.checking import CheckFailed, show_report
from backtrail.core.outcomes import Function
from backtrail.core.reports import blocked_by
from backtrail.running.trial import try_cases
from backtrail.views.report_layout import headline
from backtrail_course.authoring.cases import PUBLIC_SEED, hidden_cases
from backtrail_course.authoring.loading import load_exercise
from backtrail_course.authoring.locations import find_exercise
from backtrail_course.authoring.tasks import task_of
from backtrail_course.course import SEED_FILE


def check_hidden(chapter: str, name: str, part: str, fn: Function) -> None:
    """Check the function on hidden cases. Backtrail's grader only reads this call."""
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((each for each in folders if (each / SEED_FILE).is_file()), None)
    seed = (root / SEED_FILE).read_text("ascii").strip() if root else PUBLIC_SEED
    file = find_exercise(chapter, name, root)
    with chdir(file.path.parent):
        exercise = load_exercise(file)
        cases = {each: hidden_cases(exercise, each, seed) for each in ("check", part)}
    task = task_of(exercise)
    if known := task_for(fn):  # the notebook may give other points
        task = replace(task, points=known.points)
    report = try_cases(fn, task, "check", cases["check"])
    if part != "check":
        report = blocked_by(report, part) or try_cases(fn, task, part, cases[part])
    if report.status != "passed" and not report.optional:
        show_report(report)
        raise CheckFailed(headline(report))
