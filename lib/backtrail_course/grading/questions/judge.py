"""Judge a class's answers. A search's rule runs in a fresh Python, once for all of them."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from backtrail.hand_search.moves import Move
from backtrail_course.authoring.fresh_python import in_fresh_python
from backtrail_course.authoring.hand_questions import on_question
from backtrail_course.authoring.loading import PATIENCE_SECONDS
from backtrail_course.authoring.locations import ExerciseFile
from backtrail_course.building.exam_keys import ChoiceKey
from backtrail_course.by_hand import ByHand
from backtrail_course.by_hand.credit import count_steps
from backtrail_course.by_hand.exam_pool import settings_named
from backtrail_course.by_hand.setting import Setting
from backtrail_course.by_hand.slips import StepCount
from backtrail_course.errors import UserError
from backtrail_course.grading.grouping import Key
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.submission import Submission

_Attempt = tuple[str, tuple[Move, ...]]  # an instance, and the moves made on it
_Counts = dict[_Attempt, StepCount | str]  # or else the author's error


class AnswerJudge:
    """It stays where the plan was made. Only its verdicts go to those who run students' code."""

    def __init__(self, plan: Plan, root: Path) -> None:
        self._questions, self._root = plan.questions, root
        self._counts: defaultdict[Key, _Counts] = defaultdict(dict)

    def prepare(self, hand_ins: Iterable[Submission]) -> None:
        """Count the steps of all these at once, for `judged` to look up."""
        new: defaultdict[Key, dict[_Attempt, None]] = defaultdict(dict)
        for work in hand_ins:
            for key, answer in work.answers.items():
                if answer.moves and (answer.puzzle, answer.moves) not in self._counts[key]:
                    new[key][answer.puzzle, answer.moves] = None
        for key, attempts in new.items():
            asked = self._questions[key]
            file = asked.declaration(self._root)
            self._counts[key] |= in_fresh_python(_count_each, file, asked.seed, list(attempts))

    def judged(self, work: Submission) -> Submission:
        self.prepare([work])
        return replace(work, answers={k: self._judged(k, a) for k, a in work.answers.items()})

    def _judged(self, cell: Key, answer: GivenAnswer) -> GivenAnswer:
        if answer.is_blank or answer.unclear:
            return answer
        if isinstance(key := self._questions[cell].key, ChoiceKey):
            return replace(answer, share=float(answer.choice == key.right))
        match self._counts[cell].get((answer.puzzle, answer.moves)):
            case StepCount() as count:
                return replace(answer, share=count.share, count=count)
            case error:
                return replace(answer, authors_error=str(error))


def _count_each(file: ExerciseFile, seed: str, attempts: list[_Attempt]) -> _Counts:
    settings = on_question(settings_named, file, (seed, {puzzle for puzzle, _ in attempts}))
    counts: _Counts = {}
    lost_seconds, failure = 0.0, ""
    for puzzle, moves in attempts:
        if puzzle not in settings:
            where = f"{file.path.parent.name}/{file.path.name}"
            counts[puzzle, moves] = f"{where}: it no longer draws the puzzles that were released"
        elif lost_seconds > 2 * PATIENCE_SECONDS:  # it hangs, and may do so for the whole class
            counts[puzzle, moves] = failure
        else:
            began = time.monotonic()
            try:
                counts[puzzle, moves] = on_question(_count, file, (settings[puzzle], moves))
            except UserError as error:
                counts[puzzle, moves] = failure = str(error)
                lost_seconds += time.monotonic() - began
    return counts


def _count(question: ByHand, setting: Setting, moves: tuple[Move, ...]) -> StepCount:
    return count_steps(setting, moves)
