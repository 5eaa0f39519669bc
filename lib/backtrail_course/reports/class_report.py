"""One page on a class's work, for planning the next lecture."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mean, median
from typing import NamedTuple

from backtrail_course.course import Course
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.own_work import Excerpt
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import CellMark
from backtrail_course.grading.summary import NOT_THEIRS
from backtrail_course.ledger.instance_owners import InstanceOwners
from backtrail_course.ledger.marks import Mark, Status
from backtrail_course.ledger.results import Result
from backtrail_course.ledger.storage import read_ledger
from backtrail_course.reports.class_answers import class_answers
from backtrail_course.reports.rendering import findings, outcome, render, work_of
from backtrail_course.wording import figure

BANDS = 10
MOST_MISTAKES = 10
OUTCOMES = ("passed", "partly right", "not passed", "not started")


class Sighting(NamedTuple):
    mark: Mark
    exercise: Question
    finding: CellMark


@dataclass
class CommonMistake:
    name: str  # empty for the failures that have no diagnosis
    students: int
    exercises: list[tuple[str, int]]
    example: Sighting
    code: list[Excerpt]


def class_report(
    course: Course, plan: Plan, results: Mapping[str, Result], leads: Mapping[str, object]
) -> bytes:
    """Return the page. `leads` are the values for its section on copying."""
    owners = InstanceOwners(course, read_ledger(course), plan)
    points, marks = plan.points, [result.mark for result in results.values()]
    marked = [mark for mark in marks if mark.status is Status.MARKED]
    checked = [mark for mark in marks if mark.is_graded]
    exercises = [each for each in plan.exercises if each.worth or each.functions]
    totals = [mark.total for mark in marked]
    bands = Counter(max(0, min(BANDS - 1, int(BANDS * n / (points or 1)))) for n in totals)
    questions = list(class_answers(plan, checked))
    programs = [each for each in exercises if each.answer not in plan.questions]
    return render(
        "report.html",
        has_player=any(each.slips for each in questions),
        questions=questions,
        chapter=plan.assignment,
        points=points,
        students=len(marks),
        marked=len(marked),
        median=median(totals) if totals else None,
        mean=mean(totals) if totals else None,
        bands=[(100 * band // BANDS, bands[band]) for band in range(BANDS)],
        outcomes=OUTCOMES,
        rates=[(each, _outcomes(checked, each)) for each in exercises],
        mistakes=_mistakes(course, plan, checked, programs),
        attention=_attention(plan, results, owners),
        **leads,
    )


def _outcomes(marks: list[Mark], exercise: Question) -> Counter[str]:
    def is_settled(mark: Mark) -> bool:
        if not exercise.worth:
            return mark.record is not None
        return not any(mark.scores[key].awaiting for key in exercise.points)

    return Counter(outcome(mark, exercise) for mark in marks if is_settled(mark))


def _mistakes(
    course: Course, plan: Plan, marks: list[Mark], exercises: list[Question]
) -> list[CommonMistake]:
    seen = defaultdict(list)
    for mark in marks:
        for exercise in (each for each in exercises if outcome(mark, each) != "passed"):
            if failed := [each for each in findings(mark, exercise) if each.status == "failed"]:
                seen[failed[0].mistake].append(Sighting(mark, exercise, failed[0]))
    students = {name: len({s.mark.student.id for s in found}) for name, found in seen.items()}
    names = sorted(filter(None, seen), key=lambda name: (-students[name], -len(seen[name]), name))
    mistakes = []
    for name in names[:MOST_MISTAKES] + [""] * ("" in seen):
        where = Counter(each.exercise.name for each in seen[name]).most_common()
        typical = (each for each in seen[name] if each.exercise.name == where[0][0])
        example = min(typical, key=lambda each: sum(len(r.call) for r in each.finding.reports))
        notebook, answer = example.exercise.answer
        work = work_of(course, plan, example.mark).get(notebook)
        code = work.code.get(answer, []) if work else []
        mistakes.append(CommonMistake(name, students[name], where, example, code))
    return mistakes


def _attention(
    plan: Plan, results: Mapping[str, Result], owners: InstanceOwners
) -> dict[str, list[tuple[str, str]]]:
    """Return students and a remark on each, by heading."""
    headings = ["No mark yet", "Below half marks", "Nothing handed in", "Lateness", NOT_THEIRS]
    groups: dict[str, list[tuple[str, str]]] = {heading: [] for heading in headings}
    points = plan.points
    unmarked, low, missing, late, strangers = groups.values()
    for result in results.values():
        mark, who = result.mark, result.mark.student.title
        if mark.status is Status.MISSING:
            missing.append((who, ""))
        elif mark.status is not Status.MARKED:
            unmarked.append((who, f"{mark.status}: {mark.reason}"))
        elif 2 * mark.total < points:
            record = mark.record
            causes = [*record.lost(plan.exercises)[:3], *record.notes[:1]] if record else []
            low.append((who, "; ".join([f"{figure(mark.total)} of {figure(points)}", *causes])))
        if result.score is not None and (result.lateness.days or result.penalty):
            late.append((who, result.on_lateness + result.lateness.since))
        if mark.is_graded:
            strangers += [(who, line) for line in owners.strangers(mark.student.id, mark.record)]
    return {heading: group for heading, group in groups.items() if group}
