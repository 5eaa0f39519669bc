"""Prove a release: hand in its reference answer, and some that deserve nothing, to the grader.

They are marked as any hand-in is, but nothing of them reaches submitted/, the gradebook or ledger.
"""

import ast
import copy
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbgrader import utils

from backtrail_course.authoring.answer_cell import without_markers
from backtrail_course.authoring.constants import MOST_CONSTANTS, likeliest_constants
from backtrail_course.authoring.greedy import never_stepping_back
from backtrail_course.authoring.lessons import own_lessons
from backtrail_course.authoring.preparing import for_each_exercise
from backtrail_course.authoring.remembering import Memory
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.faults import mark_soundly
from backtrail_course.grading.grouping import Key, Question
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.judge import AnswerJudge
from backtrail_course.grading.records import FOR_WRONG_METHOD, CellMark, Record
from backtrail_course.grading.sandbox import Sandboxes
from backtrail_course.grading.submission import read_submission
from backtrail_course.wording import counted, figure

Answers = Mapping[Key, str]
"""The code of answer cells. Any other cell is handed in as it was released."""


def prove(course: Course, plan: Plan, reference_only: bool = False) -> list[str]:
    """Return lines on what each hand-in earns. Raises UserError unless the reference earns all.

    Only an assignment from lessons/ is proved: a built-in chapter has been, by its own tests.
    """
    if plan.assignment not in (lesson.id for lesson in own_lessons(course.root)):
        return []
    reference = _answers_in_masters(course, plan)
    basis = plan.tests_digest, plan.limits.confine, plan.limits.memory_mb, plan.cell_seconds
    memory = Memory(course, f"releases/{plan.assignment}", [basis, reference])
    if (lines := memory.recall()) is not None:
        return [] if reference_only else lines
    with closing(Sandboxes(plan.limits)) as sandboxes:
        try:
            with sandboxes.current().worker({}):
                pass
        except UserError as error:  # an author may write on a machine that never grades
            return [f"Warning: the release is not proved, since {error}."]
        trial = _Trial(plan, sandboxes, AnswerJudge(plan, course.root), reference)
        trial.require_full_marks()
        if reference_only:
            return []
        lines = list(trial.in_words())
    memory.keep(lines, {})
    return lines


def _answers_in_masters(course: Course, plan: Plan) -> Answers:
    folder = course.folder("source", plan.assignment)
    return {
        (master.name, grade_id(cell)): without_markers(cell.source)
        for master in plan.masters
        for cell in nbformat.read(folder / f"{master.name}.ipynb", 4).cells
        if cell.cell_type == "code" and utils.is_solution(cell)
    }


