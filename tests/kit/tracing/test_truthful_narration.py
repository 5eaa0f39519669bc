"""What the player says of a right answer is true, however the answer is written."""

import json
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import other_searches as other
import pytest

from backtrail import trace
from backtrail.core.contracts import Case, FindAll, FindOne
from backtrail.core.values import show
from backtrail.puzzles import boards
from backtrail.puzzles.pencil import simple_settle
from backtrail.tracing.answer_moments import WIDTH
from backtrail.tracing.narration import narrate
from backtrail.tracing.tracer import TraceLimits, capture
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch07_propagation.positions import grid_of, state
from backtrail_course.chapters.ch07_propagation.search_sudoku import search_sudoku
from sample_searches import SMALL_SUDOKU

OUTSIDE = Path(__file__).parents[4] / "shared/data/answers/answers.jsonl"
SMALL = TraceLimits(events=2500, calls=4000, lines=15_000)
ENDGAME = "593476821841295637726183459.65.182.338.62.1.517253496861835279423..41586.5.86.312"
DEAD_END = "goes no further"
EXERCISES = {
    f"{lesson.id}/{exercise.name}": exercise
    for lesson in lessons()
    for exercise in lesson.exercises
}


def returned(task, run):
    """The answers that the call gave back, or None if its result is no answer of a search."""
    if isinstance(task.contract, FindAll):
        return list(run.result)
    if isinstance(task.contract, FindOne):
        return [] if run.result is None else [run.result]
    if task.name == "solve_sudoku" and run.profile:
        return [next(iter(run.calls[0].events[-1].variables.values()))] if run.result else []
    if task.name == "search_sudoku" and run.profile:
        return run.result[0]
    return None


def falsehoods(task, run, script):
    steps, answers = script.recording.steps, returned(task, run)
    shown = Counter(step.saved for step in steps if step.saved is not None)
    if answers is None:  # the result may be shown whole, item by item, or not at all
        items = run.result if isinstance(run.result, list) else []
        answers = [] if not shown else [run.result] if show(run.result, WIDTH) in shown else items
    are_those_counted = type(run.result) is int and shown.total() == run.result
    if not are_those_counted and shown != Counter(show(answer, WIDTH) for answer in answers):
        yield f"It shows {list(shown)}, and returned {answers}."

    board = script.partial and script.partial.board
    wholes = [whole for answer in answers if board and (whole := board.read(answer))]
    solved = {step.node for step in steps if step.saved is not None}
    marks, accused = {}, {}
    for step in steps:
        if DEAD_END in step.say and (marks in wholes or (answers and not solved)):
            yield f"A success is a dead end: {step.say}"
        if "Take back" in step.say and len(answers) == 1 and step.say.startswith("Return ["):
            yield f"The solution is taken back: {step.say}"
        marks = {spot: text for spot, text in (marks | step.marks).items() if text is not None}
        accused = {say: at for say, at in accused.items() if at.isdisjoint(step.marks)}
        if step.kind == "conflict" and step.marks:
            accused[step.say] = set(step.at)
            if task.name == "level_profile" and step.node in parents(script.recording):
                yield f"It went on from: {step.say}"
        if step.saved is not None and accused:
            yield f"A solution keeps what was said to break a rule: {accused}"


def parents(recording):
    return {node.parent for node in recording.nodes}


def has_answers(task, case):
    return bool(case.expected[0] if isinstance(task.contract, FindAll) else case.expected)


def small_runs(task, fn):
    """Runs on the largest inputs that are quick to follow: two with answers, and one without."""
    cases = [case for case in task.visible_cases("check") if not case.raises]
    for solvable, most in [(True, 2), (False, 1)]:
        some = [case for case in cases if has_answers(task, case) == solvable]
        spread = dict.fromkeys(int(len(some) * share) for share in (0.5, 0.3, 0.15, 0) if some)
        runs = (
            (some[i].args, capture(fn, some[i].args, SMALL, invoke=task.contract.invoke))
            for i in spread
        )
        yield from islice(
            ((args, run) for args, run in runs if run.ending == "returned" and not run.cut), most
        )


def assert_truthful(exercise, source):
    task, runs = task_of(exercise), 0
    for args, run in small_runs(task, load(exercise, source)):
        board = boards.make(task.board, args)
        script = narrate(run, task.name, board, contract=task.contract, case=Case(args))
        assert script.first_false_answer is None, (args, source)
        if not script.recording.note:
            assert list(falsehoods(task, run, script)) == [], (args, source)
            runs += 1
    return runs


@pytest.mark.parametrize("key", EXERCISES)
def test_every_kept_right_answer(key):
    exercise = EXERCISES[key]
    sources = [source_of(exercise, variant) for variant in [None, *exercise.right]]
    assert sum([assert_truthful(exercise, source) for source in sources])


@pytest.mark.skipif(not OUTSIDE.exists(), reason="../shared/data/answers is absent")
def test_right_answers_written_apart_from_the_course():
    rows = map(json.loads, OUTSIDE.read_text(encoding="utf-8").splitlines())
    right = [row for row in rows if row["kind"] == "right"]
    runs = [assert_truthful(EXERCISES["{chapter}/{name}".format(**r)], r["code"]) for r in right]
    assert sum(runs) > len(right)


def watched(key, source, *args):
    return trace(load(EXERCISES[key], source), *args)


def saved(recording):
    return [step.saved for step in recording.steps if step.saved is not None]


def test_the_endgame_ends_on_its_solution():
    recording = trace(search_sudoku, *state(grid_of(ENDGAME)), [], 1, simple_settle)
    [at] = [index for index, step in enumerate(recording.steps) if step.saved]
    assert [step.say for step in recording.steps[at + 1 : -1]] == ["Go back."] * (
        len(recording.profile) - 1
    )
    assert not any(step.marks for step in recording.steps[at + 1 :])


