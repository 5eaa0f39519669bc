"""Whether the instance that a student answered is their own. This changes no mark."""

from collections import defaultdict

from backtrail.exams.pools import plain_id
from backtrail_course.course import Course
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import Record
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.people import read_students


class InstanceOwners:
    def __init__(self, course: Course, ledger: Ledger, plan: Plan) -> None:
        self._questions, register = plan.questions, ledger.of(plan.assignment)
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        for key, each in read_students(course, ledger).items() if self._questions else []:
            entries = (r.students[key] for r in ledger.assignments.values() if key in r.students)
            mailbox = each.email.partition("@")[0]
            self._ids[key] = {key, each.email, mailbox, each.account, each.login, *each.ids}
            self._ids[key] |= {entry.number for entry in entries}
        self._teams = {m: team for team in register.teams().values() for m in team}

    def strangers(self, student: str, record: Record | None) -> list[str]:
        """Return a line on each instance that no id of theirs, or of a team-mate's, is given."""
        team = self._teams.get(student, [student])
        ids = {each for member in team for each in self._ids[member] if each}
        lines = []
        for mark in record.marks if record else []:
            asked = self._questions.get((mark.notebook, mark.name))
            if asked and (answer := mark.answer) and answer.puzzle:
                if not asked.gives(answer.puzzle, ids):
                    whose = answer.id and self._whose(answer.id, team)
                    lines.append(f"{mark.name}, {answer.under_id}{whose}")
        return lines

    def _whose(self, typed: str, team: list[str]) -> str:
        owners = [key for key, ids in self._ids.items() if plain_id(typed) in map(plain_id, ids)]
        if set(owners) & set(team):
            return ", which is theirs but gives another puzzle"
        return f", which is {owners[0]}'s" if len(owners) == 1 else ""
