"""An answer cell's text, as people type it and as the board rewrites it."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_state import form_data, state_in
from backtrail.exams.answer_text import WrittenAnswer, counting_answer
from backtrail.exams.pools import Pool, packed_pool
from backtrail.exams.typed_choice import read_choice
from backtrail.exams.typed_moves import MOST_MOVES, read_moves
from backtrail.hand_search.moves import VERBS, HandPuzzle
from backtrail.views.typed_answer import TypedAnswer


def puzzle_of(spots, values, phrase):
    scene = {"label": "A board", "spots": [{"id": s, "name": n} for s, n in spots.items()]}
    choices = {s: {v: [phrase.format(n, v), v] for v in values} for s, n in spots.items()}
    return HandPuzzle("Search.", scene, VERBS, choices)


QUEENS = puzzle_of({r: f"row {r}" for r in "0123"}, "0123", "a queen on {}, column {}")
GRID = puzzle_of({"2,3": "row 2, column 3", "0,1": "row 0, column 1"}, "123", "{1} in {0}")
ODD = puzzle_of(
    {"x": "x"}, ["(", ")", "a", "A", "b", "-1", "1", ";", "#", "light blue"], "{1} for {0}"
)
TWO_BACKS = replace(QUEENS, verbs={"recall": "backtrack", "back": "Step back"})
PUZZLES = {f"{n:08x}": replace(QUEENS, statement=f"Puzzle {n}.") for n in range(50)}
SEARCH = ExamQuestion("q", 5, [], packed_pool(PUZZLES))
POOL = Pool(SEARCH.pool)


def read(line, puzzle):
    found = read_moves(WrittenAnswer("q", lines=[line]), puzzle)
    return "; ".join([*map(str, found.moves), *found.unread])


def cell(text):
    return f'backtrail.answer("q", r"""\n{text}\n""")'


@pytest.mark.parametrize(
    ("puzzle", "line", "meant"),
    [
        (QUEENS, "PLACE  2,0", "place 2 0"),
        (QUEENS, "place(2, 0).", "place 2 0"),
        (QUEENS, "12. Place a queen on row 2, column 0", "place 2 0"),
        (QUEENS, "- reject row 2 col 0  # attacked", "reject 2 0"),
        (QUEENS, "“place 2 0”; Step back, finish;", "place 2 0; back; done"),
        (QUEENS, "3) Cross out 1=2", "cross 1 2"),
        (QUEENS, "place 2 0, Backtrack; go back#why; done", "place 2 0; back; back"),
        (ODD, "Place x #", "place x #"),
        (GRID, "place (2, 3) 1", "place 2,3 1"),
        (GRID, "Write 1 in row 2, column 3", "write 2,3 1"),
        (ODD, "Place x ')'", "place x )"),
        (ODD, "7. Place ( for x.", "place x ("),
        (ODD, "Place x a", "place x a"),
        (ODD, "place  x  A", "place x A"),
        (ODD, "place X B", "place x b"),
        (ODD, "place x −1", "place x -1"),
        (ODD, "place x Light Blue", "place x light blue"),
    ],
)
def test_moves_are_read_as_people_type_them(puzzle, line, meant):
    assert read(line, puzzle) == meant


@pytest.mark.parametrize(
    ("puzzle", "line", "why"),
    [
        (GRID, "write 1 in row 3", "is not a move on this board."),
        (QUEENS, "place column 0 row 2", "is not a move on this board."),
        (QUEENS, "place 2 4", "is not a move on this board."),
        (QUEENS, "undo", "could mean `back`, or that the last move was a mistake."),
        (QUEENS, "backtrack 2", "is not a move on this board."),
        (TWO_BACKS, "backtrack", "could mean `recall` or `back`."),
        (GRID, "place 1 2 3", "is not a move on this board."),  # not 1 in row 2, column 3
        (ODD, "PLACE X A", "could mean `place x a` or `place x A`."),
        (ODD, "place x", "is not a move on this board."),
    ],
)
def test_a_doubtful_move_is_named_and_never_guessed(puzzle, line, why):
    assert read(line, puzzle) == f"Move 1, `{line}`, {why}"


@pytest.mark.parametrize("puzzle", [QUEENS, GRID, ODD])
def test_every_move_that_the_board_writes_is_read_back(puzzle):
    moves = list(puzzle.moves())
    _, answer = counting_answer([WrittenAnswer("q", lines=list(map(str, moves))).source()], "q")
    assert read_moves(answer, puzzle)[:2] == (moves, [])


@pytest.mark.parametrize(
    "source",
    [
        cell("id: Ann\nplace 0 1\nback"),
        cell("id: Ann  # mine; done\npuzzle: # none yet\nplace 0 1 #first\nback"),
        'backtrail.answer("q", r"""\r\n ID = "Ann"\r\n\r\n\tplace\xa00 1\r\nback',
        "backtrail.answer(“q”, r“““\nid: Ann\nplace 0 1\nback”””)\nprint(",
        "x = (\nanswer('q', '''student id: Ann; place 0 1; back''')",
        f"```python\n{cell('id: Ann')}\n{cell('id: Ann; place 0 1; back')}\n{cell('id:')}\n```",
        cell("id: Ann; place 0 1; back")[:-4] + cell("done").replace('"q"', '"q-2"'),
    ],
)
def test_an_answer_survives_what_is_around_it(source):
    state = state_in(SEARCH, [source])
    assert (state.answer.id, state.unread) == ("Ann", [])
    assert list(map(str, state.moves)) == ["place 0 1", "back"]


