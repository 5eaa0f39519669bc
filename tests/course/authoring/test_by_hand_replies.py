"""What a question that declares only its rule says of the usual mistakes."""

from dataclasses import replace

import pytest

from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand import ByHand, Move, instances
from backtrail_course.by_hand.backtracking import turn_at
from backtrail_course.by_hand.setting import Setting


def clash(name, value, chosen, order, title):
    return "A has it" if name == "C" and chosen["A"] == value else ""


PLAIN = ByHand(
    instance=lambda rng: (rng.sample([1, 2, 3], 3), rng.randrange(4)),
    statement=lambda order, title: f"Puzzle {title}",
    decisions=lambda order, title: dict.fromkeys("ABC", order),
    objection=clash,
)


def turn_after(question, moves):
    setting = Setting(question, ([1, 2], 0))
    sheet = SearchSheet.blank(setting.puzzle)
    for move in moves:
        sheet = sheet.after(Move(*move.split()))
    return turn_at(setting, sheet)


@pytest.mark.parametrize(
    ("move", "said", "blamed"),
    [
        ("reject C 1", "Reject C = 1: A has it.", ["A"]),
        ("place C 1", "You cannot have C = 1: A has it.", ["A"]),
        ("place C 2", "Keep to the order: C = 1 is still untried.", []),
        ("back", "Not yet: C = 1 is still untried.", []),
        ("save", "This is no solution yet: C is still to be decided.", []),
    ],
)
def test_a_reply_gives_the_rule_and_blames_only_the_choices_behind_it(move, said, blamed):
    reply = turn_after(PLAIN, ["place A 1", "place B 1"]).reply_to(Move(*move.split()))
    assert reply.say.startswith(said) and list(reply.against) == blamed


def test_with_no_reject_button_a_value_that_breaks_the_rule_is_passed_over():
    question = replace(PLAIN, verbs={"place": "Place", "back": "Back", "done": "Finish"})
    assert list(turn_after(question, ["place A 1", "place B 1"]).right) == [Move("place", "C", "2")]


@pytest.mark.parametrize(("in_order", "right"), [(False, "BC"), (True, "B")])
def test_forced_values_come_in_any_order_unless_the_question_gives_one(in_order, right):
    def forced(chosen, left, *args):
        return {(name, 2): "so" for name in left if chosen}

    turn = turn_after(replace(PLAIN, forced=forced, in_order=in_order), ["place A 1"])
    assert list(turn.right) == [Move("write", name, "2") for name in right]
    assert "but not that one" in turn.reply_to(Move("write", "B", "1")).say


def test_instances_that_only_look_different_count_as_one(monkeypatch):
    monkeypatch.setattr(instances, "MOST_DRAWS", 200)
    monkeypatch.setattr(instances, "FOR_PRACTICE", 2)
    question = replace(PLAIN, answers=2, moves=(1, 40))
    question = replace(question, objection=lambda name, v, chosen, order, title: "no" * (v == 3))
    practice = [each.args[0] for each in instances.for_practice(question)]
    exam = [each.setting.args[0] for each in instances.for_an_exam(question, "seed")]
    orders = list(map(tuple, practice + exam))
    assert exam and len(orders) == len(set(orders))
