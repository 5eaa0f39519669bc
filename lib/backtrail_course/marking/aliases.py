"""What the page may know of who wrote an answer."""

import hmac

from backtrail_course.errors import UserError
from backtrail_course.marking.graded_class import GradedClass


class Aliases:
    """A key and a label for each student.

    With names hidden, keys and order come from the private seed, and differ for each question.
    """

    def __init__(self, graded: GradedClass, question: str, shows_names: bool) -> None:
        self._graded, self.shows_names = graded, shows_names
        secret = graded.course.seed.encode()

        def key(student: str, is_named: bool) -> str:
            about = ascii((graded.chapter, question, is_named, student)).encode()
            return hmac.digest(secret, about, "sha256").hex()[:12]

        self.keys = {student: key(student, shows_names) for student in graded.marks}
        # A page that has just asked for names still has the other key for its open answer.
        self._students = {key(s, named): s for s in graded.marks for named in {False, shows_names}}

    def student(self, key: str) -> str:
        if key not in self._students:
            raise UserError("that hand-in is no longer there")
        return self._students[key]

    def team(self, student: str) -> list[str]:
        """Return those who share the hand-in, in an order that says nothing of their names."""
        members = (each for each in self._graded.teams.get(student, [student]) if each in self.keys)
        return sorted(members, key=self.keys.__getitem__)

    def title(self, student: str) -> str:
        """Return what the hand-in is called."""
        team = self.team(student)
        if not self.shows_names:
            return f"{'Team' if team[1:] else 'Answer'} {self.keys[team[0]][:5].upper()}"
        return self._graded.register.students[student].team if team[1:] else self.name(student)

    def name(self, student: str) -> str:
        team = self.team(student)
        if self.shows_names:
            return self._graded.marks[student].student.title
        return f"Member {team.index(student) + 1}" if team[1:] else self.title(student)