def test_subsets_built_from_the_rest_shows_all_eight():
    source = """def subsets(items):
    if not items:
        return [[]]
    rest = subsets(items[1:])
    return rest + [[items[0]] + r for r in rest]"""
    assert len(set(saved(watched("01-enumeration/subsets", source, [1, 2, 3])))) == 8


@pytest.mark.parametrize("empty", ["[-1] * n", "[0] * n", "{}"])
def test_overwriting_without_undo_breaks_no_rule(empty):
    source = f"""def n_queens(n):
    cols, found = {empty}, []
    def place(row):
        if row == n:
            found.append([cols[r] for r in range(n)])
            return
        for col in range(n):
            if all(cols[r] != col and abs(cols[r] - col) != row - r for r in range(row)):
                cols[row] = col
                place(row + 1)
    place(0)
    return found"""
    for n, count in [(3, 0), (5, 10)]:
        recording = watched("04-tutorial/n_queens", source, n)
        assert recording.scene and len(saved(recording)) == count
        assert not any("breaks a rule" in step.say for step in recording.steps)


def labels_of(key, *args):
    recording = watched(key, source_of(EXERCISES[key]), *args)
    return [node.label for node in recording.nodes[1:]]


def test_a_move_is_named_by_its_player_and_square():
    labels = labels_of("09-memo-and-games/best_move", "XOX.OO.X.")
    assert labels[:5] == ["X3", "O6", "X8", "O8", "X6"]


def test_a_decision_is_named_by_its_variable_and_not_by_what_was_forced():
    clauses = [[1, 2], [-1, 3], [-1, -3], [-2, 4, 5]]  # x1 = False forces x2, and x3 is chosen next
    assert labels_of("10-sat-and-local-search/dpll", clauses)[:3] == ["x1=T", "x1=F", "x3=T"]


def test_counters_are_not_queens():
    exercise = EXERCISES["06-counting/level_profile"]
    for n in (2, 3, 5):
        assert trace(load(exercise, source_of(exercise, exercise.right[0])), n).scene is None


def test_digits_that_the_clues_rule_out_are_struck_out():
    steps = trace(other.sudoku_in_place, SMALL_SUDOKU, on="sudoku").steps
    first = next(step for step in steps if step.candidates)
    assert first.at == ["0,1"] and first.in_use == ["1", "4"]


def test_a_checker_says_what_settles_it_without_quoting_code():
    board = [[1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0], [0, 1, 0, 0]]
    steps = trace(EXERCISES["05-rooks-queens/doesSatisfyNQueens"].solver, board).steps
    assert (steps[-2].at, steps[-2].against) == (["3,1"], ["1,3"])
    assert "attacks it along a diagonal" in steps[-2].say
    assert not any("`" in step.say for step in steps)


def test_a_result_that_breaks_a_rule_is_crossed_and_not_listed():
    source = """def subset_sum(numbers, target):
    if target == 0:
        return []
    if not numbers:
        return None
    rest = subset_sum(numbers[1:], target - numbers[0])
    return subset_sum(numbers[1:], target) if rest is None else rest"""
    recording = watched("09-memo-and-games/subset_sum", source, [2, 1], 1)
    [step] = [step for step in recording.steps if step.kind == "conflict"]
    assert "they make 0, not 1" in step.say and not saved(recording)


def test_a_local_search_is_drawn_by_its_queens_and_not_by_a_scratch_list():
    source = """def min_conflicts(n, rng, steps):
    q = [rng.randrange(n) for _ in range(n)]
    def hits(r, c):
        return sum(q[i] == c or abs(q[i] - c) == abs(i - r) for i in range(n) if i != r)
    for _ in range(steps):
        bad = [r for r in range(n) if hits(r, q[r])]
        if not bad:
            return q
        r = rng.choice(bad)
        cs = [hits(r, c) for c in range(n)]
        q[r] = rng.choice([c for c in range(n) if cs[c] == min(cs)])"""
    steps = watched("10-sat-and-local-search/min_conflicts", source, 6, Random(1), 5).steps
    moves = [step.say for step in steps if step.marks]
    assert moves and all(say.startswith("Now q is") for say in moves) and "queen" in moves[0]


def test_no_move_is_tried_on_a_square_that_is_taken():
    source = """def best_move(board):
    cells = list(board)
    def go(me):
        for i in range(9):
            if cells[i] == ".":
                cells[i] = me
                go("O" if me == "X" else "X")
                cells[i] = "."
    go("X")
    return 6"""
    steps = watched("09-memo-and-games/best_move", source, "XXOOXX.O.").steps
    assert any(step.kind == "try" for step in steps) and not any(step.trying for step in steps)


def test_piles_are_named_as_lists_and_not_as_a_grid():
    def deal(numbers, piles=()):
        if numbers:
            deal(numbers[1:], [*piles, [numbers[0]]])
            if piles:
                deal(numbers[1:], [*piles[:-1], [*piles[-1], numbers[0]]])

    says = " ".join(step.say for step in trace(deal, [4, 5, 6], [], state="piles").steps)
    assert "Place 5 in piles[1][0]." in says and "column" not in says


def test_a_grid_that_changes_is_not_drawn_on_a_board_that_would_not():
    def dig(mine, at=0):
        if at < 2:
            mine[0][at] = 0
            dig(mine, at + 1)

    code = "BOARD = lambda walk, mine: [['*' if (0, c) in walk else 5 for c in range(2)]]"
    args = ([[5, 5]],)
    steps = narrate(capture(dig, args), "dig", boards.make(code, args)).recording.steps
    assert [step.marks for step in steps if step.marks] == [{"0,0": "0"}, {"0,1": "0"}]
