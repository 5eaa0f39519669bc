"""Decide who shares a hand-in, and give each member of a team a copy of its work."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from backtrail_course.ledger.folders import held_files
from backtrail_course.ledger.shelf import Effect, Shelf


@dataclass
class Sharing:
    shelf: Shelf
    take: Collection[str] = ()  # students whose work is their team's, by the instructor's word

    def regroup(self, teams: Mapping[str, str]) -> None:
        """Put students in teams. Whoever leaves one has only their own work."""
        for student, team in teams.items():
            entry = self.shelf.assignment.students[student]
            if entry.team != team and entry.hand_in and entry.hand_in.is_teams:
                self.shelf.withdraw(student, "they no longer share a team's work")
            entry.team = team
        self._withdraw_stray_copies()

    def settle(self, kept: Collection[str]) -> set[str]:
        """Let the `kept` stand alone where a team's work differs.

        Return them, with the partners of those whose team has one work, and so one doubt.
        """
        assignment, settled = self.shelf.assignment, set(kept)
        for members in assignment.teams().values():
            held = {key: hand_in for key in members if (hand_in := self.shelf.held(key))}
            senders = [key for key in held if not held[key].copied_from]
            if assignment.is_divided(senders) and not self._chosen(held):
                for student in settled.intersection(senders):
                    held[student].stands_alone = True
            elif settled.intersection(members):
                settled.update(members)
        self._withdraw_stray_copies()
        return settled

    def share(self) -> None:
        is_exam = self.shelf.course.is_exam(self.shelf.chapter)
        for team, members in self.shelf.assignment.members().items():
            if team:
                self._share(members, is_exam)

    def _chosen(self, members: Iterable[str]) -> list[str]:
        """Return the members whose work the instructor has taken for all, if they have but one."""
        chosen = [key for key in members if key in self.take]
        is_void = chosen and self.shelf.course.is_exam(self.shelf.chapter)
        return [] if is_void or self.shelf.assignment.is_divided(chosen) else chosen

    def _share(self, members: list[str], is_exam: bool) -> None:
        """Give a member's work to partners who have none, or who hold a copy of the last."""
        held = {key: hand_in for key in members if (hand_in := self.shelf.held(key))}
        sharing = [key for key, hand_in in held.items() if not hand_in.stands_alone]
        chosen = self._chosen(held)
        agreed = [] if self.shelf.assignment.is_divided(sharing) or is_exam else sharing
        for student in members:
            own = held.get(student)
            source = next(iter(chosen or ([own.copied_from] if own else agreed)), "")
            if source not in held or source == student:
                continue
            original = held[source]
            original.stands_alone = False
            files = held_files(self.shelf.folder(source))
            is_repaired = own and chosen and files != held_files(self.shelf.folder(student))
            if own and not own.copied_from and own.code == original.code and not is_repaired:
                continue
            sender = "" if original.is_teams else original.copied_from or source
            copy = replace(original, copied_from=sender, stamp=own.stamp if own else "")
            copy.is_returned = False
            if own and own.digest == copy.digest and not is_repaired:
                copy.is_returned = own.is_returned
                self.shelf.assignment.students[student].hand_in = copy
                self.shelf.stamp(student, copy, replaces_correction=False)
                self.shelf.effects.setdefault(student, Effect.SAME)
            else:
                self.shelf.put(student, copy, files)
                self.shelf.effects[student] = Effect.LATER if own else Effect.NEW

    def _withdraw_stray_copies(self) -> None:
        teams = self.shelf.assignment.team_by_student()
        for student, entry in self.shelf.assignment.students.items():
            sender = entry.hand_in and entry.hand_in.copied_from
            if sender and teams.get(sender) != entry.team:
                self.shelf.withdraw(student, "they no longer share a team's work")
