"""Judge a class's answers. A search's rule runs in a fresh Python, once for all of them."""

import pickle
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from backtrail.hand_search.moves import Move
from backtrail_course.authoring import loading
from backtrail_course.authoring.fresh_python import in_fresh_python
from backtrail_course.authoring.hand_questions import on_question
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

MOST_HANGS = 3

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
            self._counts[key] |= _counted(file, asked.seed, list(attempts))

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


def _counted(file: ExerciseFile, seed: str, attempts: list[_Attempt]) -> _Counts:
    """Return a count or an error for each. One that ends its Python costs no other its count."""
    counts: _Counts = {}
    hangs = 0  # in a row: the code may hang for the whole class
    while waiting := [each for each in attempts if each not in counts]:
        if hangs >= MOST_HANGS:
            cause = f"{_named(file)}: not tried, since it hung on {MOST_HANGS} answers in a row"
            return counts | dict.fromkeys(waiting, cause)
        with TemporaryDirectory(prefix="backtrail-") as folder:
            log, failure = Path(folder, "counts"), ""
            try:
                in_fresh_python(_count_each, file, seed, waiting, log)
            except UserError as error:
                if not log.exists():  # the question itself could not be loaded
                    raise
                failure = str(error)
            done = list(_logged(log))
        counts.update(zip(waiting, [*done, failure] if failure else done, strict=False))
        hangs = 1 if done else hangs + 1
    return counts


def _count_each(file: ExerciseFile, seed: str, attempts: list[_Attempt], log: Path) -> None:
    """Log each result at once. A hang is raised, so that what it left behind ends with Python."""
    settings = on_question(settings_named, file, (seed, {puzzle for puzzle, _ in attempts}))
    with log.open("wb", buffering=0) as results:
        for puzzle, moves in attempts:
            result: StepCount | str
            began = time.monotonic()
            try:
                if puzzle in settings:
                    result = on_question(_count, file, (settings[puzzle], moves))
                else:
                    result = f"{_named(file)}: it no longer draws the puzzles that were released"
            except UserError as error:
                if time.monotonic() - began >= loading.PATIENCE_SECONDS:
                    raise
                result = str(error)
            results.write(pickle.dumps(result))


def _logged(log: Path) -> Iterator[StepCount | str]:
    with log.open("rb") as results:
        while results.peek():
            yield pickle.load(results)


def _named(file: ExerciseFile) -> str:
    return f"{file.path.parent.name}/{file.path.name}"


def _count(question: ByHand, setting: Setting, moves: tuple[Move, ...]) -> StepCount:
    return count_steps(setting, moves)