@dataclass
class _Trial:
    plan: Plan
    sandboxes: Sandboxes
    judge: AnswerJudge
    reference: Answers

    def marked(self, answers: Answers) -> Record:
        with TemporaryDirectory(prefix="backtrail-") as folder:
            for master in self.plan.masters:
                notebook = copy.deepcopy(master.released)
                for cell in notebook.cells:
                    cell.source = answers.get((master.name, grade_id(cell)), cell.source)
                nbformat.write(notebook, Path(folder, f"{master.name}.ipynb"))
            work = read_submission(Path(folder), self.plan)
        marked = mark_soundly(self.plan, self.judge.judged(work), self.sandboxes, 0)
        marks = [each for each in marked.marks if self._is_test(each.notebook, each.name)]
        return Record("", "", "", notes=marked.notes, marks=marks)

    def require_full_marks(self) -> None:
        record = self.marked(self.reference)
        if lost := [m for m in record.marks if m.hold or m.status not in ("passed", "")]:
            earned = f"{figure(_total(record.marks))} of {figure(_worth(record.marks))}"
            opening = f"the reference answer to {self.plan.assignment} earns {earned}"
            causes = [*(f"{each.name}: {_cause(each)}" for each in lost), *record.notes]
            said = f"{opening} from the grader, as a student's would, so nothing was written:"
            raise UserError("\n  ".join([said, *dict.fromkeys(causes)]))

    def in_words(self) -> Iterator[str]:
        blank = self.marked({})
        worth, by_hand = _worth(blank.marks), self.plan.points - _worth(blank.marks)
        besides = f", with {counted(by_hand, 'point')} left to mark by hand" if by_hand else ""
        if not worth:
            yield f"The grader has nothing to mark here{besides}."
            return
        full = f"{figure(worth)} of {figure(worth)}"
        yield f"From the grader, the reference answer earns {full}{besides}."
        yield f"A blank earns {figure(_total(blank.marks))}."
        for question in self.plan.exercises:
            if earned := _share(blank.marks_for(question)):
                yield f"  Warning: {question.name} gives {earned} for no work."
        yield from self._on_constants()
        yield from self._on_greed()

    def _on_constants(self) -> Iterator[str]:
        files = [file for master in self.plan.masters for file in master.exercises]
        found = for_each_exercise(likeliest_constants, files, self.plan.seed)
        constants = {file.name: codes for file, codes in zip(files, found, strict=True)}
        questions = [each for each in self.plan.exercises if each.functions and each.worth]
        best: dict[str, tuple[str, list[CellMark]]] = {}
        for turn in range(MOST_CONSTANTS if questions else 0):
            codes = {q.name: constants[q.functions[0]][turn] for q in questions}
            record = self.marked({q.answer: self._returning(q, codes[q.name]) for q in questions})
            for each in questions:
                now = codes[each.name], record.marks_for(each)
                best[each.name] = max(best.get(each.name, now), now, key=lambda t: _total(t[1]))
        if best:
            yield f"Constants earn {figure(sum(_total(marks) for _, marks in best.values()))}."
        for name, (code, marks) in best.items():
            if earned := _share(marks):
                yield (
                    f"  Warning: {name} gives {earned} for `return {code[:60]}`. "
                    "Add inputs with other answers."
                )

    def _on_greed(self) -> Iterator[str]:
        derived = {
            each.answer: source
            for each in self.plan.exercises
            if each.functions and each.worth and (source := self._greedy(each.answer))
        }
        if not derived:
            return
        record = self.marked({**self.reference, **derived})
        for mark in record.marks:
            if mark.credit:  # an edit can undo our own change, which a student's code would lack
                mark.score = mark.points * mark.credit._replace(edits=0).tenths / 10
        tried = {q.name: record.marks_for(q) for q in self.plan.exercises if q.answer in derived}
        every = [mark for marks in tried.values() for mark in marks]
        others = [q.name for q in self.plan.exercises if q.functions and q.name not in tried]
        scope = f" (no such version was made of {', '.join(others)})" if others else ""
        earned = f"{figure(_total(every))} of {figure(_worth(every))}"
        yield f"Your search, changed so that it never steps back, earns {earned}{scope}."
        overpaid = {n: m for n, m in tried.items() if 10 * _total(m) > FOR_WRONG_METHOD * _worth(m)}
        if paid := [f"{name} ({_share(marks)})" for name, marks in overpaid.items()]:
            yield f"  Warning: the first choice that fits earns marks in {', '.join(paid)}."
            yield "  Add inputs, large ones too, on which that choice must be taken back."

    def _starter(self, answer: Key) -> str:
        master = next(each for each in self.plan.masters if each.name == answer[0])
        return str(master.graded[answer[1]].source)

    def _returning(self, question: Question, code: str) -> str:
        functions = (f"def {name}(*args):\n    return {code}" for name in question.functions)
        return "\n\n\n".join([self._starter(question.answer), *functions])

    def _greedy(self, answer: Key) -> str | None:
        with suppress(SyntaxError):  # a cell with magics
            source = self.reference.get(answer, "")
            released = set(map(ast.dump, ast.parse(self._starter(answer)).body))
            given = (each for each in ast.parse(source).body if ast.dump(each) in released)
            return never_stepping_back(source, {getattr(each, "name", "") for each in given})
        return None

    def _is_test(self, notebook: str, cell: str) -> bool:
        master = next(each for each in self.plan.masters if each.name == notebook)
        return cell in {*master.checks, *master.plain_tests, *master.questions}


def _total(marks: list[CellMark]) -> float:
    return sum(each.score or 0 for each in marks)


def _worth(marks: list[CellMark]) -> float:
    return sum(each.points for each in marks)


def _share(marks: list[CellMark]) -> str:
    """Return what these cells earned, as in "3 of 4", or "" for nothing."""
    return f"{figure(_total(marks))} of {figure(_worth(marks))}" if _total(marks) else ""


def _cause(mark: CellMark) -> str:
    if mark.answer:
        return mark.answer.authors_error or mark.answer.unclear or mark.mistake or "no answer"
    for report in mark.reports:
        if report.fault:
            place = f" At `{report.place.text}`." if report.place and report.place.text else ""
            return f"{report.call[:200]}{': ' * bool(report.call)}{report.fault.say}{place}"
    return mark.hold or "; ".join(": ".join(filter(None, error)) for error in mark.errors)
