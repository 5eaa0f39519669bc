"""Which course in which LMS a course folder is tied to, and where its token is kept."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import keyring

from backtrail_course.course.store import Stored
from backtrail_course.errors import UserError
from backtrail_course.lms.web.canvas import CanvasSite
from backtrail_course.lms.web.moodle import MoodleSite
from backtrail_course.lms.web.session import SiteSession, site_address
from backtrail_course.lms.web.site import Site

TOKEN_VARIABLE = "BACKTRAIL_TOKEN"
_SERVICE = "backtrail"
_KINDS: dict[str, type[Site]] = {kind.name: kind for kind in (MoodleSite, CanvasSite)}


@dataclass
class Connection:
    address: str = ""
    lms: str = ""
    course: str = ""
    assignments: dict[str, str] = field(default_factory=dict)  # the LMS's ids, by chapter

    def site(self) -> Site:
        if self.lms not in _KINDS:
            raise UserError("this folder is tied to no LMS: run backtrail connect URL")
        return _KINDS[self.lms](SiteSession(site_address(self.address)))


CONNECTION = Stored(Connection, "connection", "delete it and run backtrail connect again")


def find_site(typed: str) -> Site:
    """Return the LMS at this address, which may be that of any page in it."""
    address = site_address(typed)
    for cut in range(urlsplit(address).path.count("/") + 1):
        for kind in _KINDS.values():
            if (site := kind(SiteSession(address.rsplit("/", cut)[0]))).is_here():
                return site
    raise UserError(f"neither {' nor '.join(_KINDS)} answers at {address}")


def known_token(address: str) -> str:
    """Return the token from the environment, or else from the system's keyring, or ""."""
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        return token
    with suppress(Exception):  # each system's keyring fails in ways of its own
        return keyring.get_password(_SERVICE, address) or ""
    return ""


def keep_token(address: str, token: str) -> bool:
    """Put the token in the system's keyring, and return whether there is one to take it."""
    with suppress(Exception):
        keyring.set_password(_SERVICE, address, token)
        return keyring.get_password(_SERVICE, address) == token
    return False
