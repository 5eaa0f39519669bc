"""The instances of a question with points: as the grader knows them, and as students get them."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from backtrail.exams.answer_text import WrittenAnswer, counting_answer
from backtrail.exams.pools import Pool, packed_pool
from backtrail.hand_search.moves import HandPuzzle
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.declaration import ByHand
from backtrail_course.by_hand.instances import distinct_args, for_an_exam
from backtrail_course.by_hand.runs import right_moves
from backtrail_course.by_hand.setting import BadDeclaration, Setting

MOST_POOL_CHARACTERS = 120_000
REFERENCE_ID = "reference"


class ReleasedPool(NamedTuple):
    packed: str
    lengths: list[int]  # of each instance, in moves
    has_all: bool  # or else the notebook had no room for more
    reference: WrittenAnswer  # a right one, for the master


def pool_seed(course_seed: str, lesson: str, name: str) -> str:
    """Return a seed from which the course's cannot be told, since Gradescope's zip carries it."""
    return hashlib.sha256(f"exam {course_seed} {lesson} {name}".encode()).hexdigest()


def fingerprint_of(setting: Setting) -> str:
    """Return what names an instance. Mending the wording or the drawing leaves it alone."""
    decisions = [(spot, list(values)) for spot, values in setting.values.items()]
    return hashlib.sha256(repr((setting.args, decisions)).encode()).hexdigest()[:8]


def settings_named(question: ByHand, seed: str, fingerprints: Iterable[str]) -> dict[str, Setting]:
    """Return those of the instances that the question still draws. No search is run."""
    wanted, found = set(fingerprints), dict[str, Setting]()
    for args in distinct_args(question, seed):
        if (key := fingerprint_of(setting := Setting(question, args))) in wanted:
            found.setdefault(key, setting)
        if len(found) == len(wanted):
            break
    return found


def released_pool(question: ByHand, seed: str, name: str) -> ReleasedPool:
    """Return as many instances as a notebook has room for."""
    drawn = {fingerprint_of(each.setting): each for each in for_an_exam(question, seed)}
    kept = list(drawn)
    while True:
        packed = packed_pool({key: _with_no_verdict(drawn[key].setting.puzzle) for key in kept})
        if len(packed) <= MOST_POOL_CHARACTERS or len(kept) == 1:
            break
        del kept[max(1, int(0.95 * len(kept) * MOST_POOL_CHARACTERS / len(packed))) :]
    setting = drawn[own := Pool(packed).fingerprint_for(REFERENCE_ID)].setting
    _require_typable(setting.puzzle)
    moves = right_moves(setting, SearchSheet.blank(setting.puzzle))
    reference = WrittenAnswer(name, REFERENCE_ID, own, list(map(str, moves)))
    return ReleasedPool(packed, [drawn[key].length for key in kept], kept == list(drawn), reference)


def _with_no_verdict(puzzle: HandPuzzle) -> HandPuzzle:
    """Return the puzzle without the alarms that light up at a dead end."""
    return replace(puzzle, scene={k: v for k, v in puzzle.scene.items() if k != "alarms"})


def _require_typable(puzzle: HandPuzzle) -> None:
    """Refuse a move that would not be read back from the answer cell as it was made."""
    for move, count in Counter(map(str, puzzle.moves())).items():
        read = counting_answer([WrittenAnswer("q", lines=[move]).source()], "q")
        if count > 1 or not read or read[1].lines != [move]:
            raise BadDeclaration("decisions", f"gives the move {move!r}, which cannot be typed")
