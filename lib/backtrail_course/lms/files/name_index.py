"""Who is meant by a login, an id, a full name or a team's name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from backtrail_course.ledger.spelling import words
from backtrail_course.lms.files.roster import Listed

MOST_WORDS = 12  # in what names somebody


class Owner(NamedTuple):
    number: str  # a person's, or else
    team: str = ""


class NameIndex:
    def __init__(self, people: Sequence[Listed]) -> None:
        self.people = {person.number: person for person in people}
        self._typed: dict[str, set[Owner]] = defaultdict(set)  # ids, to the letter
        self._ids: dict[str, set[Owner]] = defaultdict(set)  # by their words
        self._names: dict[str, set[Owner]] = defaultdict(set)  # by their letters
        self._details: dict[str, set[Owner]] = defaultdict(set)
        self._in_names: dict[str, set[Owner]] = defaultdict(set)  # by each word
        for person in people:
            owner = Owner(person.number)
            ids = [person.login, person.handle, person.email, person.account, *person.other_ids]
            for each in filter(None, [*ids, *(each.partition("@")[0] for each in ids)]):
                self._typed[each.casefold()].add(owner)
                self._ids[" ".join(words(each))].add(owner)
            for parts in map(words, [person.name, *person.other_names]):
                for turn, word in enumerate(parts):  # the family name may start anywhere
                    self._names["".join(parts[turn:] + parts[:turn])].add(owner)
                    self._in_names[word].add(owner)
            for each in person.details:
                self._details[" ".join(words(each))].add(owner)
            for kind in ("", "group", "team", "pair") if person.team else ():
                self._names[kind + "".join(words(person.team or ""))].add(
                    Owner("", person.team or "")
                )

    def owner(self, text: str) -> Owner | None:
        """Return whom the whole text names, if that is one student or team and nobody else."""
        found = self._typed.get(text.strip().casefold()) or self.meant(words(text))
        return next(iter(found)) if len(found) == 1 else None

    def meant(self, said: list[str]) -> set[Owner]:
        """Return whom these words name: alone, or in two ways, as `Full Name (id)` does."""
        found = self._one(said) if len(said) <= MOST_WORDS else set()
        for cut in range(1, len(said) if len(said) <= MOST_WORDS and not found else 0):
            first, second = self._one(said[:cut]), self._one(said[cut:])
            teams = {self._team_of(each) for each in first | second}
            if first & second or not (first and second and len(teams) == 1 and all(teams)):
                found |= first & second
            else:
                found.add(Owner("", teams.pop()))
        return found

    def _one(self, said: list[str]) -> set[Owner]:
        spaced = " ".join(said)
        found = self._ids.get(spaced, set()) | self._names.get("".join(said), set())
        return set(found or self._details.get(spaced, set())) if said else set()

    def _team_of(self, owner: Owner) -> str:
        return owner.team or self.people[owner.number].team or ""

    def is_within(self, member: Owner, owner: Owner) -> bool:
        return member == owner or owner.team == self._team_of(member) != ""

    def runs(self, said: list[str]) -> Iterator[tuple[int, int, set[Owner]]]:
        """Yield the start and end of each run of these words that names somebody, and whom."""
        for start in range(len(said)):
            for stop in range(start + 1, min(len(said), start + MOST_WORDS) + 1):
                if not is_short(said[start:stop]) and (found := self._one(said[start:stop])):
                    yield start, stop, found

    def suggested(self, text: str) -> set[Owner]:
        """Return whom a text hints at: by its longest runs of words, or else by part of a name."""
        said = words(text)[: 4 * MOST_WORDS]
        runs = list(self.runs(said))
        longest = [
            found
            for start, stop, found in runs
            if not any(a <= start and stop <= b and b - a > stop - start for a, b, _ in runs)
        ]
        parts = [self._in_names[word] for word in said if len(word) > 2 and word in self._in_names]
        return set().union(*longest or [self.meant(said)]) or set.intersection(*parts or [set()])

    def called(self, owner: Owner) -> str:
        """Return a way to name the owner, one that names nobody else if there is any."""
        if owner.team:
            return owner.team
        person = self.people[owner.number]
        ways = [person.login, person.email, person.account, person.handle, person.name]
        return next((each for each in ways if each and self.owner(each) == owner), person.name)


def is_short(said: list[str]) -> bool:
    """Return whether it is one letter or two digits, which any name may hold: `part 2`."""
    joined = "".join(said)
    return len(joined) < (3 if joined.isdecimal() else 2)
