"""Requests to Canvas's REST API. Every failure becomes one line, without address or token."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs

from backtrail.running.cells import Unreadable
from backtrail_course.errors import UserError
from backtrail_course.lms.web.session import SiteSession

Json = dict[str, Any]

WAITS = (1, 2, 4, 8, 16, 32)  # seconds. Canvas's allowance fills again in about a minute.
_BAD_TOKEN = (
    "Canvas does not accept the token, which may have expired: make a new one under "
    "Account, Settings, and run backtrail connect again"
)

# It logs the end of the token, and whole answers, with names and signed addresses.
# A filter, since nbgrader sets up logging in a way that turns disabled loggers on again.
logging.getLogger("canvasapi.requester").addFilter(lambda record: False)


class Refused(UserError):
    """Canvas will not do this one thing, though it answers and knows the token."""


class Absent(Refused):
    """Canvas has no such thing."""


class CanvasApi:
    """Each `to` finishes the sentence "Canvas refuses to ...", for the message."""

    def __init__(self, session: SiteSession) -> None:
        self.session = session
        site = urlsplit(session.address.lower())
        # Canvas is always at the root, and its links to next pages have no usual port.
        self.root = f"{site.scheme}://{site.netloc.removesuffix(':443')}"
        session.hooks["response"].append(self._wait_out_throttle)

    def ask(self, method: str, path: str, to: str, **fields: Any) -> Json:
        """Return Canvas's answer to one request."""
        with self._reporting(to):
            response = self._requester().request(method, path, _kwargs=combine_kwargs(**fields))
            return dict(response.json())

    def every(self, path: str, to: str, **fields: Any) -> list[Json]:
        """Return the items on all pages of a list."""
        with self._reporting(to):
            pairs = combine_kwargs(**fields)
            # Plain data, since canvasapi's objects try every field as a date, which is slow.
            return list(
                PaginatedList(lambda _, item: item, self._requester(), "GET", path, _kwargs=pairs)
            )

    def download(self, file: Json) -> bytes:
        """Return a file's content. The session keeps the token from the host that stores it."""
        with self._reporting("give a file that was handed in"):
            response = self.session.get(file["url"], headers=self._authorization())
            if response.status_code == requests.codes.not_found:
                raise Unreadable(f"Canvas no longer has {file['display_name']}")
            self._require_success(response)
            if file["size"] not in (None, len(response.content)):
                raise UserError("a file from Canvas was not of its stated size: try again later")
            return response.content

    def upload(self, path: str, name: str, page: bytes) -> int:
        """Return the id of a new HTML file."""
        to = "take a feedback page"
        ticket = self.ask("POST", path, to, name=name, size=len(page), content_type="text/html")
        with self._reporting(to):
            # canvasapi's Uploader needs a file on disk, and confirms without the token.
            response = self.session.post(
                ticket["upload_url"],
                data=ticket["upload_params"],
                files={"file": (name, page, "text/html")},
                allow_redirects=False,
            )
            self._require_success(response)
            if response.is_redirect or not response.content:
                confirmation = urljoin(response.url, response.headers["Location"])
                response = self.session.get(confirmation, headers=self._authorization())
                self._require_success(response)
            return int(response.json()["id"])

    def _authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.session.token}"}

    def _requester(self) -> Any:
        """Return a new one, since it keeps a list of answers that threads must not share."""
        requester = Requester(self.root, self.session.token)
        requester._session = self.session
        return requester

    def _wait_out_throttle(self, response: requests.Response, **options: Any) -> requests.Response:
        """Return the answer once Canvas takes the request. The session itself waits out a 429."""
        waits = iter(WAITS)
        while response.status_code == requests.codes.forbidden and (
            b"Rate Limit Exceeded" in response.content
        ):
            if (wait := next(waits, None)) is None:
                raise UserError("Canvas takes no more requests for now: try again later")
            time.sleep(wait)
            response = response.connection.send(response.request, **options)
        return response

    @staticmethod
    def _require_success(response: requests.Response) -> None:
        if "canvas-lms" in response.headers.get("WWW-Authenticate", ""):
            raise UserError(_BAD_TOKEN)
        if not response.ok:
            raise exceptions.CanvasException("")

    @contextmanager
    def _reporting(self, to: str) -> Iterator[None]:
        """Replace the libraries' errors, whose texts hold whole answers and addresses."""
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise UserError(_BAD_TOKEN) from None
        except exceptions.ResourceDoesNotExist:
            raise Absent(f"Canvas cannot {to}: check that it is still there") from None
        except (exceptions.Unauthorized, exceptions.Forbidden):
            raise Refused(
                f"Canvas refuses to {to}: check that the token's owner may edit grades there"
            ) from None
        except (exceptions.BadRequest, exceptions.UnprocessableEntity):
            raise Refused(f"Canvas refuses to {to}: try it in Canvas to see why") from None
        except exceptions.CanvasException:
            raise UserError(f"Canvas failed to {to}: try again later") from None
        except (ValueError, KeyError, TypeError, AttributeError, requests.RequestException):
            raise UserError(
                f"Canvas was asked to {to}, and its answer makes no sense: "
                "check the address, or try again later"
            ) from None
