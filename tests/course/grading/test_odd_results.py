"""Results that an author did not foresee: in other containers, of another form, or unreadable."""

from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest

from backtrail.catalog import task_from
from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail.core.result_forms import form_of
from backtrail.core.tasks import Terms
from backtrail.core.values import dumps, plain
from backtrail.running.calling import call_once
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_text
from backtrail_course.grading.summary import on_authors_errors

SPLIT = '''\
from backtrail_course.exercise import Exercise
from helping import are_distinct

def split(n):
    """Return distinct pairs whose numbers add up to n, or None if n is 0."""
    return [(n, 0)] if n else None

def inputs(rng):
    yield from [*range(5), *rng.sample(range(10, 99), 5)]

EXERCISE = Exercise(
    solver=split,
    contract="one",
    valid=lambda pairs, n: are_distinct(pairs) and sum(map(sum, pairs)) == n,
    inputs=inputs,
)
'''
HELPING = "# A comment, which the notebook's copy lacks.\n\ndef are_distinct(pairs):\n"
HELPING += "    return len(set(pairs)) == len(pairs) and pairs[0]"
RESULTS = {
    "lists": "[[0, n]] if n else None",
    "with-score": "(1, [(0, n)]) if n else None",
    "empty": "[] if n else None",
    "empty-too": "() if n else None",
}


def test_no_mark_waits_and_only_the_instructor_is_told_of_the_line(scratch):
    def write(name, text):
        (scratch.root / name).parent.mkdir(exist_ok=True)
        (scratch.root / name).write_text(text)
        return scratch.root / name

    write("exercises/split.py", SPLIT), write("exercises/helping.py", HELPING)
    lesson = Lesson("hw", write("lessons/hw.md", "{exercise}`split`"))
    write("source/hw/hw.ipynb", notebook_text(master(lesson)))
    for student, result in RESULTS.items():
        scratch.hand_in_file(student, "a.py", f"def split(n):\n    return {result}", "hw")
    results = scratch.grade("hw")
    assert {student: results[student].after for student in RESULTS} == {
        student: (4 * (student == "lists"), set()) for student in RESULTS
    }
    assert list(on_authors_errors(sorted(scratch.grade("hw").values())))[1:] == [
        "  exercises/helping.py, line 4: valid raises IndexError: list index out of range, "
        "when given [], for split(1) (empty and 1 more)"
    ]
    assert "helping.py" not in scratch.feedback("empty", "hw")
    said = "a list of tuples of numbers, and (1, [(0, 1)]) is not. Return the answer alone"
    assert said in scratch.record("with-score", "hw").marks[0].reports[0].fault.say


ENDLESS = "lambda answer, n: all(True for _ in iter(int, 1))"


DISTINCT = "'one', valid=lambda a, n: len(set(a)) == n"
LAX = "'best', valid=lambda *_: True, goal='least', cost=lambda a, n:"
INVOKES = "type('Own', (Table,), {'invoke': lambda self, fn, args: fn(*args).size})()"


def task_with(options, solvers):
    origins = dict.fromkeys(["contract", "valid", "rules", "same", "cost"], "f.py, line 9")
    form = form_of(solvers if "'all'" in options else [solvers or [2]])
    terms = {"code": f"OPTIONS = dict(contract={options}, form={form})", "origins": origins}
    return task_from(Terms("exercises", "f", terms, {}, "", [], 1))


@pytest.mark.parametrize(
    ("options", "solvers", "students", "ending", "error"),
    [
        (DISTINCT, [(0, 1), (1, 0)], ([2, 3], [3, 2]), "right", ""),
        (DISTINCT, [(0, 1), (1, 0)], [[2, 3], [2, 3]], "rule", ""),
        ("'one', valid=lambda a, n: a <= {1, 2}", {1}, [2], "right", ""),
        ("'one', valid=lambda a, n: a == {1}", {1}, [1, 1], "shape", ""),  # a repeat stays
        ("'one', valid=lambda a, n: a[0] == n", [2], {2}, "right", ""),
        ("'one', valid=lambda a, n: a[1] | a[1]", (1, {2}), [1, [3]], "right", ""),
        ("'one', valid=lambda a, n: type(a) is tuple", [2], (2,), "right", ""),
        ("'value', same=set", [(1, 2), (3, 4)], [[3, 4], [1, 2]], "right", ""),
        ("'all', same=frozenset", [[(1, 2), (3, 4)]], [[[3, 4], [1, 2]]], "right", ""),
        ("'one', valid=lambda a, n: sum(a)", [2], [[]], "shape", ""),
        ("'one', valid=lambda a, n: sum(a)", [2], 5, "shape", ""),
        ("'one', valid=lambda a, n: sum(a)", None, (0, []), "shape", ""),
        (f"'one', valid={ENDLESS}", [2], [1], "rule", "valid never ends"),
        ("'one', rules=lambda a, n: a[0] and []", [2], [], "rule", "rules raises IndexError"),
        ("'all', same=sorted", [[2]], [[2, None]], "shape", ""),
        ("'value', same=sorted", [2], (1, [2]), "shape", ""),
        ("'value', same=max", [2], [], "value", "same raises ValueError"),
        (f"{LAX} sum(a)", [2], (2, [2]), "shape", ""),
        (f"{LAX} len(a)", [2, 2, 2], (3, [2, 2, 2]), "shape", ""),  # it does not beat the solver
        (f"{LAX} a[0]", [2], [], "held", "cost raises"),
        ("Table(shape=list, same=frozenset)", [2], [[2]], "held", "contract raises TypeError"),
    ],
)
def test_what_becomes_of_each(options, solvers, students, ending, error):
    task = task_with(options, solvers)
    case = Case((2,), expected=task.contract.expect(solvers, (2,)))
    verdict = verdict_on(task, case, Outcome("returned", students))
    assert ending == ("right" if not verdict else "held" if verdict[1].doubt else verdict[1].kind)
    if verdict:
        assert "f.py" not in verdict[1].say
        assert bool(error) == bool(told := ": ".join(verdict[1].authors_error))
        assert not error or told.startswith(f"f.py, line 9: {error}")


@pytest.mark.parametrize(
    ("fn", "is_the_authors"),
    [(lambda n: n, True), (lambda n: n.size, False), (lambda: 1, False), (lambda n: None, False)],
)
def test_whose_an_error_in_invoke_is(fn, is_the_authors):
    task = task_with(INVOKES, 2)
    _, fault = verdict_on(task, Case((2,)), call_once(fn, (2,), task.contract.invoke, {}))
    assert (fault.doubt, fault.kind == "crash") == (is_the_authors, not is_the_authors)
    assert not is_the_authors or "invoke raises AttributeError" in fault.authors_error[1]


def test_other_numbers_and_collections_are_the_plain_values_that_they_equal():
    class Agreeable(Fraction):
        def __eq__(self, other):
            return True

    given = [Fraction(1, 4), Decimal("0.25"), Agreeable(1, 4), numpy.float32(0.25)]
    given += [Fraction(10**30 + 1), Decimal("2.0"), numpy.arange(2), deque([0, 1]), range(2)]
    wanted = [*[0.25] * 4, 10**30 + 1, 2, *[[0, 1]] * 3]
    assert dumps(plain([*given, Counter("aa")])) == dumps([*wanted, {"a": 2}])
