"""The build says when its inputs let through a solver that does not prune, or does not search."""

from contextlib import chdir

import pytest

from backtrail_course.authoring.loading import load_exercise
from backtrail_course.authoring.locations import ExerciseFile
from backtrail_course.authoring.strength import _passed_by_greed, _pruning_of

SOURCE = '''\
from functools import cache
from backtrail_course.exercise import Exercise

def {name}(n):
    """Can coins of 6 and 4 pay n?"""
    {memo}
    def pays(left):
        if left < 0 or left == 1:
            return False
        return left == 0 or any(pays(left - coin) for coin in (6, 4))
    return pays(n)

def inputs(rng):
    yield from {inputs}

EXERCISE = Exercise(
    solver={name}, contract="value", inputs=inputs,
    pruning_inputs=lambda rng: [{large}], seconds=0.3
)
'''


@pytest.fixture
def exercise(write, request):
    def declared(memo="@cache", inputs="range(12)", large=0):
        name = f"pays_{abs(hash(request.node.name))}"
        text = SOURCE.format(name=name, memo=memo, inputs=inputs, large=large)
        with chdir((path := write(f"exercises/{name}.py", text)).parent):
            return load_exercise(ExerciseFile(name, path))

    return declared


@pytest.mark.parametrize(
    ("memo", "large", "lines"),
    [
        ("@cache", 51, ([6], [])),
        ("@cache", 301, ([], [6])),
        ("", 51, ([], [])),
    ],  # line 8 alone saves little
)
def test_pruning_that_the_mark_does_not_need(exercise, memo, large, lines):
    assert _pruning_of(exercise(memo, large=large), "seed", 1) == lines


@pytest.mark.parametrize(
    ("inputs", "passed"),
    [
        ("[8, 6 * rng.randrange(3, 99)]", ["hidden"]),  # the trap is the same for every seed
        ("[6, 2 + 6 * rng.randrange(3, 99)]", []),
        ("[6, 12]", ["visible"]),
    ],
)
def test_cases_that_need_no_step_back(exercise, inputs, passed):
    assert _passed_by_greed(exercise(inputs=inputs), "seed") == passed
