"""Leads on copying: hand-ins that are the same as one another, or as a known solution."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nbgrader import utils

from backtrail.running.cells import Unreadable
from backtrail.running.statements import is_starter, split
from backtrail_course.authoring.locations import OWN
from backtrail_course.copying.fingerprints import MOST_TOKENS, Codebase, Fingerprint, words_in
from backtrail_course.copying.hand_in_code import Code, given_code, read_code
from backtrail_course.copying.right_answers import right_answers
from backtrail_course.course import Course
from backtrail_course.grading.plan import Master, Plan
from backtrail_course.grading.repair import asked_for
from backtrail_course.ledger.people import Student

LEAST_WORDS = 40  # benchmarks/copying.py shows how this was chosen
MOSTLY = 0.75


class Likeness(NamedTuple):
    """What hand-ins that are the same have in common."""

    answers: tuple[tuple[str, str], ...]  # each one's name and digest
    words: int
    public: tuple[str, ...]  # the answers that match a public solution, if they make a lead
    private: tuple[str, ...]  # the same, for the solutions of the course's own exercises


class Lead(NamedTuple):
    likeness: Likeness
    hand_ins: list[list[Student]]  # each with the members of its group


@dataclass
class Comparison:
    leads: list[Lead] = field(default_factory=list)
    compared: int = 0  # these three count students
    too_short: int = 0
    unread: list[tuple[Student, str]] = field(default_factory=list)


def compare_class(
    course: Course, plan: Plan, students: Iterable[Student], teams: Mapping[str, str]
) -> Comparison:
    """Return the leads, those with the most code first. Each hand-in is read once."""
    if not any(master.is_python for master in plan.masters):
        return Comparison(unread=[(each, "only Python is compared") for each in students])
    comparer, result = Comparer(plan), Comparison()
    alike: dict[Likeness, dict[tuple[str, str], list[Student]]] = {}
    for student in students:
        try:
            likeness = comparer.likeness(read_code(course, plan, student.id))
        except Unreadable as error:
            result.unread.append((student, str(error)))
            continue
        if likeness.words < LEAST_WORDS:
            result.too_short += 1
            continue
        result.compared += 1
        group = teams.get(student.id, "")
        team = (group, "" if group else student.id)
        alike.setdefault(likeness, {}).setdefault(team, []).append(student)
    for likeness, sources in sorted(alike.items(), key=lambda item: -item[0].words):
        if len(sources) > 1 or likeness.public or likeness.private:
            result.leads.append(Lead(likeness, list(sources.values())))
    return result


class Comparer:
    """Knows an assignment's blank notebooks and its solutions."""

    def __init__(self, plan: Plan) -> None:
        self._prefixes = {m.name: f"{m.name}: " * (len(plan.masters) > 1) for m in plan.masters}
        self._blanks = {m.name: Codebase(given_code(plan, m), _functions(m)) for m in plan.masters}
        self._given = Counter(
            line for blank in self._blanks.values() for line in blank.whole().lines.values()
        )
        self._untouched = {
            (self._prefixes[notebook] + name, blank.answer(name).digest)
            for notebook, blank in self._blanks.items()
            for name in blank.exercises
        }
        self._is_public: dict[tuple[str, str], bool] = {}  # by a solution's name and digest
        for master in plan.masters:
            blank = self._blanks[master.name]
            for file, sources in right_answers(master.exercises).items():
                for source in sources:
                    answer = Codebase([source], blank.exercises, blank).answer(file.name)
                    name = self._prefixes[master.name] + file.name
                    self._is_public[name, answer.digest] = file.home != OWN

    def likeness(self, code: dict[str, Code]) -> Likeness:
        answers = self._answers(code)
        words = words_in(answers.values(), self._given)
        known = {key: each for key, each in answers.items() if key in self._is_public}
        # Among many short answers a few match by chance, so these must be most of the work.
        if words_in(known.values(), self._given) < max(LEAST_WORDS, MOSTLY * words):
            if all(words_in([each], self._given) < LEAST_WORDS for each in known.values()):
                known = {}
        public = tuple(key[0] for key in known if self._is_public[key])
        private = tuple(key[0] for key in known if not self._is_public[key])
        return Likeness(tuple(answers), words, public, private)

    def _answers(self, code: dict[str, Code]) -> dict[tuple[str, str], Fingerprint]:
        """Return the answers that were attempted, by name and digest."""
        found: dict[tuple[str, str], Fingerprint] = {}
        for notebook, (cells, scripts) in code.items():
            blank, prefix = self._blanks[notebook], self._prefixes[notebook]
            program = Codebase(cells, blank.exercises, blank)
            answers = {name: program.answer(name) for name in blank.exercises}
            for name, source in scripts.items():
                answers[name] = Codebase([source], blank.exercises, program).whole(MOST_TOKENS)
            found |= {(prefix + name, each.digest): each for name, each in answers.items()}
        return {key: each for key, each in found.items() if key not in self._untouched}


def _functions(master: Master) -> list[str]:
    """Return the names of the functions and classes that students are asked to write."""
    cells = [c for c in master.released.cells if c.cell_type == "code" and utils.is_solution(c)]
    trees = (each.tree for cell in cells for each in split(cell.source))
    starters = [getattr(tree, "name", "") for tree in trees if is_starter(tree)]
    names = [*master.chapter.tasks, *map(asked_for, cells), *starters]
    return list(dict.fromkeys(filter(None, names)))
