"""Each built-in by-hand question, held to the chapter's reference solver or to brute force."""

from collections import Counter
from functools import cache
from importlib import import_module
from itertools import islice, permutations, product
from operator import lt, ne
from pathlib import Path
from random import Random

import pytest

from backtrail.hand_search.moves import BACK, DONE, NEXT, SAVE, SKIPPED, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles import sudoku
from backtrail_course import chapters
from backtrail_course.by_hand import instances
from backtrail_course.by_hand.credit import count_steps
from backtrail_course.by_hand.runs import checked_turn

FILES = {path.stem: path for path in sorted(Path(chapters.__file__).parent.glob("ch*/*.py"))}
NAMES = [name for name, path in FILES.items() if "\nBY_HAND = " in path.read_text("utf-8")]


def module(name):
    return import_module(f"{chapters.__name__}.{FILES[name].parent.name}.{name}")


def reference(name):
    return getattr(module(name), name)


@cache
def settings(name):
    """Those of practice, and some drawn as an exam's are."""
    question = module(name).BY_HAND
    practice = instances.for_practice(question)
    drawn = islice(instances._suitable(question, "an exam", practice), 10)
    return practice + [each.setting for each in drawn]


def played(setting, choose=lambda right: right[0], sheet=None):
    """Return the last sheet of a run of right moves, and what was chosen at each save."""
    sheet, saved = sheet or SearchSheet.blank(setting.puzzle), []
    while sheet.moves[-1:] != (DONE,):
        move = choose(list(checked_turn(setting, sheet).right))
        saved += [setting.chosen(sheet.here)] if move == SAVE else []
        sheet = sheet.after(move)
    return sheet, saved


def runs(name):
    """Yield each instance's arguments, and a run that takes any of the right moves."""
    for setting in settings(name):
        yield *setting.args, *played(setting, Random(0).choice)


def rows(saved):
    return [list(chosen.values()) for chosen in saved]


def count(sheet, verb):
    return sum(move.verb == verb for move in sheet.moves)


def filled(grid, chosen):
    return [[chosen.get((r, c), x) for c, x in enumerate(row)] for r, row in enumerate(grid)]


def constraints(rules):
    return [((a, b), lt if sign == "<" else ne) for a, sign, b in rules]


def test_each_taught_chapter_has_a_question_before_its_exercise():
    assert len({FILES[name].parent for name in NAMES}) == 10
    for name in NAMES:
        lesson = (FILES[name].parent / "lesson.md").read_text("utf-8")
        exercise = module(name).BY_HAND.leads_to
        assert lesson.index(f"{{by-hand}}`{name}`") < lesson.index(f"{{exercise}}`{exercise}`")


def test_orderings():
    for letters, bans, _, saved in runs("orderings"):
        allowed = [s for s in reference("perms")(letters) if all(s[i] != x for x, i in bans)]
        assert list(map("".join, rows(saved))) == allowed[:4]


