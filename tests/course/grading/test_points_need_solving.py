"""No points go to an answer that does not solve its exercise."""

import pytest

from backtrail.checking import CheckFailed
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.tasks import task_of
from backtrail_course.grading import hidden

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
