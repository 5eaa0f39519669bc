"""What Backtrail asks of an LMS, about one assignment. Each back end answers it in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from backtrail_course.ledger.people import Person
from backtrail_course.ledger.shelf import Arrival


class Delivery(NamedTuple):
    arrivals: list[Arrival]
    unplaced: list[str]  # a line on each file whose owner is not known
    reassigned: Sequence[Arrival] = ()  # each path whose owner the instructor has just named


class Held(NamedTuple):
    """What an LMS holds for one person."""

    text: str = ""  # their mark, as it is shown
    value: float | None = None
    obstacle: str = ""  # why no mark can go there
    takes_page: bool = True  # or else their page waits for a later run, and the mark goes alone


@dataclass
class Column:
    """Where the assignment's marks go."""

    title: str
    maximum: float | None  # None: the assignment's own points
    key: str = ""  # tells it from the LMS's other columns, even once it is renamed
    held: dict[str, Held] = field(default_factory=dict)  # by a person's number
    decimals: int = 2  # to which the LMS rounds the marks that it shows
    takes_extra_credit: bool = True
    takes_page_alone: bool = True  # for somebody who has no mark there yet
    is_sure: bool = True  # or else it is only the likeliest
    deducts_lateness: bool = False  # the LMS takes off a late penalty of its own

    def shows(self, held: Held, mark: float) -> bool:
        """Return whether this is how the mark would be shown."""
        return held.value is not None and abs(held.value - mark) < 0.501 * 10**-self.decimals


class NewMark(NamedTuple):
    number: str
    value: float
    handed_in: datetime | None  # the time of the work that it is for
    is_unconfirmed: bool  # another mark was sent before, and the LMS does not show it
    page: bytes = b""  # the feedback page, for a back end that sends it with the mark
    is_page_only: bool = False  # the mark there, or the lack of one, stays as it is
    page_name: str = "feedback.html"


def page_name(chapter: str) -> str:
    """Return a feedback page's name in the LMS, by which a later page replaces it."""
    return f"feedback-{chapter}.html"


class Lms(ABC):
    name: str
    gives_numbers: bool  # whether a person's number is the same the next time
    numbers_each_assignment: bool  # whether it is another in each assignment
    is_live = True  # it answers for itself, and not through files that may be old
    as_of: float  # when its answers were true, in seconds
    notes: list[str]  # for the instructor

    @abstractmethod
    def people(self) -> Sequence[Person]:
        """Return everybody in the assignment, with their teams and dates."""

    @abstractmethod
    def hand_ins(self) -> Delivery:
        """Return each person's or team's latest work."""

    @abstractmethod
    def marks(self) -> Column:
        """Return the marks that it holds now."""

    @abstractmethod
    def send_marks(self, marks: Sequence[NewMark]) -> Iterator[NewMark]:
        """Send these marks and change nothing else. Yield each once it is known to be there.

        One that is left out, as when a colleague has entered a mark meanwhile, gets a note.
        """
