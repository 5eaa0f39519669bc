"""A wrong function earns by how near it is to a right one, where the assignment says so."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.tasks import task_of
from backtrail_course.errors import UserError
from backtrail_course.grading.records import Credit
from courses import run

FOURTH = "04-tutorial"
COLOR_MAP = source_of(lesson(FOURTH).exercise("color_map")).replace("def color_map", "def right")


def colouring(first_lines):
    return f"{COLOR_MAP}\n\ndef color_map(graph, k):\n    {first_lines}\n    return right(graph, k)"


def hand_in(scratch, student, source):
    scratch.hand_in_file(student, "answers.py", source, FOURTH)


def give_credit(scratch, names=f'["{FOURTH}"]'):
    (scratch.root / "backtrail.toml").write_text(f"format = 2\npartial_credit = {names}")


def test_it_is_off_until_asked_for_and_then_reaches_every_door(new_course):
    scratch = new_course(FOURTH)
    hand_in(scratch, "nearly", colouring("if not graph: return None"))
    assert scratch.grade(FOURTH)["nearly"].score == 0
    give_credit(scratch)
    assert "out of date" in run(scratch.root, "backtrail", "feedback", FOURTH).stdout
    assert run(scratch.root, "nbgrader", "autograde", FOURTH).returncode == 0
    assert scratch.scores("nearly", FOURTH)["color_map-check"] == 3.6
    run(scratch.root, "backtrail", "feedback", FOURTH)
    page = (scratch.root / "feedback/nearly" / FOURTH / f"{FOURTH}.html").read_text("utf-8")
    assert "<b>3.6</b>" in page and "so it earns 90% of the points" in page
    give_credit(scratch, '["04"]')
    with pytest.raises(UserError, match="no chapter '04'"):
        scratch.grade(FOURTH)


def test_what_earns_nothing_and_what_still_earns(new_course):
    scratch = new_course(FOURTH)
    give_credit(scratch)
    exercises = lesson(FOURTH).exercises
    for constant in ("[]", "None", "True", "False"):
        answers = (f"def {each.name}(*args):\n    return {constant}" for each in exercises)
        hand_in(scratch, constant.strip("[]") or "empty", "\n".join(answers))
    solver = lesson(FOURTH).exercise("color_map").solver
    cases = task_of(lesson(FOURTH).exercise("color_map")).visible_cases("check")
    known = {repr(case.args): solver(*case.args) for case in cases}
    hand_in(scratch, "looks-up", f"def color_map(*args):\n    return {known}.get(repr(args), [])")
    once = "if not graph: __import__('os')._exit(1)"
    hand_in(scratch, "dies-on-one", colouring(once))
    scratch.grade(FOURTH)
    earned = {key: scratch.scores(key, FOURTH) for key in scratch.course.students(FOURTH)}
    assert earned.pop("dies-on-one")["color_map-check"] == 3.6
    assert {key for key, scores in earned.items() if any(scores.values())} == set()


@given(st.integers(1, 300).flatmap(lambda n: st.tuples(*[st.integers(0, n)] * 2, st.just(n))))
def test_the_credit_is_never_everything_and_never_falls_as_more_cases_pass(counts):
    passed, fixed, total = counts
    tenths = Credit(passed, fixed, total, True).tenths
    assert 0 <= tenths <= 9 and (passed > fixed or tenths == 0)
    assert Credit(min(passed + 1, total), fixed, total, True).tenths >= tenths


def test_an_unforeseen_constant_earns_nothing(new_course):
    chapter = "10-sat-and-local-search"
    scratch = new_course(chapter)
    give_credit(scratch, f'["{chapter}"]')
    source = "def colouring_clauses(graph, k):\n    return [[1], [-1]]"
    scratch.hand_in_file("constant", "answers.py", source, chapter)
    assert scratch.grade(chapter)["constant"].score == 0
    [credit] = (mark.credit for mark in scratch.record("constant", chapter).marks if mark.credit)
    assert credit.passed == credit.fixed > 0


SUBSET_SUM = """
def subset_sum(numbers, target):
    picked = []

    def go(i, need):
        if need == 0:
            return True
        if i == len(numbers):
            return False
        if need >= numbers[i]:
            picked.append(numbers[i])
            if go(i + 1, need - numbers[i]):
                return True
            picked.pop()
        return go(i + 1, need)

    return picked if go(0, target) else None
"""
GREEDY = """
def subset_sum(numbers, target):
    picked = []
    for number in sorted(numbers, reverse=True):
        if sum(picked) + number <= target:
            picked.append(number)
    return picked if sum(picked) == target else None
"""


def test_a_search_with_a_slip_earns_more_than_a_greedy_answer(new_course):
    chapter = "09-memo-and-games"
    scratch = new_course(chapter)
    give_credit(scratch, f'["{chapter}"]')
    answers = {
        "too-strict": SUBSET_SUM.replace(">=", ">"),
        "never-undoes": SUBSET_SUM.replace("picked.pop()", ""),
        "greedy": GREEDY,
    }
    # An edit makes this pass the visible cases, which is not enough.
    visible = task_of(lesson(chapter).exercise("subset_sum")).visible_cases("check")
    table = {repr(case.args): case.expected for case in visible}
    answers["looks-up-wrongly"] = (
        f"TABLE = {table}\n"
        "def subset_sum(numbers, target):\n    return TABLE.get(repr((target, numbers)))"
    )
    for student, source in answers.items():
        scratch.hand_in_file(student, "answers.py", source, chapter)
    scratch.grade(chapter)
    credit = {
        student: next(mark.credit for mark in scratch.record(student, chapter).marks if mark.credit)
        for student in answers
    }
    assert credit["too-strict"].tenths == credit["never-undoes"].tenths == 8
    assert credit["too-strict"].in_words == (
        "One small change makes it pass every case, hidden ones too, so it earns 80% of the points."
    )
    greedy = credit["greedy"]
    assert greedy.tenths == 2 and greedy.passed > greedy.total / 2 and not greedy.edits
    assert credit["looks-up-wrongly"].tenths == 0
