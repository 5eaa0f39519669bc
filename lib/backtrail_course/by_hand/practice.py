"""A question as data that a page can play with no Python: every position, and what to say there."""

from dataclasses import asdict
from typing import Any

from backtrail.hand_search.moves import Move
from backtrail_course.by_hand.declaration import ByHand, Reply
from backtrail_course.by_hand.instances import for_practice
from backtrail_course.by_hand.runs import SheetPosition, positions

_Numbers = dict[Reply, int]


def practice_data(question: ByHand) -> dict[str, Any]:
    """Return JSON data. Each instance is a HandPuzzle with `turns`, the first being the start.

    A turn names its replies by their index in `replies`, since most are given many times.
    """
    numbers: _Numbers = {}
    instances = [
        {**asdict(setting.puzzle), "turns": [_turn(at, numbers) for at in positions(setting) or []]}
        for setting in for_practice(question)
    ]
    replies = [_reply(reply) for reply in numbers]
    ending = {"afterwards": question.afterwards, "leads_to": question.leads_to}
    return {"instances": instances, "replies": replies, **ending}


def _turn(position: SheetPosition, numbers: _Numbers) -> dict[str, Any]:
    def number(reply: Reply) -> int:
        return numbers.setdefault(reply._replace(against=tuple(reply.against)), len(numbers))

    sheet, turn, onward = position
    right = [
        {"move": list(move), "to": onward.get(move), "reply": number(reply)}
        for move, reply in turn.right.items()
    ]
    possible = {move for move in sheet.puzzle.moves() if not sheet.obstacle(move)} - set(turn.right)
    possible |= {move for move in turn.wrong if move.verb == "skip"}  # a second tap may be answered
    possible |= {Move(move.verb) for move in possible}
    wrong = {str(move): number(reply) for move, reply in turn.wrong.items() if move in possible}
    shown = {"variables": turn.variables} if turn.variables else {}
    return {"right": right, "wrong": wrong, "otherwise": number(Reply(turn.otherwise)), **shown}


def _reply(reply: Reply) -> dict[str, Any]:
    fields = {**reply._asdict(), "against": list(reply.against)}
    return {name: value for name, value in fields.items() if value not in (None, [])}