def test_brackets():
    for pattern, sheet, saved in runs("brackets"):
        blanks = [at for at, given in enumerate(pattern) if given == "?"]
        strings = [
            "".join(string[at] for at in blanks)
            for string in sorted(reference("balanced")(len(pattern) // 2), reverse=True)
            if all(given in ("?", each) for given, each in zip(pattern, string, strict=True))
        ]
        assert list(map("".join, rows(saved))) == strings[:2]
        prefixes = {string[: end + 1] for string in strings[:2] for end in range(len(blanks))}
        assert count(sheet, "place") == len(prefixes)
        assert len({string[0] for string in strings}) == 2 or set(pattern) == {"?"}


def test_small_sudoku():
    for grid, _, [chosen] in runs("small_sudoku"):
        options = [
            [
                row
                for row in permutations((1, 2, 3, 4))
                if all(map(lambda x, c: c in (0, x), row, clues))
            ]
            for clues in grid
        ]
        first = next(full for full in product(*options) if not any(sudoku.rules(full, grid)))
        assert filled(grid, chosen) == list(map(list, first))


def test_colouring():
    for size, edges, order, _, saved in runs("colouring"):
        found = reference("color_map")(module("colouring").graph_of(size, edges), 3)
        assert rows(saved) == [min(found, key=lambda colours: list(map(order.index, colours)))]


def test_queens():
    for n, holes, _, saved in runs("queens"):
        found = [each for each in reference("n_queens")(n) if not {*enumerate(each)} & {*holes}]
        assert rows(saved) == [min(found)]


def test_diagonals():
    is_valid = module("does_satisfy_n_queens").doesSatisfyNQueens
    for columns, sheet, _ in runs("diagonals"):
        checked = len(sheet.here.marks) // 2
        boards = [
            [[int(row < upto and col == columns[row]) for col in range(8)] for row in range(8)]
            for upto in (checked, checked + 1)
        ]
        assert list(map(is_valid, boards)) == [True, False] and sheet.moves[-2] == NEXT


def test_completions():
    for grid, _, saved in runs("completions"):
        assert [filled(grid, chosen) for chosen in saved] == reference("solve_monotone_grid")(grid)


def test_singles_and_guesses():
    def settle(grid, marks, log):
        passes = [reference("naked_singles"), reference("hidden_singles")]
        return reference("propagate")(grid, marks, log, passes)

    for text, sheet, [chosen] in runs("singles_and_guesses"):
        grid, log = reference("parse_grid")(text), []
        solved = filled(grid, chosen)
        found, _ = reference("search_sudoku")(grid, reference("candidates")(grid), log, 1, settle)
        guesses = [f"place {r},{c} {digit}" for (r, c), digit, why in log if why == "guess"]
        assert found == [solved]
        assert [str(move) for move in sheet.moves if move.verb == "place"] == guesses


def test_looking_ahead():
    def narrow(domains, constraints, assignment):
        tried.append(Move("place", *map(str, list(assignment.items())[-1])))
        return reference("forward_check")(domains, constraints, assignment)

    for domains, rules, sheet, saved in runs("looking_ahead"):
        tried, choose = [], reference("fewest_values")
        assert saved == [reference("solve_csp")(domains, constraints(rules), choose, narrow=narrow)]
        assert [move for move in sheet.moves if move.verb == "place"] == tried


def test_revising_arcs():
    for domains, rules, sheet, _ in runs("revising_arcs"):
        left = {name: list(map(int, values)) for name, values in sheet.here.notes.items()}
        assert (left if all(left.values()) else None) == reference("ac3")(
            domains, constraints(rules), {}
        )
        assert any(spot.endswith(",1") for spot in sheet.here.marks), "an arc is put back"


def test_failed_states():
    for numbers, target, sheet, saved in runs("failed_states"):
        taken = None
        for chosen in saved:
            taken = [numbers[index] for index, way in chosen.items() if way == "take"]
        assert taken == reference("subset_sum")(numbers, target)
        state, left = module("failed_states").state, sheet.left_behind
        chosen = [{int(i): way for i, way in each.marks.items()} for each in left if each.tried]
        searched = Counter(state(each, numbers, target) for each in chosen)
        assert set(searched.values()) == {1}


def test_cut_offs():
    def value(node):
        asked.append(node.name)
        return node.scores[0]

    for nested, sheet, _ in runs("cut_offs"):
        root, asked, marks = module("cut_offs").tree_of(nested), [], sheet.here.marks
        minimax = max(min(map(max, branch)) for branch in nested)
        assert (
            int(marks["A"]) == minimax == reference("alpha_beta")(root, lambda n: n.children, value)
        )
        leaves = {node.name for node in root.walk() if not node.children}
        assert [spot for spot in marks if spot in leaves and marks[spot] != SKIPPED] == asked


def test_deciding():
    for clauses, _, saved in runs("deciding"):
        assert (saved or [None]) == [reference("dpll")(clauses)]


def test_deciding_shows_the_truth_of_each_literal_and_points_to_the_clause():
    setting = settings("deciding")[0]
    x5 = next(spot for spot in setting.puzzle.scene["spots"] if spot["id"] == "5")
    words = [shape[-1] for shape in x5["shows"]["False"] if shape[0] == "text"]
    assert words == ["true", "false", "false"]  # in [-1, -5], [5, -6] and [-2, 5, 6]
    sheet = SearchSheet.blank(setting.puzzle).after(Move("place", "1", "True"))
    reply = checked_turn(setting, sheet).reply_to(Move("place", "2", "True"))
    assert "[-1, -5]" in reply.say and reply.against == ["clause [-1, -5]"]


@pytest.mark.parametrize("name", NAMES)
def test_practice_is_of_the_declared_length_and_needs_every_button(name):
    fewest, most = module(name).BY_HAND.moves
    made = [played(setting)[0].moves for setting in settings(name)]
    assert len(set(made)) == len(made) == instances.FOR_PRACTICE + 10
    assert 12 <= fewest <= len(made[0]) <= most <= 36
    assert {move.verb for move in made[0]} == set(settings(name)[0].puzzle.verbs)


@pytest.mark.parametrize("name", NAMES)
def test_any_sheet_has_a_reply_to_any_move_and_can_be_finished(name):
    rng = Random(0)
    for setting in settings(name)[:8]:
        sheet, offered = SearchSheet.blank(setting.puzzle), list(setting.puzzle.moves())
        offered = [move for move in offered if move != DONE] + [BACK] * 3 * (BACK in offered)
        spots, care = {spot["id"] for spot in setting.puzzle.scene["spots"]}, rng.random()
        for _ in range(25):
            turn = checked_turn(setting, sheet)
            assert all(r.say and spots >= set(r.against) for r in map(turn.reply_to, offered))
            right = [move for move in turn.right if move != DONE]
            sheet = sheet.after(rng.choice(right if right and rng.random() < care else offered))
        assert played(setting, sheet=sheet)[0].moves[-1] == DONE


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("diagonals", "skip falling2; skip rising2; skip falling-4; skip rising6; skip falling1"),
        ("cut_offs", "write D 3; write E 5; write C 3; write G 6; skip H; write F 6; write B 3"),
        ("cut_offs", "write D 3; write E 5; write C 5; write G 6; write H 1; write F 6; write B 5"),
        ("revising_arcs", "skip 0,0; cross A 1; cross A 2; skip 1,0; skip 2,0"),
        ("looking_ahead", "place C 1; cross A 1; cross B 1; place A 2; cross E 1; place B 2"),
        ("queens", "place 0 0; reject 3 0; reject 1 0; reject 1 1; place 1 2"),
        ("failed_states", "place 0 take; place 1 take; place 2 take; back"),
    ],
)
def test_what_follows_from_one_slip_is_right(name, moves):
    setting = settings(name)[0]
    sheet = SearchSheet.blank(setting.puzzle)
    for move in moves.split("; "):
        sheet = sheet.after(Move(*move.split()))
    assert len(count_steps(setting, played(setting, sheet=sheet)[0].moves).slips) == 1
