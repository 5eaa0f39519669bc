"""Send results to an LMS. A mark there is replaced only if it is one that we sent."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo

from backtrail_course.errors import UserError
from backtrail_course.grading.digests import digest
from backtrail_course.grading.plan import Plan
from backtrail_course.ledger.entries import Enrolment, HandIn, Register
from backtrail_course.ledger.people import Person
from backtrail_course.ledger.results import Result, scaled
from backtrail_course.lms.interface import Column, Held, Lms, NewMark, page_name
from backtrail_course.lms.news import sent_key
from backtrail_course.wording import figure


@dataclass
class Sending:
    """The marks that would go to an LMS, and a line on each that would not."""

    lms: Lms
    column: Column
    assignment: Register
    ids: Mapping[str, str]  # by the LMS's numbers
    pages: Mapping[str, bytes] = field(default_factory=dict)  # by student, to go with the marks
    marks: list[NewMark] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)  # the same, in words
    blank: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # other people's marks
    notes: list[str] = field(default_factory=list)

    def prepare(
        self,
        plan: Plan,
        results: Mapping[str, Result],
        zone: tzinfo | None,
        forced: Collection[str],
        waiting: Collection[str] = (),
    ) -> None:
        """Decide what to send. Nothing goes to the `waiting`, and the `forced` lose other marks."""
        if not plan.points:
            raise UserError(f"{plan.assignment} carries no points, so there is nothing to scale")
        maximum, people = self.column.maximum or plan.points, self.lms.people()
        for person in people:
            student = self.ids.get(person.number, "")
            if student in waiting:
                continue
            result, force = results.get(student), student in forced
            held = self.column.held.get(person.number, Held())
            who = result.mark.student.title if result else person.name or person.number
            stays = f" (the {held.text} there stays)" if held.text else ""
            if obstacle := held.obstacle or self._obstacle(person, zone, force):
                self.blank.append(f"{who}: {obstacle}{stays}")
            elif result is None or result.score is None:
                why = result.why_blank if result else f"{who}: missing, no work is known as theirs"
                self.blank.append(why + stays)
                self._offer_page_alone(person.number, who, held)
            else:
                mark = scaled(result.score, plan.points, maximum)
                if mark > maximum and not self.column.takes_extra_credit:
                    self.notes.append(f"{who}: {figure(mark)} is cut to {self.lms.name}'s maximum")
                    mark = math.floor(round(maximum * 100, 6)) / 100
                self._offer(person.number, who, mark, held, force)
        self.marks = [each._replace(page_name=page_name(plan.assignment)) for each in self.marks]
        if self.kept and not self.column.is_sure and not self._has_sent_before():
            raise UserError(
                f"{self.column.title!r} holds other marks: "
                f"if it is {plan.assignment}'s column, name it with --column"
            )
        self.notes += [
            f"{result.mark.student.title}: has a mark, but no row is known as theirs"
            for student, result in results.items()
            if student not in self.ids.values() and result.score is not None
        ]

    def send(self) -> Iterator[NewMark]:
        """Send the marks, and yield each once it has gone and is recorded."""
        for mark in self.lms.send_marks(self.marks):
            entry = self._entry(mark.number)
            entry.page_sent = digest(mark.page) if mark.page else entry.page_sent
            if mark.is_page_only:
                yield mark
                continue
            held, sent = self.column.held.get(mark.number, Held()), self._sent(mark.number)
            # Those sent before the one now held are gone: if one returns, somebody typed it.
            shown = [n for n, each in enumerate(sent) if self.column.shows(held, each)]
            replaced = [] if held.value is None else [held.value]
            sent = sent[shown[0] :] if shown else [*sent, *replaced]
            key = sent_key(self.lms, self.column, mark.number)
            self.assignment.sent[key] = sent if sent[-1:] == [mark.value] else [*sent, mark.value]
            entry.other_mark = ""
            if entry.hand_in and self.lms.is_live:
                entry.hand_in.is_returned = True
            yield mark

    def _entry(self, number: str) -> Enrolment:
        return self.assignment.students.get(self.ids.get(number, ""), Enrolment())

    def _sent(self, number: str) -> list[float]:
        return self.assignment.sent.get(sent_key(self.lms, self.column, number), [])

    def _has_sent_before(self) -> bool:
        prefix = sent_key(self.lms, self.column, "")
        return any(key.startswith(prefix) for key in self.assignment.sent)

    def _obstacle(self, person: Person, zone: tzinfo | None, force: bool) -> str:
        """Return why the person's place in the LMS is not for the work that was marked, or ""."""
        entry, lms = self._entry(person.number), self.lms
        is_theirs = (entry.lms, entry.number) == (lms.name, person.number)
        if (
            lms.is_live
            and entry.hand_in
            and entry.hand_in.version
            and not (person.changed or force)
        ):
            return f"{lms.name} no longer has the work that was marked: --force STUDENT sends it"
        if lms.numbers_each_assignment and not (is_theirs or person.changed or force):
            if any(each.changed for each in lms.people()):
                return (
                    f"{lms.name} has others' work here, but none of theirs: "
                    f"if it is the right assignment, add --force{' STUDENT' * lms.is_live}"
                )
        if entry.hand_in and not entry.hand_in.is_own and person.team not in (None, entry.team):
            return f"they are no longer in {entry.team}, whose work was marked: collect again"
        now = Enrolment(lms.name, hand_in=entry.hand_in, changed=person.changed)
        now.is_reopened = person.is_reopened
        return now.why_superseded(zone)

    def _offer_page_alone(self, number: str, who: str, held: Held) -> None:
        """Offer the automatic feedback of work that has no mark yet."""
        entry, page = self._entry(number), self.pages.get(self.ids.get(number, ""))
        is_wanted = entry.page_sent if held.text else self.column.takes_page_alone
        if page and held.takes_page and is_wanted and entry.page_sent != digest(page):
            time = entry.hand_in.time if entry.hand_in else None
            self.marks.append(NewMark(number, held.value or 0, time, False, page, True))
            self.changes.append(f"{who}: only the page, with the automatic feedback and no mark")

    def _offer(self, number: str, who: str, mark: float, held: Held, force: bool) -> None:
        entry, sent = self._entry(number), self._sent(number)
        hand_in = entry.hand_in or HandIn("")
        page = self.pages.get(self.ids[number], b"") if held.takes_page else b""
        shown = [n for n, each in enumerate(sent) if self.column.shows(held, each)]
        is_there = held.value == mark or bool(shown and sent[shown[-1]] == mark)
        is_unconfirmed = any(each != mark for each in sent[shown[-1] + 1 if shown else 0 :])
        new = NewMark(number, mark, hand_in.time, is_unconfirmed, page)
        has_old_page = page and entry.page_sent != digest(page)
        if self.lms.is_live and hand_in.is_returned and not (held.text or force):
            self.kept.append(f"{who}: the mark was removed there, and the one here is {mark:.2f}")
        elif held.text and not (is_there or shown or force):
            self.kept.append(f"{who}: {held.text} stays, where the mark here is {mark:.2f}")
            if has_old_page and entry.page_sent:  # it would contradict that mark
                self.marks.append(new._replace(is_page_only=True))
                self.changes.append(f"{who}: only the page, to agree with the {held.text}")
        elif not (self.lms.is_live and is_there and hand_in.is_returned and not has_old_page):
            self.marks.append(new)
            before = "as before" if is_there else f"replaces {held.text}" if held.text else ""
            self.changes.append(f"{who}: {mark:.2f} {before}".strip())
            if held.text and not is_there and not self.lms.is_live:
                self.notes.append(self.changes[-1])
