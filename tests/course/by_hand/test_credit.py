"""What a search by hand earns: on moves that are written out, and for simulated students."""

from random import Random
from statistics import mean

import pytest

from backtrail.hand_search.moves import Move
from backtrail.puzzles.queens import QueensBoard
from backtrail_course.by_hand import ByHand
from backtrail_course.by_hand.credit import count_steps
from backtrail_course.by_hand.setting import Setting
from simulated_students import BLIND, PARTLY_RIGHT, SLIP_ONCE, built_in_instances, perfect

QUEENS = ByHand(
    instance=lambda rng: (),
    statement=lambda: "Four queens.",
    decisions=lambda: dict.fromkeys(range(4), range(4)),
    board=lambda: QueensBoard(4),
)
FAILING = "p00 r10 r11 p12 r20 r21 r22 r23 b p13 r20 p21 r30 r31 r32 r33 b r22 r23 b b"
RIGHT = f"{FAILING} p01 r10 r11 r12 p13 p20 r30 r31 p32 s d"
VERBS = {"p": "place", "r": "reject", "b": "back", "s": "save", "d": "done"}


def counted(text):
    moves = [Move(VERBS[word[0]], *word[1:]) for word in text.split()]
    return count_steps(Setting(QUEENS, ()), moves)


def without(letter):
    return " ".join(word for word in RIGHT.split() if word[0] != letter)


@pytest.mark.parametrize(
    "moves, right, wrong, out_of, first_slip",
    [
        (RIGHT, 32, 0, 32, None),
        (RIGHT.removesuffix(" d"), 31, 0, 32, "Stopped before the end"),
        (f"{RIGHT} d", 32, 1, 32, "Went on after the end"),
        (RIGHT.replace("r10 ", "", 1), 31, 0, 32, "Left out “Reject”"),
        (without("r"), 14, 0, 32, "Left out “Reject”"),
        (RIGHT.replace("r23 b p13", "r23 p13"), 31, 0, 32, "Left out “Step back”"),
        (RIGHT.replace("r10", "p10 b", 1), 31, 2, 31, "Placed a value where the rule forbids it"),
        (RIGHT.replace(FAILING, "r00"), 11, 1, 32, "Rejected a value that breaks no rule"),
        (RIGHT.replace(FAILING, "p00 b"), 12, 1, 32, "Stepped back with a value untried"),
        (RIGHT.replace("p12 ", "", 1), 31, 1, 32, "Left out “Place”"),
        (RIGHT.replace("b p13", "b b p13"), 32, 1, 32, "Stepped back with a value untried"),
        (RIGHT.replace("r11", "r11 r11", 1), 32, 1, 32, "Tried a value out of order"),
        (without("b"), 28, 0, 32, "Left out “Step back”"),
        ("p01 p13 p20 p32 s d", 5, 1, 32, "Tried a value out of order"),
        (
            RIGHT.replace("p12 r20 r21 r22 r23 b", "r12"),
            26,
            1,
            26,
            "Rejected a value that breaks no rule",
        ),
        (RIGHT.replace("r10 r11", "r11 r10", 1), 31, 1, 31, "Tried a value out of order"),
        (f"b {RIGHT}", 32, 1, 32, "Made a move that the board does not allow"),
        (f"{FAILING} {FAILING} d", 21, 2, 32, "Tried a value out of order"),
        ("d", 0, 1, 32, "Finished too soon"),
    ],
)
def test_each_step_is_judged_from_the_students_own_board(moves, right, wrong, out_of, first_slip):
    count = counted(moves)
    assert (count.right, count.wrong, count.out_of) == (right, wrong, out_of)
    assert count.share == max(0, right - wrong) / out_of
    assert next((slip.heading for slip in count.slips), None) == first_slip


def test_a_slip_says_what_was_done_why_it_is_wrong_and_what_was_due():
    [slip, *_] = counted("p00 r10 p11").slips
    assert (slip.number, slip.due, slip.against) == (2, Move("reject", "1", "1"), ["0"])
    assert slip.say.startswith("You chose “Place a queen on row 1, column 1”. ")
    assert "the queen on row 0, column 0 attacks it" in slip.say
    assert slip.say.endswith("The move due was “Reject a queen on row 1, column 1”.")


def test_a_slip_on_a_corrected_board_says_so_and_claims_no_move_that_was_not_made():
    count = counted(RIGHT.replace("r10 r11", "r11 r11", 1))
    assert [count.played[at] for at in count.supplied] == [Move("reject", "1", "0")]
    assert "On the board as corrected so far, the move due was" in count.slips[1].say
    assert "already" not in count.slips[1].say


@pytest.fixture(scope="module")
def settings():
    return [next(drawn) for drawn in built_in_instances("tests").values()]


def shares(student, settings):
    rng = Random(0)
    answers = ((each, student(each, rng)) for each in settings)
    return [count_steps(*each).share for each in answers if each[1]]


def test_any_right_way_earns_everything(settings):
    assert shares(perfect, settings) == [1] * len(settings)


def test_one_slip_costs_something_but_on_the_whole_not_most(settings):
    found = [share for student in SLIP_ONCE.values() for share in shares(student, settings)]
    assert max(found) < 1 and mean(found) > 0.65


@pytest.mark.parametrize("way", ["omits_one_place", "one_extra_back", "double_clicks"])
def test_a_slip_that_the_student_takes_no_notice_of_is_charged_once(settings, way):
    assert min(shares(SLIP_ONCE[f"{way}, anywhere"], settings)) > 0.75


@pytest.mark.parametrize("habit", BLIND)
def test_a_blind_habit_earns_about_nothing(settings, habit):
    assert mean(shares(BLIND[habit], settings)) < 0.1


@pytest.mark.parametrize(
    "way", ["finishes_at_the_first_dead_end", "forces_a_way_on", "gives_only_the_answer"]
)
def test_never_stepping_back_earns_at_most_half(settings, way):
    assert 0 < max(shares(PARTLY_RIGHT[way], settings)) <= 0.5


def test_a_search_in_another_order_is_never_told_that_it_has_tried_every_value():
    backwards = counted(
        "p03 r13 r12 p11 r23 r22 r21 r20 b p10 r23 p22 r33 r32 r31 r30 b r21 r20 b b"
    )
    assert backwards.right > 2 * backwards.wrong > 0
    assert [slip.say for slip in backwards.slips if "Every value has" in slip.say] == []


def test_a_memo_loses_no_solution():
    sums = ByHand(
        instance=lambda rng: (),
        statement=lambda: "Make 2.",
        decisions=lambda: dict.fromkeys("abcd", (0, 1)),
        dead_end=lambda chosen: len(chosen) == 4 and sum(chosen.values()) != 2 and "it is not 2",
        state=lambda chosen: (len(chosen), sum(chosen.values())),
        answers=None,
    )
    assert perfect(Setting(sums, ()), Random(0)).count(Move("save")) == 6
