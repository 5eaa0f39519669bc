"""Wrong answers that invite a false explanation."""

from itertools import count

import pytest

from backtrail.core.contracts import Case, Table
from backtrail.core.given_classes import given_classes
from backtrail.core.instances import Instance
from backtrail.core.mistakes import Mistake
from backtrail.core.tasks import Task
from backtrail.core.word_contracts import Completion, SolversAnswers, SolversValue, ValidAnswer
from backtrail.diagnosis import examine
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.went_wrong import find_wrong_step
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


def step_in(chapter, name, source):
    exercise = next(each for each in lessons() if each.id.startswith(chapter)).exercise(name)
    fn, task = load(exercise, source), task_of(exercise)
    report = try_cases(fn, task, "check", task.visible_cases("check"))
    step = find_wrong_step(Evidence(fn, task, report.case, report.fault))
    return step.say if step else ""


def test_a_pile_that_is_still_being_filled_is_no_wrong_choice():
    source = """def equal_piles(numbers, k):
    share = sum(numbers) / k
    results, piles = [], []
    def deal(rest):
        if not rest:
            if len(piles) == k and all(sum(p) == share for p in piles):
                results.append(list(piles))
            return
        for p in list(piles):
            if sum(p) + rest[0] < share:
                p.append(rest[0])
                deal(rest[1:])
                p.pop()
        if len(piles) < k:
            piles.append([rest[0]])
            deal(rest[1:])
            piles.pop()
    deal(numbers)
    return results
"""
    say = step_in("11", "equal_piles", source)
    assert "took [1]" not in say


def test_the_test_that_finds_the_start_cuts_nothing_off():
    source = """def knight_route(board):
    squares = [(r, c) for r, row in enumerate(board) for c, x in enumerate(row) if x != "#"]
    hopeless = set()
    def ride(path):
        if len(path) == len(squares):
            return path
        y, x = path[-1]
        for sq in squares:
            if abs((sq[0] - y) * (sq[1] - x)) == 2 and sq not in path and sq not in hopeless:
                whole = ride(path + [sq])
                if whole:
                    return whole
                hopeless.add(sq)
        return None
    return ride([(r, c) for r, c in squares if board[r][c] == "K"])
"""
    say = step_in("11", "knight_route", source)
    assert "Line 9 cut that off: `sq not in hopeless`" in say


def test_an_item_that_two_loops_hold_is_put_down_to_neither():
    source = """def solve_lock(digits, length, clues):
    codes = [""]
    for _ in range(length):
        codes = [c + d for c in codes for d in digits]
    for guess, hits in clues:
        codes = [c for c in codes if sum(ch in c for ch in guess) == hits]
    return codes
"""
    say = step_in("04", "solve_lock", source)
    assert "line 4 took '0'." in say


def test_a_loop_over_the_wrong_part_of_the_input():
    source = """from collections import deque

def visit_all(graph, start):
    queue = deque([(start,)])
    tours = []
    while queue:
        trail = queue.popleft()
        if len(trail) == len(graph):
            tours.append(list(trail))
        for v in graph[start]:
            if v not in trail:
                queue.append(trail + (v,))
    return tours
"""
    say = step_in("04", "visit_all", source)
    assert "line 10 never offered `v = 2`" in say


def test_a_line_is_not_blamed_for_what_a_wrong_call_gave_it():
    source = """from functools import lru_cache
LINES = "012 345 678 036 147 258 048 246".split()
@lru_cache(maxsize=None)
def negamax(b, me):
    if "." not in b:
        return 0
    if any({b[int(i)] for i in line} in ({"X"}, {"O"}) for line in LINES):
        return -1
    you = "O" if me == "X" else "X"
    return max(-negamax(b[:i] + me + b[i + 1:], you) for i in range(9) if b[i] == ".")

def best_move(board):
    me, you = ("X", "O") if board.count(".") % 2 else ("O", "X")
    empty = [i for i, x in enumerate(board) if x == "."]
    return min(empty, key=lambda i: negamax(board[:i] + me + board[i + 1:], you))
"""
    say = step_in("09", "best_move", source)
    assert "where line 6 returned 0" in say and "worked out" not in say


def test_a_test_is_not_blamed_for_input_that_was_used_up_before_it():
    source = """def matches(pattern, text):
    while pattern:
        head, pattern = pattern[0], pattern[1:]
        if head == "*":
            needed = len(pattern.replace("*", ""))
            text = text[max(0, len(text) - needed):]
        elif text and (head == "?" or head == text[0]):
            text = text[1:]
        else:
            return False
    return text == ""
"""
    say = step_in("02", "matches", source)
    assert "line 7" not in say


def test_an_unfit_pick_is_not_put_down_to_the_comparison():
    source = """def fewest_values(domains, constraints, assignment):
    pick, pick_score = None, None
    for var in domains:
        links = 0
        for scope, test in constraints:
            if var in scope and any(o != var and o not in assignment for o in scope):
                links += 1
        score = (len(domains[var]), links)
        if pick_score is None or score < pick_score:
            pick, pick_score = var, score
    return pick
"""
    say = step_in("08", "fewest_values", source)
    assert "So 'A' was taken" in say


def test_a_choice_that_is_undone_is_not_said_to_have_stood():
    fn = defined("""def f(n):
    found, chosen = [], []
    def go(i):
        if i == n:
            found.append(chosen[:])
            return
        chosen.append(i)
        go(i + 1)
        chosen.pop()
    go(0)
    return found
""")
    say, _ = studied(fn, [Case((2,), expected=(4, [[1], [], [0], [0, 1]]))], SolversAnswers())
    assert "took that back" in say and "never stepped back" not in say


@pytest.mark.parametrize(
    ("body", "unquoted"),
    [
        ("return all(len(g) < 2 for g in [set(row)])", "all("),
        ("x = row[0] if len(row) > 1 else 0.5\n    return x == row[1]", "len(row)"),
    ],
)
def test_a_test_that_tells_nothing_is_not_quoted(body, unquoted):
    say, _ = studied(defined(f"def f(row):\n    {body}\n"), [Case(([1, 1],), expected=False)])
    assert unquoted not in say


def test_the_reported_input_is_not_called_another_where_the_check_repeats_it():
    fn = defined("def f(n):\n    return 0")
    cases = [Case((1,), expected=1), Case((1,), expected=1)]
    task = Task("own", "f", "", {"check": 1}, "", [], 2, Table(), lambda _: cases)
    report = try_cases(fn, task, "check", cases)
    _, again = Evidence(fn, task, report.case, report.fault).ladder
    assert "another" not in again.observe(Mistake.SLIP, "Look.").advice