@given(st.lists(st.sampled_from([*"q\"'()\n;#:0 ", "id:", "puzzle:", "place ", '"""', cell("")])))
def test_any_text_has_a_reading_that_the_board_keeps(parts):
    source = cell("id: Ann")[:-4] + "".join(parts)
    form = form_data(SEARCH, [source])
    if form["puzzle"] and not form["unread"]:
        assert form_data(SEARCH, ["back\n".join(form["frame"])])["moves"][-1].verb == "back"


@pytest.mark.parametrize(
    ("text", "summary", "said"),
    [
        ("id:", "not answered", "Not answered yet."),
        ("id: Ann", "not answered", "`place WHERE VALUE`"),
        ("id: Ann\nplace 0 1", "not finished: 1 move", "Add the line `puzzle: "),
        ("id: Ann\nback\ndone", "answered: 2 moves", "there is no choice to take back"),
        ("place 0 1", "cannot be read", "There is no id."),
        ("id: Ann\nid: Bo\ndone", "cannot be read", "more than one `id:` line"),
        ("id: Ann\npuzzle: ffffffff\ndone", "cannot be read", "this notebook does not have"),
        (f"id: Ann\npuzzle: {POOL.fingerprint_for('Bo')}\ndone", "answered: 1 move", "not the one"),
        ("id: Ann\n" + "back;" * (MOST_MOVES + 1), "cannot be read", "over 1,000 moves"),
        ("id: Ann\n" + "x" * 100_000, "cannot be read", "over 100,000 characters"),
        ('id: Ann\ndone""")\n' + cell("id: Ann\nback"), "two different answers", "Delete one"),
    ],
    ids=lambda value: value[:20],
)
def test_the_student_is_told_how_far_the_answer_has_got(text, summary, said):
    state = state_in(SEARCH, [cell(text)])
    assert state.summary == summary
    assert said in repr(TypedAnswer(SEARCH, state))


def test_another_id_sets_the_moves_aside_and_the_first_brings_them_back():
    first = f"# mine\n{cell('id: Ann; place 0 1')}\nx = 1"
    changed = form_data(SEARCH, [first], "Bo")
    assert changed["moves"] == [] and changed["puzzle"] != form_data(SEARCH, [first])["puzzle"]
    assert "Enter Ann again" in changed["cautions"][0]
    pinned = f"id: ANN\npuzzle: {POOL.fingerprint_for('Ann')}\nplace 0 1"
    assert (
        form_data(SEARCH, [changed["source"]], " ANN ")["source"]
        == f"# mine\n{cell(pinned)}\nx = 1"
    )


@pytest.mark.parametrize("bad", ['a""")', "a; done", "x" * 101])
def test_an_id_cannot_break_the_cell(bad):
    form = form_data(SEARCH, [cell("id: Ann\nback")], bad)
    assert form["source"] == cell("id: Ann\nback") and "not an id" in form["cautions"][0]


def test_ids_spread_evenly_and_keep_their_puzzle_when_others_go():
    picked = {n: POOL.fingerprint_for(f"s{n}") for n in range(2000)}
    assert len(counts := Counter(picked.values())) == 50 and max(counts.values()) < 65
    assert POOL.fingerprint_for(" Ｓ7\t") == picked[7]
    fewer = Pool(packed_pool(dict(list(PUZZLES.items())[:40])))
    kept = {n: key for n, key in picked.items() if key in fewer.fingerprints}
    assert {n: fewer.fingerprint_for(f"s{n}") for n in kept} == kept


@pytest.mark.parametrize(
    ("lines", "index"),
    [
        *(([line], 1) for line in ("choice: B", "b", "(B).", "Answer = “b”", "[]", "B. `[]`")),
        (["a"], 0),  # a letter, though it is also the words of C
        (["B", "choice: b"], 1),
        (["Choice: b  # I think"], 1),
        *((lines, None) for lines in (["A", "B"], ["D"], ["2"], ["A or B"], ["A. []"])),
    ],
)
def test_a_choice_is_read_by_its_letter_or_its_words(lines, index):
    chosen, unread = read_choice(WrittenAnswer("q", lines=lines), ["None", "`[]`", "A"])
    assert (chosen, bool(unread)) == (index, index is None)
