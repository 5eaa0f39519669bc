"""`backtrail connect`, and the questions that it shares with `sync`."""

import os
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from backtrail_course.commands.printing import print_list
from backtrail_course.course import open_course
from backtrail_course.errors import UserError
from backtrail_course.wording import printable

if TYPE_CHECKING:
    from backtrail_course.lms.web.site import Site, SiteItem


def connect(
    url: str,
    course: Annotated[
        str | None, typer.Option(metavar="ID", help="The course there. By default you are asked.")
    ] = None,
    print_token: Annotated[
        bool, typer.Option("--print-token", help="Show the token, for a machine with no keyring.")
    ] = False,
) -> None:
    """Tie this course folder to a course in Moodle or Canvas."""
    folder = open_course()
    from backtrail_course.course.lock import locked
    from backtrail_course.lms.web import connection

    site, variable = connection.find_site(url), connection.TOKEN_VARIABLE
    address = site.session.address
    print(f"{site.name} answers at {address}.")
    is_from_variable = bool(os.environ.get(variable, "").strip())
    sign_in(site, connection.known_token(address) if is_from_variable else "")
    if not (courses := site.courses()):
        raise UserError(f"{site.name} lists no course in which you may give marks")
    chosen = choose(courses, course, "your courses", "--course")
    with locked(folder):
        before = connection.CONNECTION.read(folder.root)
        if (before.address, before.lms, before.course) != (address, site.name, chosen.id):
            connection.CONNECTION.write(
                folder.root, connection.Connection(address, site.name, chosen.id)
            )
    if is_from_variable:
        print(f"The token is read from {variable} each time, and is not stored.")
    elif connection.keep_token(address, site.session.token):
        print("The token is in this system's keyring.")
    else:
        print(f"This system has no keyring, so sync will ask again, unless you set {variable}.")
    if print_token:
        print(f"{variable}={site.session.token}")
    print(f"Connected to {printable(chosen.title)}. Next: backtrail sync CHAPTER")


def sign_in(site: "Site", token: str, may_ask: bool = True) -> None:
    """Give the site this token, or else one that the instructor types or has a password for."""
    from backtrail_course.lms.web.connection import TOKEN_VARIABLE
    from backtrail_course.lms.web.moodle import MoodleSite

    if not token and not may_ask:
        raise UserError(f"there is no token: run backtrail connect again, or set {TOKEN_VARIABLE}")
    if not token:
        print(site.token_advice)
        takes_password = isinstance(site, MoodleSite)
        question = "Token" + ", or just Enter to give your password" * takes_password
        token = _ask(question, is_secret=True).strip()
        if not token and isinstance(site, MoodleSite):
            user, password = _ask("Username").strip(), _ask("Password", is_secret=True)
            site.session.secrets.append(password)
            token = site.token_for(user, password)
    if not re.fullmatch(r"[!-~]+", token):  # or an HTTP library's error would quote it
        raise UserError("that is no token: it is empty, or has a space or an accent in it")
    site.session.token = token


def choose(
    listings: Sequence["SiteItem"], typed: str | None, what: str, option: str, may_ask: bool = True
) -> "SiteItem":
    """Return the one with this id or title. If none is typed, list them and ask."""
    if typed is None:
        print_list(what.capitalize(), (f"{each.id:>6}  {each.title}" for each in listings))
        if not may_ask:
            raise UserError(f"say with {option} ID which of these it is")
        typed = _ask("Type the number of the one that you mean", f"give {option} ID")
    typed = typed.strip().casefold()
    found = [each for each in listings if each.id == typed]
    found = found or [each for each in listings if each.title.casefold() == typed]
    if len(found) != 1:
        raise UserError(f"{typed!r} is not the number or title of one of {what}")
    return found[0]


def _ask(question: str, remedy: str = "set BACKTRAIL_TOKEN", is_secret: bool = False) -> str:
    hidden = is_secret and sys.stdin.isatty()
    try:
        return str(typer.prompt(question, "", hide_input=hidden, show_default=False))
    except typer.Abort:
        raise UserError(f"there was no answer: run this in a terminal, or {remedy}") from None
