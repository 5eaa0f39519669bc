"""Draw a question's instances: a few to practise on, or an exam's many, all of like length."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from backtrail.hand_search.moves import DONE, SAVE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.declaration import ByHand
from backtrail_course.by_hand.runs import MOST_MOVES, positions, right_moves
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


def _fits(question: ByHand, run: Sequence[Move]) -> bool:
    return run[-1] == DONE and question.moves[0] <= len(run) <= question.moves[1]


def _unused(setting: Setting, run: Sequence[Move]) -> set[str]:
    """Return the verbs that a search has no need of. One with no solution may leave out Save."""
    return setting.verbs.keys() - {move.verb for move in [*run, SAVE]}


def _suitable(question: ByHand, seed: str, others: list[Setting]) -> Iterator[Drawn]:
    """Yield instances of the declared length that need every kind of move.

    No two have the same right moves, so that one student's are of no use to another.
    """
    seen = set(map(_moves_of, others))
    for args in distinct_args(question, seed):
        run = _moves_of(setting := Setting(question, args))
        if _fits(question, run) and not _unused(setting, run) and run not in seen:
            seen.add(run)
            yield Drawn(setting, len(run))


def _too_few(question: ByHand) -> BadDeclaration:
    """Return the error that says what a sample of the instances lacks."""
    sample = [Setting(question, args) for args in islice(distinct_args(question, ""), _SAMPLE)]
    most = max(MOST_MOVES, question.moves[1])
    runs = {each: right_moves(each, SearchSheet.blank(each.outline), most) for each in sample}
    fitting = {each: run for each, run in runs.items() if _fits(question, run)}
    lengths = sorted(map(len, runs.values()))
    or_more = " or more" * any(run[-1] != DONE for run in runs.values())
    found = f"The {len(runs)} that were tried take {lengths[0]} to {lengths[-1]} moves{or_more}"
    wanted = "{} to {} moves".format(*question.moves)
    verbs = sample[0].verbs
    if never := set.intersection(*(_unused(*pair) for pair in runs.items())):
        names = " or ".join(f"“{words}”" for verb, words in verbs.items() if verb in never)
        kept = {verb: words for verb, words in verbs.items() if verb not in never}
        cure = f"To do without, give verbs={kept}"
        if "back" in never:
            cure = "No choice ever fails: is `objection` or `dead_end` missing from ByHand(...)?"
        cause = f"gives no search that needs {names}. {found}. {cure}"
    elif not fitting:
        cause = f"gives no search of {wanted}. {found}. Change its size, or give other `moves`"
    elif all(lacking := [_unused(*pair) for pair in fitting.items()]):
        names = " or ".join(f"“{w}”" for verb, w in verbs.items() if verb in set.union(*lacking))
        cause = f"gives no search of {wanted} that needs every button: each lacks {names}. {found}"
    else:
        cause = f"gives too few different searches of {wanted}. {found}. Have it vary more"
    return BadDeclaration("instance", cause)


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
