"""What `connect` and `sync` ask of an LMS's web site, before an assignment is chosen."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from backtrail_course.lms.interface import Lms
from backtrail_course.lms.web.session import SiteSession


class SiteItem(NamedTuple):
    """A course or an assignment there."""

    id: str
    title: str


class Site(ABC):
    """Every failure is a UserError of one line, which never holds the token."""

    name: ClassVar[str]
    token_advice: ClassVar[str]  # where an instructor finds a token

    def __init__(self, session: SiteSession) -> None:
        self.session = session

    @abstractmethod
    def is_here(self) -> bool:
        """Return whether the site is of this kind. It needs no token."""

    @abstractmethod
    def courses(self) -> list[SiteItem]:
        """Return the courses in which the token's owner may give marks."""

    @abstractmethod
    def assignments(self, course: str) -> list[SiteItem]:
        """Return the course's assignments."""

    @abstractmethod
    def open(self, course: str, assignment: str) -> Lms:
        """Return the assignment as it stands now."""
