"""Who is marking."""

import re
from typing import Any
from urllib.parse import unquote

from backtrail_course.wording import printable

NAME_COOKIE = "backtrail-marker"


def login_of(handler: Any) -> str:
    """Return the name under which the user logged in, or "" if Jupyter made one up."""
    name = handler.current_user.username
    return "" if re.fullmatch(r"[0-9a-f]{32}|anonymous", name) else printable(name)[:200]


def marker_of(handler: Any) -> str:
    """Return their login, or else the name that they gave the page, or else ""."""
    typed = printable(unquote(handler.get_cookie(NAME_COOKIE, ""))).strip()[:100]
    return login_of(handler) or (typed and f"{typed} (name as typed)")
