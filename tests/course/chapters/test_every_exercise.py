"""What holds for every exercise. Choose a chapter with `-k 01-enumeration`."""

import re
from dataclasses import replace
from functools import cache

import pytest

from backtrail.core.values import dumps, plain
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of, starter
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.authoring.cases import hidden_cases, visible_cases, without_repeats
from backtrail_course.authoring.tasks import task_of

EXERCISES = {f"{each.id}.{e.name}": e for each in lessons() for e in each.exercises}
RIGHT = [
    pytest.param(key, variant, id=f"{key}.{variant.label if variant else 'reference'}")
    for key, exercise in EXERCISES.items()
    for variant in [None, *exercise.right]
]
WRONG = [
    pytest.param(key, wrong, id=f"{key}.{wrong.label}")
    for key, exercise in EXERCISES.items()
    for wrong in exercise.wrong
]


@cache
def cases(key, part, seed):
    exercise = EXERCISES[key]
    return visible_cases(exercise, part) if seed is None else hidden_cases(exercise, part, seed)


def report(key, source, part, seed, **changes):
    exercise = EXERCISES[key]
    task = replace(task_of(exercise), **changes)
    return try_cases(load(exercise, source), task, part, cases(key, part, seed))


@pytest.mark.parametrize("key", EXERCISES)
def test_it_keeps_enough_answers_and_hints(key):
    exercise = EXERCISES[key]
    assert len({variant.base for variant in exercise.right} - {exercise.solver}) >= 2
    assert len(exercise.wrong) >= 3
    assert len({wrong.base for wrong in exercise.wrong}) >= 2
    assert len(exercise.hints) >= 2
    assert "pruning" not in task_of(exercise).points or any(
        w.part == "pruning" for w in exercise.wrong
    )


@pytest.mark.parametrize("key", EXERCISES)
def test_the_starter_is_not_started_and_has_comments_if_its_lesson_guides(key):
    source = starter(EXERCISES[key])
    assert (source.count("# ") >= 2) == lesson(key.partition(".")[0]).settings.comments
    assert report(key, source, "check", None).status == "not started"


@pytest.mark.parametrize(("key", "variant"), RIGHT)
def test_a_right_answer_passes(key, variant):
    source = source_of(EXERCISES[key], variant)
    for part in task_of(EXERCISES[key]).points:
        for seed in (None, "one"):
            result = report(key, source, part, seed)
            assert result.fault is None, result.call


@pytest.mark.parametrize(("key", "wrong"), WRONG)
def test_a_wrong_answer_fails_in_the_notebook_and_on_hidden_cases_alone(key, wrong):
    source = source_of(EXERCISES[key], wrong)
    for seed in (None, "one"):
        assert report(key, source, wrong.part, seed, seconds=0.5).status == "failed"
    if wrong.part == "pruning":
        assert report(key, source, "check", None).status == "passed"


@pytest.mark.parametrize("key", EXERCISES)
def test_the_same_seed_gives_the_same_cases(key):
    assert hidden_cases(EXERCISES[key], "check", "one") == cases(key, "check", "one")


@pytest.mark.parametrize("key", EXERCISES)
def test_marking_has_hidden_inputs_and_none_is_visible_whatever_the_seed(key):
    for part in task_of(EXERCISES[key]).points:
        visible = {dumps(case.args) for case in cases(key, part, None)}
        for seed in ("one", "two", "three"):
            hidden = without_repeats(cases(key, part, seed), cases(key, part, None))
            assert hidden and visible.isdisjoint(dumps(case.args) for case in hidden), (part, seed)


@pytest.mark.parametrize("key", [key for key in EXERCISES if EXERCISES[key].held_back])
def test_held_back_inputs_are_hidden_and_the_hidden_cases_lose_none(key):
    visible, hidden = ({c.args for c in cases(key, "check", seed)} for seed in (None, "one"))
    assert hidden - visible == set(EXERCISES[key].held_back)
    assert visible < hidden


PROMISE_NEW = [key for key, e in EXERCISES.items() if "**Output:** a new" in e.statement]


@pytest.mark.parametrize("key", PROMISE_NEW)
def test_where_a_new_result_is_promised_an_equal_part_of_the_input_will_not_do(key):
    exercise = EXERCISES[key]

    def thrifty(*args):
        result = exercise.solver(*args)
        parts = [*args, *(v for arg in args if isinstance(arg, dict) for v in arg.values())]
        return next((part for part in parts if plain(part) == result), result)

    for seed in (None, "one"):
        fault = try_cases(thrifty, task_of(exercise), "check", cases(key, "check", seed)).fault
        assert "should be new" in fault.say


@pytest.mark.parametrize("key", [key for key in PROMISE_NEW if "least" not in key])
def test_an_input_that_is_handed_back_and_is_wrong_is_called_wrong(key):
    changing = [c for c in cases(key, "check", None) if c.expected not in (None, c.args[0])]
    report = try_cases(lambda first, *_: first, task_of(EXERCISES[key]), "check", changing)
    assert report.fault.kind in ("rule", "value")


def test_no_lesson_sends_students_to_the_package_that_holds_the_solutions():
    for each in lessons():
        assert not re.search(r"[Ii]nstall|backtrail.course|^backtrail \w", each.text, re.M)
