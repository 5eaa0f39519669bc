"""What the zip carries of a course: an assignment's plan, with its cases already made."""

import io
import pickle
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from backtrail import catalog
from backtrail.core.tasks import Task
from backtrail.running.beginning import find_beginning
from backtrail.running.statements import split
from backtrail_course.grading.check_calls import Check, CheckReader
from backtrail_course.grading.plan import Batch, Master, Plan

PLANS_FILE = "plans.pickle"


@dataclass(frozen=True)
class ReadyPlan(Plan):
    """A plan that needs no exercise's file."""

    cases: dict[Check, tuple[Batch, Batch]] = field(default_factory=dict)

    def batches(self, check: Check) -> tuple[Batch, Batch]:
        return self.cases[check]


@dataclass(frozen=True)
class Plans:
    full: ReadyPlan  # gives the marks
    visible: ReadyPlan  # has only what students can try for themselves
    visibility: str  # of the marks, in Gradescope's words


def full_plan(plan: Plan) -> ReadyPlan:
    cases = {check: plan.batches(check) for master in plan.masters for check in _checks(master)}
    return _ready(plan, plan.masters, cases)


def visible_plan(plan: Plan) -> ReadyPlan:
    """Return the plan of the release, which has no hidden test or input to give away."""
    masters = list(map(_as_released, plan.masters))
    cases = {}
    for master in masters:
        beginning = find_beginning(_code(master))
        # A notebook may carry fewer cases than its exercise has, as with `visible: examples`.
        carried = catalog.chapter_of(*beginning).tasks if beginning else {}
        for check in _checks(master):
            task = carried.get(check.name) or catalog.chapter(check.chapter).tasks[check.name]
            cases[check] = Batch(task.visible_cases(check.part)), Batch([])
    return replace(_ready(plan, masters, cases), gives_partial_credit=False)


def _ready(plan: Plan, masters: list[Master], cases: dict[Check, tuple[Batch, Batch]]) -> ReadyPlan:
    values = {each.name: getattr(plan, each.name) for each in fields(Plan)}
    values["masters"] = [replace(master, exercises=[]) for master in masters]  # local paths
    values["limits"] = replace(plan.limits, confine=True, secrets=())
    values["seed"] = ""  # it would give away the hidden inputs of every other assignment too
    return ReadyPlan(**values, cases=cases)


def _checks(master: Master) -> list[Check]:
    """Return the master's checks, and the main check on which each further part rests."""
    called = [check for checks in master.checks.values() for check in checks]
    return [*called, *(check._replace(part="check") for check in called)]


def _code(master: Master) -> list[str]:
    return [cell.source for cell in master.released.cells if cell.cell_type == "code"]


def _as_released(master: Master) -> Master:
    """Return the master without its hidden tests. A cell that has no others is no test."""
    released = replace(master, with_tests=master.released)
    reader = CheckReader(_code(master))
    names = [*master.checks, *master.plain_tests]
    read = {name: reader.read(released.graded[name].source) for name in names}
    checks = {name: found for name, (found, _) in read.items() if found}
    tests = {name: rest for name, (_, rest) in read.items() if list(split(rest))}
    return replace(released, checks=checks, plain_tests=tests, visible_tests=tests)


def packed(plans: Plans) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(plans)
    return buffer.getvalue()


def read_plans(source: Path) -> Plans:
    """Return the plans of an unpacked zip, which also brought the code that wrote them."""
    plans: Plans = pickle.loads((source / PLANS_FILE).read_bytes())
    return plans


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Store a task as its terms, since a contract holds functions that have no name."""
        return (catalog.task_from, (value.terms,)) if isinstance(value, Task) else NotImplemented
