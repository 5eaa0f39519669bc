"""A result on which an author's own test stops is not marked wrong for that."""

import pytest

from backtrail.catalog import task_from
from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail.core.tasks import Terms
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_text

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
HELPING += "    return len(set(pairs)) == len(pairs)"
RESULTS = {
    "lists": "[[0, n]] if n else None",
    "lists-and-wrong": "[[0, n]] if n != 3 else None",
}


def test_the_mark_waits_until_the_line_that_is_named_is_mended(scratch):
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
    assert results["lists"].after == (0, {"split-check"})
    assert results["lists"].lost == [
        "split-check cannot be marked automatically: exercises/helping.py, line 4: valid raises "
        "TypeError: unhashable type: 'list', when given [[0, 1]] from split(1)."
    ]
    assert results["lists-and-wrong"].after == (0, set())
    assert "cannot read" not in scratch.feedback("lists-and-wrong", "hw")
    write("exercises/helping.py", HELPING.replace("set(pairs)", "set(map(tuple, pairs))"))
    assert scratch.grade("hw")["lists"].after == (4, set())


ENDLESS = "lambda answer, n: all(True for _ in iter(int, 1))"


@pytest.mark.parametrize(
    ("options", "solvers", "students", "doubt"),
    [
        ("'one', valid=lambda a, n: sum(a)", [2], [[]], "valid raises TypeError"),
        ("'one', valid=lambda a, n: sum(a)", [2], 5, ""),  # not even a list
        (f"'one', valid={ENDLESS}", [2], [1], "valid never ends"),
        ("'one', rules=lambda a, n: a[0] and []", [2], [], "rules raises IndexError"),
        ("'one', rules=lambda a, n: a[0] and []", None, [], ""),  # there is no answer
        ("'all', rules=lambda a, n: a[0] and []", [[2]], [[]], ""),  # it is not among the answers
        ("'all', same=sorted", [[2]], [[2, None]], "same raises TypeError"),
        ("'value', same=sorted", [2], [2, None], "same raises TypeError"),
        ("'best', valid=lambda *_: True, cost=lambda a, n: a[0]", [2], [], "cost raises"),
        ("Table(shape=list, same=frozenset)", [2], [[2]], "contract raises TypeError"),
    ],
)
def test_which_faults_are_in_doubt(options, solvers, students, doubt):
    origins = dict.fromkeys(["contract", "valid", "rules", "same", "cost"], "f.py, line 9")
    terms = {"code": f"OPTIONS = dict(contract={options})", "origins": origins}
    task = task_from(Terms("exercises", "f", terms, {}, "", [], 1))
    case = Case((2,), expected=task.contract.expect(solvers, (2,)))
    _, fault = verdict_on(task, case, Outcome("returned", students))
    assert bool(fault.doubt) == bool(doubt)
    assert not doubt or f"tell your instructor: in f.py, line 9, {doubt}" in fault.say
