"""What a question that declares only its rule says of the usual mistakes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand import ByHand, Move, instances
from backtrail_course.by_hand.backtracking import turn_at
from backtrail_course.by_hand.practice import practice_data
from backtrail_course.by_hand.setting import BadDeclaration, Setting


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
        ("save", "It is too soon to save: C is still to be decided.", []),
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


def manual_examples():
    manual = (Path(__file__).parents[3] / "docs/reference/by-hand.md").read_text("utf-8")
    for source in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(source, names := {})
        yield names["BY_HAND"]


ROTA, TIMETABLE = manual_examples()


@pytest.mark.parametrize(("question", "verb"), [(ROTA, "reject"), (TIMETABLE, "cross")])
def test_the_manuals_examples_give_practice_and_an_exam(question, verb, monkeypatch):
    monkeypatch.setattr(instances, "MOST_DRAWS", 150)
    drawn = practice_data(question)["instances"]
    assert [set(each["verbs"]) for each in drawn] == [{"place", verb, "save", "back", "done"}] * 6
    assert len(instances.for_an_exam(question, "seed")) > 5


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (replace(TIMETABLE, objection=lambda *_: None), r"needs “Reject”.* verbs=\{'place'"),
        (replace(ROTA, objection=None), "needs “Step back”.* 7 to 7 moves.*`dead_end`"),
        (replace(ROTA, moves=(1, 3)), r"no search of 1 to 3 moves.* take \d+ to \d+ moves"),
        (replace(ROTA, objection=lambda *_: True), "objection.*returned True"),
        (replace(ROTA, dead_end=lambda *_: True), "dead_end.*returned True"),
        (replace(ROTA, decisions=lambda free: {"Mon": {1, 2}}), "decisions.*Mon.* a set"),
    ],
)
def test_a_question_that_cannot_be_built_is_told_the_cause(question, said, monkeypatch):
    monkeypatch.setattr(instances, "MOST_DRAWS", 30)
    with pytest.raises(BadDeclaration, match=said):
        instances.for_practice(question)
