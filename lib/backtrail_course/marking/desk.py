"""The page's requests, each answered from the gradebook as it stands."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from backtrail_course.course import Course
from backtrail_course.course.lock import Busy, locked
from backtrail_course.errors import UserError
from backtrail_course.grading.grouping import Key, Question
from backtrail_course.ledger.gradebook_copies import update_gradebook
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import changing_ledger
from backtrail_course.marking import appeals, changes, presence, showing
from backtrail_course.marking.aliases import Aliases
from backtrail_course.marking.graded_class import GradedClass, key_of
from backtrail_course.marking.log import MarkersAction, MarkingLog, Reach
from backtrail_course.marking.question_marks import QuestionMarks
from backtrail_course.marking.rubrics import FrozenValue, Judgement, OneLine, RubricItem, Start

MOST_NOTE_CHARACTERS = 20_000


class PageRequest(FrozenValue):
    tab: Annotated[str, Field(pattern=r"^[0-9a-f]{8,40}$")]
    names: bool = False
    question: str = ""
    answer: str = ""  # the key of the one that is open
    why: OneLine = ""
    # To mark. See `changes.give`.
    bases: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    seen: int = 0
    judgement: Judgement = Judgement()
    reach: Reach = "answer"
    rejoins: bool = False
    # To change the rubric.
    before: RubricItem | None = None
    after: RubricItem | None = None
    replaces_outside: bool = False
    start: Start = "automatic"
    undone: str = ""


class MarkingDesk:
    """One chapter of one course. `serve` passes each request to the method of its name."""

    def __init__(self, course: Course, chapter: str) -> None:
        self._graded, self._turn = GradedClass(course, chapter), threading.RLock()

    def questions(self, request: PageRequest, who: str) -> dict[str, Any]:
        """Return the chapter's questions, and how many answers to each have each status."""
        found = []
        for question in self._graded.plan.exercises:
            marks = self._read(question)
            teams, answers = self._graded.teams, marks.answers.items()
            statuses = {
                (teams.get(key, [key])[0], showing.status_of(each)) for key, each in answers
            }
            waiting = {teams.get(key, [key])[0] for key, each in answers if each.waits}
            counts = Counter(status for _, status in statuses)
            about = {"key": marks.key, "name": question.name, "worth": question.worth}
            found.append({**about, "counts": counts, "waiting": len(waiting)})
        return {"questions": found}

    def text(self, request: PageRequest, who: str) -> dict[str, Any]:
        return showing.question_text(self._graded, self._graded.question(request.question))

    def look(self, request: PageRequest, who: str) -> dict[str, Any]:
        """Return the question's rubric, a row for each answer, and where the other markers are."""
        graded, aliases = self._graded, self._aliases(request)
        marks, student = self._read(graded.question(request.question)), ""
        with suppress(UserError):
            student = aliases.student(request.answer)
        here = presence.Whereabouts(who, graded.chapter, marks.key, student)
        others = [
            {"who": each.who or "Somebody", "question": each.question, "answer": key}
            for each in presence.meet(graded.course.root, request.tab, here)
            for key in [aliases.keys.get(each.student) if each.question == marks.key else None]
        ]
        return {
            "question": marks.key,
            "name": marks.question.name,
            "worth": marks.question.worth,
            "seen": marks.seen,
            "rubric": marks.rubric.model_dump(),
            "rows": showing.listing(marks, aliases),
            "others": others,
            "at": aliases.keys.get(student),
            "you": who,
        }

    def answer(self, request: PageRequest, who: str) -> dict[str, Any]:
        student = self._aliases(request).student(request.answer)
        with self._graded.course.gradebook() as gradebook:
            question = self._graded.question(request.question)
            answer = QuestionMarks(self._graded, gradebook, question).answers[student]
        return {"html": showing.answer_html(self._graded, answer, request.names)}

    def standing(self, request: PageRequest, who: str) -> dict[str, Any]:
        aliases = self._aliases(request)
        student = aliases.student(request.answer)
        return {"members": showing.standings(self._graded, aliases, student)}

    def history(self, request: PageRequest, who: str) -> dict[str, Any]:
        graded, aliases = self._graded, self._aliases(request)
        student = aliases.student(request.answer)
        for question in graded.plan.exercises:
            self._read(question)  # which logs what was changed elsewhere
        with graded.course.gradebook() as gradebook:
            found = appeals.history(graded, MarkingLog(gradebook.db, graded.chapter), student)
        return {
            "changes": [each._asdict() for each in found],
            "csv": appeals.as_csv(aliases.name(student), found),
            "file": f"{graded.chapter}-{student if request.names else request.answer}-log.csv",
        }

    def leave(self, request: PageRequest, who: str) -> dict[str, Any]:
        presence.leave(self._graded.course.root, request.tab)
        return {}

    def mark(self, request: PageRequest, who: str) -> dict[str, Any]:
        if len(request.judgement.note) > MOST_NOTE_CHARACTERS:
            raise UserError(f"a comment has at most {MOST_NOTE_CHARACTERS:,} characters")
        aliases = self._aliases(request)
        bases = {aliases.student(key): basis for key, basis in request.bases.items()}
        given = request.seen, request.judgement, request.reach, request.rejoins
        return self._change(request, who, changes.give, bases, *given)

    def item(self, request: PageRequest, who: str) -> dict[str, Any]:
        given = request.before, request.after, request.replaces_outside
        return self._change(request, who, changes.change_item, *given)

    def start(self, request: PageRequest, who: str) -> dict[str, Any]:
        return self._change(request, who, changes.change_start, request.start)

    def undo(self, request: PageRequest, who: str) -> dict[str, Any]:
        return self._change(request, who, changes.undo, request.undone)

    def serve(self, name: str, body: bytes, who: str) -> dict[str, Any]:
        request = PageRequest.model_validate_json(body)
        with self._turn:
            try:
                self._graded.refresh()
                reply: dict[str, Any] = getattr(self, name)(request, who)
            except UserError as error:  # one on a damaged record, say, names the student
                everybody = self._graded.course.students(self._graded.chapter)
                if everybody and not request.names:
                    ids = "|".join(map(re.escape, sorted(everybody, key=len, reverse=True)))
                    error.args = (re.sub(rf"(?<!\w)(?:{ids})(?!\w)", "…", str(error)),)
                raise
            return reply

    @contextmanager
    def logging(self, cell: Key, who: str, where: str) -> Iterator[None]:
        """Log what the block changes in this cell as that person's doing, if the lock is free.

        If it is not, the change is logged when it is next seen, with no name.
        """

        def log(action: MarkersAction, *where: str) -> None:
            with suppress(UserError, OSError):  # the change itself must not fail for this
                self._graded.refresh()
                for each in self._graded.plan.exercises:
                    if cell in (each.answer, *each.points):
                        with self._held(each, action, *where):
                            pass

        with self._turn, ExitStack() as held:
            for _ in range(10):  # long enough for another marker's change, though not for grading
                with suppress(Busy):
                    held.enter_context(locked(self._graded.course, wait=False))
                    log(MarkersAction())
                    held.callback(log, MarkersAction(who), where)
                    break
                time.sleep(0.05)
            yield

    def _aliases(self, request: PageRequest) -> Aliases:
        return Aliases(self._graded, request.question, request.names)

    def _read(self, question: Question) -> QuestionMarks:
        with self._graded.course.gradebook() as gradebook:
            marks = QuestionMarks(self._graded, gradebook, question)
        if marks.unlogged:
            with suppress(Busy), self._held(question, MarkersAction()) as logged:
                return logged
        return marks

    @contextmanager
    def _held(
        self, question: Question, outsider: MarkersAction, *where: str
    ) -> Iterator[QuestionMarks]:
        """Lend the marks under the lock, with the outside changes logged. Raises Busy."""
        graded = self._graded
        with locked(graded.course, wait=False), graded.course.gradebook() as gradebook:
            graded.refresh()  # a command may have ended just now
            MarkingLog(gradebook.db, graded.chapter).begin()
            marks = QuestionMarks(graded, gradebook, graded.question(key_of(question)))
            marks.log_outside_changes(outsider, *where)
            yield marks
            gradebook.db.commit()

    def _change(
        self, request: PageRequest, who: str, change: Callable[..., bool], *given: Any
    ) -> dict[str, Any]:
        if not who:
            raise UserError("give your name first, for the log")
        graded, action = self._graded, MarkersAction(who, request.why, request.tab)
        with self._held(graded.question(request.question), MarkersAction()) as marks:
            is_new = change(marks, action, *given)
            with suppress(UserError):  # no mark goes out until lateness.toml is mended
                if is_new and Term(graded.course, graded.ledger).plugin:
                    with changing_ledger(graded.course) as ledger:  # its penalty follows the mark
                        update_gradebook(graded.course, ledger, graded.chapter)
        return {"action": action.id if is_new else None}


_desks: dict[tuple[Path, str], MarkingDesk] = {}


def desk_for(root: Path, chapter: str, course: Callable[[], Course]) -> MarkingDesk:
    if (root, chapter) not in _desks:
        _desks[root, chapter] = MarkingDesk(course(), chapter)
    return _desks[root, chapter]
