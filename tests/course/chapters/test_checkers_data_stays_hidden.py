"""However a contract calls the function, a student sees only a call that they could type."""

import re
from dataclasses import replace

import pytest

from backtrail.core.contracts import Case, Fault
from backtrail.core.reports import Report
from backtrail.core.values import plain, show
from backtrail.diagnosis.failed_run_replay import find_replay
from backtrail.puzzles.declared import contract_from
from backtrail.running.trial import outcomes_of, try_cases
from backtrail.tracing.inferred_partial import CHOICES, LATEST
from backtrail.tracing.sentences import title_of
from backtrail.views.cell_output import collected
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.tasks import task_of
from backtrail_course.publishing.live.session import watch_button

EXERCISES = {f"{each.id}.{e.name}": e for each in lessons() for e in each.exercises}


def blamed(fn, task, case):
    report = Report(task.name, "check", optional=False)
    report.blame(task, case, *outcomes_of(fn, task, [case]), Fault("value", "Wrong."))
    return report


def squeezed(call):
    return re.sub(r"[\s,]", "", call).removesuffix("…")


@pytest.mark.parametrize("key", EXERCISES)
def test_the_report_and_its_replay_show_the_students_own_call(key):
    exercise = EXERCISES[key]
    task, fn, results = task_of(exercise), load(exercise, source_of(exercise)), []
    case = next(case for case in task.visible_cases("check")[2:] if not case.raises)

    def noting(*args, **named):
        results.append(fn(*args, **named))
        return results[-1]

    report = blamed(noting, task, case)
    if report.call.startswith(f"{task.name}(") and not hasattr(results[0], "__next__"):
        assert [report.returned] == [show(plain(result)) for result in results]
    if replay := find_replay(fn, task, report):
        recording = replay.recording
        assert squeezed(report.call).startswith(squeezed(recording.title))
        names = {name for step in recording.steps for name in step.variables} - {CHOICES, LATEST}
        words = set(re.findall(r"\w+", " ".join(recording.code))) | fn.__globals__.keys()
        assert {word for name in names for word in re.findall(r"\w+", name)} <= words


def test_leaves_that_were_counted_are_no_part_of_the_result():
    exercise = EXERCISES["09-memo-and-games.alpha_beta"]
    [variant] = [wrong for wrong in exercise.wrong if wrong.label == "never-prunes"]
    task, fn = task_of(exercise), load(exercise, source_of(exercise, variant))
    report = try_cases(fn, task, "pruning", task.visible_cases("pruning")[:1])
    assert "5400 leaves" in report.fault.say and re.fullmatch(r"-?\d+", report.returned)


CATCHES = r"""
class Catches(Contract):
    def invoke(self, fn, args):
        try:
            return {"result": fn(args[0]), "secret": args[1]}
        except ZeroDivisionError:
            return "secret"

    def spell(self, name, args):
        return f"{name}(\n    {args[0]},\n)"

OPTIONS = {"contract": Catches()}
"""


def inverse(n):
    top = 6
    bottom = n
    share = top // bottom
    return share


@pytest.mark.parametrize(("n", "returned", "end"), [(2, "3", "is 3."), (0, "", "an exception.")])
def test_an_instructors_contract_needs_to_do_nothing(n, returned, end):
    task = task_of(EXERCISES["09-memo-and-games.alpha_beta"])
    task = replace(task, name="inverse", contract=contract_from({"code": CATCHES}))
    report = blamed(inverse, task, Case((n, "secret")))
    recording = find_replay(inverse, task, report).recording
    assert (report.returned, recording.title) == (returned, f"inverse({n})")
    assert recording.steps[-1].say.endswith(end) and "secret" not in str(recording.to_json())


def test_the_watch_button_names_its_inputs_as_a_report_does(monkeypatch):
    exercise = EXERCISES["10-sat-and-local-search.min_conflicts"]
    task = task_of(exercise)
    monkeypatch.setattr(watch_button, "task_for", lambda fn: task)
    monkeypatch.setattr(watch_button, "player_for", lambda recording: recording)
    case = Case((2, [8205], 3, 0, 1))
    monkeypatch.setattr(type(task), "visible_cases", lambda task, part: [case])
    with collected() as shown:
        watch_button.watch_answer(load(exercise, source_of(exercise)), 0)
    [explorer] = shown
    assert (
        explorer.items[0].title == title_of(task, case.args) == "min_conflicts(2, Random(8205), 3)"
    )
    assert all("Random(" in label for label in explorer.choices.controls[0]["labels"])
