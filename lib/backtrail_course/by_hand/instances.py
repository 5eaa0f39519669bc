"""Draw a question's instances: a few to practise on, or an exam's many, all of like length."""

from collections.abc import Iterator
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from backtrail.hand_search.moves import DONE, SAVE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.declaration import ByHand
from backtrail_course.by_hand.runs import positions, right_moves
from backtrail_course.by_hand.setting import BadDeclaration, Setting

FOR_PRACTICE = 6
FOR_AN_EXAM = 1000
MOST_DRAWS = 20_000
LIKE_LENGTH = 1.25  # the longest of an exam's instances, over its shortest
_SAMPLE = 200  # instances, from which an exam's length is chosen


class Drawn(NamedTuple):
    setting: Setting
    length: int  # in moves


def distinct_args(question: ByHand, seed: str) -> Iterator[tuple[Any, ...]]:
    rng, seen = Random(seed), set()
    for _ in range(MOST_DRAWS):
        args = question.instance(rng)
        if not isinstance(args, tuple):
            raise BadDeclaration("instance", "should return a tuple of arguments, such as (n,)")
        if repr(args) not in seen:
            seen.add(repr(args))
            yield args


def _moves_of(setting: Setting) -> tuple[Move, ...]:
    sheet = SearchSheet.blank(setting.outline)
    return tuple(right_moves(setting, sheet, setting.question.moves[1]))


def _suitable(question: ByHand, seed: str, others: list[Setting]) -> Iterator[Drawn]:
    """Yield instances of the declared length that need every kind of move.

    No two have the same right moves, so that one student's are of no use to another.
    """
    seen = set(map(_moves_of, others))
    for args in distinct_args(question, seed):
        run = _moves_of(setting := Setting(question, args))
        unused = setting.verbs.keys() - {move.verb for move in [*run, SAVE]}
        if run[-1] == DONE and len(run) >= question.moves[0] and not unused and run not in seen:
            seen.add(run)
            yield Drawn(setting, len(run))


def _too_few(question: ByHand) -> BadDeclaration:
    cause = "gives too few different searches that take {} to {} moves and need every button"
    return BadDeclaration("instance", cause.format(*question.moves))


def for_practice(question: ByHand) -> list[Setting]:
    """Return the instances that "Another" goes through. They are the same in every course."""
    first = [] if question.first is None else [Setting(question, question.first)]
    drawn = (each.setting for each in _suitable(question, "practice", first))
    found = list(islice(filter(positions, chain(first, drawn)), FOR_PRACTICE))
    if found[: len(first)] != first:
        raise BadDeclaration("first", "is too large a search to do by hand")
    if not found:
        raise _too_few(question)
    return found


def for_an_exam(question: ByHand, seed: str) -> list[Drawn]:
    """Return instances of like length. None is one of those whose steps practice gives away."""
    drawn = _suitable(question, seed, for_practice(question))
    if not (sample := list(islice(drawn, _SAMPLE))):
        raise _too_few(question)

    def is_like(each: Drawn, shortest: int) -> bool:
        return shortest <= each.length <= shortest * LIKE_LENGTH

    lengths = sorted({each.length for each in sample}, reverse=True)
    shortest = max(lengths, key=lambda length: sum(is_like(each, length) for each in sample))
    alike = (each for each in chain(sample, drawn) if is_like(each, shortest))
    return list(islice(alike, FOR_AN_EXAM))
