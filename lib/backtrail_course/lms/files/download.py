"""Sort a download into hand-ins. Whatever is not surely somebody's is listed, with a suggestion."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from backtrail_course.ledger.shelf import Arrival
from backtrail_course.ledger.spelling import words
from backtrail_course.lms.archives import Entry, unpack
from backtrail_course.lms.files.layouts import CANVAS, Filed, filed_by_lms, own_names
from backtrail_course.lms.files.name_index import NameIndex, Owner
from backtrail_course.lms.files.owners import CODE, PathReader, by_pattern
from backtrail_course.lms.files.roster import Listed, Roster


@dataclass
class Download:
    entries: list[Entry]
    titles: Collection[str]  # the names of the assignment and its files
    fetched: float
    lms: str = ""  # the one that has numbered its files
    people: list[Listed] = field(default_factory=list)
    placed: dict[Owner, list[Filed]] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)  # why, by path
    suggestions: dict[str, str] = field(default_factory=dict)  # by path
    confirmed: dict[str, list[Filed]] = field(default_factory=dict)  # by the instructor's path

    def sort(self, roster: Roster | None, known: list[Listed], owners: Mapping[str, str]) -> None:
        """Place the files. `owners` is the instructor's word; `known` stands in for a roster."""
        self.placed, self.confirmed, self.suggestions = defaultdict(list), defaultdict(list), {}
        refused = (each.name for each in self.entries if each.leaves_folder)
        self.unplaced = dict.fromkeys(refused, "refused, its path leaves the folder")
        entries = [e for e in self.entries if e.parts and not (e.leaves_folder or e.is_litter)]
        entries = [each for each in entries if each.name != "index.html"]  # the LMS's own list
        files = [filed_by_lms(each) or Filed(each, "", "") for each in entries]
        numbered = [each for each in files if each.number]
        coded = [each for each in files if CODE.search(each.entry.name)]
        is_lms = numbered and 2 * len(numbered) >= len(coded)  # any file may be x_1_2_y.py
        self.lms = numbered[0].lms if is_lms else ""
        self.people = self._people(roster, known, numbered if is_lms else [])
        self._index = NameIndex(self.people)
        self._reader = PathReader(self._index, self.titles)
        files = [each for each in files if not self._confirmed(each, owners)]
        by_label = []
        for file in (each for each in files if each.lms):
            if not file.label and not file.number:
                why = f"it is from a student in no team, and {file.lms} does not say which"
                self._list(file, why)
            elif roster and file.lms == roster.lms and not _is_masked(file):
                try:
                    self.placed[Owner(*roster.owner_of(file))].append(file)
                except LookupError as error:
                    self._list(file, str(error))
            elif file.lms == self.lms and (not roster or _is_masked(file)):
                self.placed[Owner(file.number)].append(file)
            else:
                by_label.append(file)
        self._by_labels(by_label)
        for file, owner in self._reader.sort([each.entry for each in files if not each.lms]):
            self._place(file, owner, file.unit.rpartition("/")[2])
        for owner, theirs in list(self.placed.items()):
            numbers = {e.number or e.private_number for e in theirs if e.unit not in self.confirmed}
            if len(numbers - {""}) > 1 and (owner.number or self.lms):
                for file in self.placed.pop(owner):
                    self._list(file, "several in the download have that name")

    def _people(
        self, roster: Roster | None, known: list[Listed], numbered: Sequence[Filed]
    ) -> list[Listed]:
        masked = [each for each in numbered if _is_masked(each)]
        if roster and not masked:
            return roster.people
        labels = {each.number: each.label for each in masked or numbered}
        is_blind = len(labels) > 2 and len(set(labels.values())) == 1  # in a language not listed
        lasts = self.lms == CANVAS and not masked
        return [
            Listed(number, "" if is_blind else label, account=number * lasts, on_roster=False)
            for number, label in labels.items()
        ] or known

    def _confirmed(self, file: Filed, owners: Mapping[str, str]) -> bool:
        """Place the file if the instructor has said whose it is, and return whether they have."""
        parts = file.entry.parts
        starts = {"/".join(parts[:n]): "/".join(parts[n:]) for n in range(len(parts), 0, -1)}
        unit = next((each for each in (file.unit, *starts) if each and each in owners), None)
        if unit is None:
            return False
        self.confirmed[unit].append(file)
        file.unit, file.name = unit, file.name or starts[unit] or parts[-1]
        if owner := self.owner_called(owners[unit]):
            if file.number != owner.number:  # so that nothing of theirs goes back to another
                file.number = file.private_number = file.page_address = ""
            self.placed[owner].append(file)
        elif owners[unit]:
            self._list(file, f"it was given to {owners[unit]}, who is not on this roster")
        return True

    def owner_called(self, name: str) -> Owner | None:
        return self._index.owner(name) if name else None

    def _by_labels(self, files: list[Filed]) -> None:
        """Place files by the LMS's field for the owner, which may have a title or an id as well."""
        labels = {each.label: words(each.label) for each in files}
        owners = {label: self._by_label(label) for label in labels}
        unknown = {label: said for label, said in labels.items() if not owners[label]}
        owners |= by_pattern(unknown, self._index, len(labels))
        for file in files:
            self._place(file, owners[file.label], file.label)

    def _by_label(self, label: str) -> Owner | None:
        index = self._index
        ways = (label, self._reader.without_titles(label), label.partition("_")[2])
        if owner := next(filter(None, map(index.owner, ways)), None):
            return owner
        name, number = re.split(r"\W*_*(?=\b\d{4,}$|(?<=_)\d{4,}$)|$", label, maxsplit=1)
        named, numbered = index.owner(name), index.owner(number)
        if numbered and not index.meant(words(name)):  # under another form of their name
            return numbered
        person = index.people.get(named.number) if named and not numbered else None
        ids = [person.account, person.login, *person.other_ids] if person else []
        return named if person and not any(map(str.isdecimal, ids)) else None

    def _place(self, file: Filed, owner: Owner | None, naming: str) -> None:
        if owner:
            self.placed[owner].append(file)
            return
        hinted = self._index.suggested(self._reader.without_titles(naming))
        names = sorted(map(self._index.called, hinted))
        if len(names) == 1 and self.owner_called(names[0]):
            self.suggestions[file.unit] = names[0]
            self._list(
                file, f"if it is {names[0]}'s: --owner {shlex.quote(f'{file.unit}={names[0]}')}"
            )
        elif 1 < len(names) <= 6:
            self._list(file, f"it could belong to {' or '.join(names)}")
        else:
            self._list(file, "it is no student's login, id or full name")

    def _list(self, file: Filed, why: str) -> None:
        self.unplaced.setdefault(file.unit, why)

    def arrivals(self) -> list[Arrival]:
        """Return each owner's last attempt that has code, with their others as its `earlier`."""
        people = {person.number: person for person in self.people}
        teams = {person.team: person for person in self.people}
        arrivals = []
        for owner, files in self.placed.items():
            person = people.get(owner.number) or teams[owner.team]
            times = {each.time for each in files if each.time}
            coded = {each.time for each in files if each.time and CODE.search(each.name)}
            last = max(coded or times, default=None)
            older = sorted(time for time in times if last and time < last)
            arrival = self.arrival(owner, [each for each in files if each.time not in older], last)
            if not last and not person.is_reopened:
                arrival.time = person.changed
                arrival.is_late = person.is_late if arrival.is_late is None else arrival.is_late
            for time in older:
                attempt = [each for each in files if each.time == time]
                arrival.earlier.append(self.arrival(owner, attempt, time))
            arrivals.append(arrival)
        return arrivals

    def arrival(self, owner: Owner, files: list[Filed], time: datetime | None) -> Arrival:
        last = max(files, key=lambda each: (bool(each.lms), each.serial))
        read = partial(unpack, own_names(files, self.titles))
        number = last.number or last.private_number
        arrival = Arrival(*owner, read, last.lms, number, time, last.is_late, last.serial)
        arrival.paths = sorted({each.unit for each in files})
        arrival.fetched, arrival.page_address = self.fetched, last.page_address
        return arrival


def _is_masked(file: Filed) -> bool:
    """Return whether its number is one for anonymous marking, which no roster has."""
    return bool(file.number) and not file.number.isdecimal()
