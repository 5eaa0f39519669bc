"""No points go to an answer that does not solve its exercise."""

import pytest

from backtrail import catalog
from backtrail.checking import CheckFailed
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.tasks import task_of
from backtrail_course.grading import hidden
from courses import run

NINTH = "09-memo-and-games"
SUBSET_SUM = lesson(NINTH).exercise("subset_sum")
RIGHT = source_of(SUBSET_SUM)
GREEDY = """
def subset_sum(numbers, target):
    taken = []
    for number in sorted(numbers, reverse=True):
        if sum(taken) + number <= target:
            taken.append(number)
    return taken if sum(taken) == target else None
"""
# Right on every input that a student can try, and on the large hidden ones.
LOOKS_UP = f"""
{RIGHT.replace("def subset_sum", "def solve")}

def subset_sum(numbers, target):
    known = {[case.args for case in task_of(SUBSET_SUM).visible_cases("check")]}
    if len(numbers) > 30 or (numbers, target) in known:
        return solve(numbers, target)
"""


def test_the_grader_gives_pruning_points_only_with_the_main_check(new_course):
    scratch = new_course(NINTH)
    none = "def subset_sum(numbers, target):\n    return None"
    answers = {"right": RIGHT, "greedy": GREEDY, "none": none, "looks-up": LOOKS_UP}
    for student, source in answers.items():
        scratch.hand_in_file(student, "answers.py", source, NINTH)
    scores = {student: each.score for student, each in scratch.grade(NINTH).items()}
    assert scores == {"right": 6, "greedy": 0, "none": 0, "looks-up": 0}
    assert "need check(subset_sum) to pass first" in scratch.feedback("looks-up", NINTH)


def test_so_does_the_masters_own_hidden_test():
    hidden.check_hidden(NINTH, "subset_sum", "pruning", SUBSET_SUM.solver)
    with pytest.raises(CheckFailed, match="pruning"):
        hidden.check_hidden(NINTH, "subset_sum", "pruning", load(SUBSET_SUM, LOOKS_UP))


LESSON = "# Tables\n\n{exercise}`is_odd`\n\n{exercise}`05-rooks-queens/doesSatisfyNRooks`"
GROUPED = """
from backtrail_course.exercise import Case, Exercise

def is_odd(n):
    "Is n odd?"
    return n % 2 == 1

def inputs(rng):
    yield from (Case((n,), "small") for n in range(40))
    yield from (Case((rng.randrange(100, 10**6),), "large") for _ in range(10))

EXERCISE = Exercise(solver=is_odd, contract="value", inputs=inputs)
"""


def test_a_table_of_the_visible_answers_earns_no_partial_credit(new_course):
    scratch = new_course()
    rooks = "doesSatisfyNRooks"
    files = {
        "exercises/is_odd.py": GROUPED,
        "lessons/hw.md": LESSON,
    }
    for name, text in files.items():
        (scratch.root / name).parent.mkdir(exist_ok=True)
        (scratch.root / name).write_text(text)
    assert run(scratch.root, "backtrail", "build", "hw").returncode == 0
    settings = scratch.root / "backtrail.toml"
    settings.write_text(settings.read_text().replace("credit = []", 'credit = ["hw"]'))
    boards = catalog.chapter("05-rooks-queens").tasks[rooks].visible_cases("check")
    tables = {
        rooks: {repr(case.args): case.expected for case in boards},
        "is_odd": {repr((n,)): n % 2 == 1 for n in range(40)},
    }
    for otherwise in (True, False):
        answers = (
            f"def {name}(*args):\n    return {table}.get(repr(args), {otherwise})"
            for name, table in tables.items()
        )
        scratch.hand_in_file(f"else-{otherwise}", "answers.py", "\n".join(answers), "hw")
    assert [each.score for each in scratch.grade("hw").values()] == [0, 0]
    credits = [mark.credit for mark in scratch.record("else-True", "hw").marks]
    assert len(credits) == 2 and all(0 < each.passed <= each.fixed for each in credits)
