"""Wrong answers that invite a false explanation."""

from itertools import count

import pytest

from backtrail.core.contracts import Case
from backtrail.core.given_classes import given_classes
from backtrail.core.instances import Instance
from backtrail.core.mistakes import Mistake
from backtrail.core.tasks import Task
from backtrail.core.word_contracts import Completion, SolversAnswers, SolversValue, ValidAnswer
from backtrail.diagnosis import examine
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, run_source, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.tasks import task_of

CELLS = count()


def defined(source):
    variables = {"__name__": "__main__"}
    run_source(source, f"<inviting {next(CELLS)}>", variables)
    return variables["f"]


def studied(fn, cases, contract=None):
    """Return the text of `Went wrong`, and the examination."""
    task = Task(
        "own", "f", "", {"check": 1}, "", [], 2, contract or SolversValue(), lambda _: cases
    )
    report = try_cases(fn, task, "check", cases)
    assert report.status == "failed"
    found = examine(fn, task, report)
    return report.went_wrong.say if report.went_wrong else "", found


def test_a_changed_object_is_named_by_its_own_parameter():
    fn = defined("""class Box:
    def __init__(self, size): self.size = size
def f(box, n):
    box.size += n
    return n
""")
    cases = [Case((Instance(1, "Box", {"size": 1}, 1, 1), 2), expected=2)]
    _, found = studied(fn, cases, SolversValue(classes=given_classes([fn.__globals__["Box"]])))
    assert "Line 4 changes `box`" in found.diagnosis.advice


def test_a_write_to_what_was_meant_as_a_copy_is_not_at_fault():
    fn = defined("def f(grid):\n    g = grid.copy()\n    g[0][0] = 1\n    return g\n")
    _, found = studied(fn, [Case(([[0]],), expected=[[1]])])
    assert (found.diagnosis.mistake, found.diagnosis.place) == (Mistake.CHANGED_INPUT, None)


@pytest.mark.parametrize(
    "damage",
    [
        "[WORDS.remove(w) for w in list(WORDS) if w != word]",
        "WORDS[:] = [w for w in WORDS if w == word]",
    ],
)
def test_a_global_that_earlier_calls_damaged(damage):
    fn = defined(f"WORDS = ['a', 'b']\ndef f(word):\n    {damage}\n    return word in WORDS\n")
    _, found = studied(fn, [Case((word,), expected=True) for word in "ab"])
    assert found.diagnosis.place.line == 3 and "right by itself" in found.diagnosis.advice


def test_a_line_to_delete_is_not_said_to_belong_elsewhere():
    fn = defined("def f(n):\n    m = n + 1\n    m = 0\n    return m\n")
    _, found = studied(fn, [Case((n,), expected=n + 1) for n in range(7)])
    assert "wrong place" not in found.diagnosis.advice


def test_or_for_plus_is_mended_and_the_leaf_test_is_not_blamed():
    fn = defined("""def f(n, total):
    if n == 0:
        return [[]] if total == 0 else []
    ones = [[1] + rest for rest in f(n - 1, total - 1)]
    return ones or [[2] + rest for rest in f(n - 1, total - 2)]
""")
    answers = {
        (1, 1): [[1]],
        (1, 2): [[2]],
        (1, 3): [],
        (2, 2): [[1, 1]],
        (2, 3): [[1, 2], [2, 1]],
        (3, 4): [[1, 1, 2], [1, 2, 1], [2, 1, 1]],
    }
    cases = [Case(args, expected=(len(all_), all_)) for args, all_ in answers.items()]
    say, found = studied(fn, cases, SolversAnswers())
    assert "line 2 went" not in say
    assert found.diagnosis.place.line == 5 and "`or`" in found.diagnosis.advice


LATIN = """def f(grid):
    for r, row in enumerate(grid):
        for c in range(3):
            if row[c] == 0:
                for d in range(1, 4):
                    if d not in row and d not in [other[c] for other in grid]:
                        row[c] = d
                        {}
                return False
    return True
"""
GRIDS = ["123231310", "123000000", "023201310", "120230000", "000200003", "000203000", "100010002"]


def latin(step):
    def valid(done, grid):
        lines = [*done, *zip(*done, strict=True)]
        kept = all(grid[r][c] in (0, done[r][c]) for r in range(3) for c in range(3))
        return kept and all(sorted(line) == [1, 2, 3] for line in lines)

    solve = defined(LATIN.format("if f(grid): return True\n" + " " * 24 + "row[c] = 0"))
    cases = []
    for text in GRIDS:
        grid, done = ([list(map(int, text[i : i + 3])) for i in (0, 3, 6)] for _ in "ab")
        cases.append(Case((grid,), expected=solve(done) and (True, done)))
    contract = Completion(answers=ValidAnswer(valid=valid, in_place=True), at=0, in_place=True)
    return studied(defined(LATIN.format(step)), cases, contract)


def test_a_grid_is_not_on_its_way_to_an_answer_that_it_contradicts():
    say, found = latin("if f(grid): return True")
    assert "on its way" not in say and found.diagnosis.mistake is Mistake.NO_UNDO


def test_the_step_back_and_its_undo_are_not_two_slips():
    say, found = latin("return f(grid)")
    assert "line 8 left the loop" in say and not list(found.mends())


def test_a_loop_is_not_blamed_for_an_item_that_only_spoils_a_choice():
    lesson = next(each for each in lessons() if each.id.startswith("11"))
    exercise = lesson.exercise("fewest_squares")
    fn = load(exercise, source_of(exercise).replace("bare.update(under)", ""))
    task = task_of(exercise)
    say, _ = studied(fn, task.visible_cases("check"), task.contract)
    assert "never offered" not in say
