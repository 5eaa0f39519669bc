"""Wrong answers in other styles: the mistake, the line, the replay, and what is left behind."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from backtrail.checking import check, diagnosed
from backtrail.core.contracts import Case, Fault
from backtrail.core.mistakes import Mistake
from backtrail.core.reports import Report
from backtrail.diagnosis import diagnose, investigate
from backtrail.diagnosis.failed_run_replay import find_replay
from backtrail.running.trial import try_cases, try_part
from backtrail_course.authoring.answers import load, source_of, starter
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.authoring.tasks import task_of

MARK = "  # <-"
ANSWERS = {}
for name in ("other_styles", "awkward", "from_the_syllabus", "slips", "misunderstandings"):
    text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
    for block in re.split("^=== ", text, flags=re.M)[1:]:
        heading, _, source = block.partition("\n")
        chapter, function, mistakes, label, *part = heading.split()
        ANSWERS[label] = chapter, function, mistakes.split("|"), source, (*part, "check")[0]


@cache
def exercise(chapter, function):
    return next(each for each in lessons() if each.id.startswith(chapter)).exercise(function)


@cache
def checked(label):
    chapter, function, _, source, part = ANSWERS[label]
    task = replace(task_of(exercise(chapter, function)), seconds=0.3)
    fn = load(exercise(chapter, function), source.replace(MARK, ""))
    report = try_cases(fn, task, part, task.visible_cases(part))
    assert report.status == "failed"
    report.diagnosis = investigate(fn, task, report)
    return fn, task, report


@pytest.mark.parametrize("label", ANSWERS)
def test_the_mistake_the_line_and_the_replay(label):
    _, _, mistakes, source, _ = ANSWERS[label]
    fn, task, report = checked(label)
    found = report.diagnosis
    assert (found.mistake.name if found else "NONE") in mistakes
    marked = [number for number, line in enumerate(source.split("\n"), 1) if line.endswith(MARK)]
    if found and marked:
        assert found.place.line in marked
    if found and "# no line" in source:
        assert found.place is None
    replay = find_replay(fn, task, report)
    if replay and "paused where it goes wrong" in replay.invitation:
        step = report.went_wrong
        said = step.say.replace("`", "") if step and step.event is not None else found.moment.say
        assert replay.recording.steps[replay.step].say.endswith(said)


def replay_with_no_wrong_step(label):
    fn, task, report = checked(label)
    return find_replay(fn, task, replace(report, went_wrong=None))


def main_report(fn, task):
    return diagnosed(fn, task, try_part(fn, task, "check"))


def test_otherwise_the_replay_opens_on_the_undo_that_erases():
    replay = replay_with_no_wrong_step("remove-takes-the-first")
    step = replay.recording.steps[replay.step]
    assert replay.recording.code[step.line].strip() == "ds.remove(d)"
    assert step.variables["ds"] == "['1', '0']"


def test_otherwise_the_replay_opens_where_a_choice_is_left_standing():
    replay = replay_with_no_wrong_step("dict-generator")
    assert replay.recording.scene and 0 < replay.step < len(replay.recording.steps) - 1
    assert "`paint` was {0: 0} before this choice" in replay.recording.steps[replay.step].say


@pytest.mark.parametrize("label", ["in-words", "wrapper-forgets", "class-attribute", "a-stub"])
def test_there_is_no_replay_that_would_teach_nothing(label):
    assert find_replay(*checked(label)) is None


def test_advice_says_when_it_is_about_another_input():
    fn, task, report = checked("checks-at-the-leaves")
    args = report.diagnosis.moment.args
    assert args != report.case.args
    assert task.contract.spell(task.name, args) in report.diagnosis.advice
    assert "another input" in find_replay(fn, task, report).invitation


def test_experiments_leave_the_students_variables_as_they_were():
    for label, name in [("shared-memo", "memo"), ("counts-calls-in-a-global", "HISTORY")]:
        fn, task, report = checked(label)
        held, before = fn.__globals__[name], fn.__globals__[name].copy()
        assert diagnose(fn, task, report) and before
        assert fn.__globals__[name] is held and held == before


@pytest.mark.parametrize("label", ["guard", "global-left-out", "dict-generator"])
def test_the_same_code_gets_the_same_diagnosis_again(label):
    fn, task, report = checked(label)
    assert diagnose(fn, task, report) == report.diagnosis


def test_a_model_is_told_which_constraint_refuses():
    advice = checked("a-vertex-differs-from-all")[2].diagnosis.advice
    assert advice.startswith("Your constraint on (0, 1) refuses {0: 0, 1: 0}.")


def test_a_loop_variable_is_not_among_what_was_put_back():
    advice = checked("undoes-one-of-two-in-a-loop")[2].diagnosis.advice
    assert "you put back `cols`, but not `diagonals`" in advice


def test_a_failure_on_a_hidden_case_alone_is_diagnosed_on_that_case():
    lockers = exercise("04", "assign_lockers")
    visible = [case.args for case in task_of(lockers).visible_cases("check")]
    hidden = hidden_cases(lockers, "check", "one")
    case = next(each for each in hidden if each.args not in visible and each.expected[0])
    source = source_of(lockers).replace(
        "lockers.copy()", f"lockers if (allowed,) == {case.args} else lockers[:]"
    )
    fn = load(lockers, source)
    report = try_cases(fn, task_of(lockers), "check", [case])
    found = diagnose(fn, task_of(lockers), report)
    assert found.mistake is Mistake.NOT_COPIED and found.moment.args == case.args


def test_a_failure_that_cannot_be_repeated_gets_no_name():
    queens = exercise("04", "n_queens")
    case = task_of(queens).visible_cases("check")[3]
    report = Report("n_queens", "check", False, case=case, fault=Fault("missing", "", answer=[0]))
    assert investigate(load(queens, source_of(queens)), task_of(queens), report) is None


def test_it_never_raises():
    queens = exercise("04", "n_queens")
    report = Report("n_queens", "check", False, case=Case((4,)), fault=Fault("missing", ""))
    for fn in (len, lambda n: [], lambda n: object(), None):
        assert diagnose(fn, task_of(queens), report) is None


def test_a_starter_has_no_diagnosis_and_no_replay():
    queens = exercise("04", "n_queens")
    fn = load(queens, starter(queens))
    report = main_report(fn, task_of(queens))
    assert (report.status, report.diagnosis) == ("not started", None)
    assert find_replay(fn, task_of(queens), report) is None


def test_outside_a_notebook_check_prints_the_diagnosis_and_no_replay(capsys):
    fn, _, _ = checked("dict-generator")
    with pytest.raises(AssertionError, match="not right yet"):
        check(fn)
    printed = capsys.readouterr().out
    assert Mistake.NO_UNDO in printed and "line 9, in go: paint[v] = c" in printed
    assert "Replay" not in printed


def test_a_slip_in_the_statistics_is_not_an_ignored_result():
    search = exercise("07", "search_sudoku")
    source = source_of(search).replace('["guesses"] += 1', '["guesses"] += 2')
    found = main_report(load(search, source), task_of(search)).diagnosis
    assert found.mistake is Mistake.SLIP and "guesses" in found.place.text


def test_a_missing_undo_after_the_loop_of_choices():
    futoshiki = exercise("11", "solve_futoshiki")
    source = source_of(futoshiki, futoshiki.right[1]).replace("work[row][col] = 0", "")
    found = main_report(load(futoshiki, source), task_of(futoshiki)).diagnosis
    assert (found.mistake, found.place.text) == (Mistake.NO_UNDO, "work[row][col] = number")
