"""HTTP to one LMS. The token goes to that site alone, and into no message."""

import ipaddress
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from backtrail_course.errors import UserError

AT_ONCE = 4  # requests
SECONDS = 60.0  # of silence, after which a request has failed


def site_address(typed: str) -> str:
    """Return the address with its scheme, and refuse one that would carry a token in the clear."""
    address = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.hostname and parts.port != 0 and "@" not in parts.netloc:
            _require_private(address)
            return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
    raise UserError("give the LMS's address as your browser shows it, such as https://lms.example")


def _require_private(url: str) -> None:
    parts = urlsplit(url)
    is_loopback = parts.hostname == "localhost"
    with suppress(ValueError):
        is_loopback = ipaddress.ip_address(parts.hostname or "").is_loopback
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback):
        raise UserError(f"{parts.hostname} is not reached by https, so others could read the token")


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


class SiteSession(requests.Session):
    """Waits out a rate limit, and gives up on silence. A request is repeated only if refused."""

    def __init__(self, address: str, token: str = "") -> None:
        super().__init__()
        self.address, self.token = address, token
        self.secrets: list[str] = []  # such as a password: guarded as the token is
        self.auth = lambda request: request  # or a login in ~/.netrc would replace the token
        retry = Retry(
            5,
            connect=1,
            read=False,
            other=0,
            allowed_methods=None,
            status_forcelist=[429],
            backoff_factor=1,
            raise_on_status=False,
            retry_after_max=60,
        )
        for scheme in ("https://", "http://"):
            self.mount(scheme, HTTPAdapter(max_retries=retry))

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Send one request. Each step of a redirect comes through here too."""
        url, host = request.url or "", urlsplit(request.url or "").hostname
        _require_private(url)
        if _origin(url) != _origin(self.address):
            request.headers.pop("Authorization", None)
            if self._holds_a_secret(f"{url} {request.body!r}"):
                raise UserError(f"{self.address} leads to {host}, which is not given the token")
        try:
            response = super().send(request, **options | {"timeout": SECONDS})
        except requests.exceptions.SSLError:
            raise UserError(f"{host}'s certificate is not trusted here") from None
        except requests.RequestException:  # its text may hold the address, and so the token
            raise UserError(f"{host} did not answer: try again later") from None
        if response.status_code == requests.codes.too_many_requests:
            raise UserError(f"{host} takes no more requests for now: try again later")
        return response

    def rebuild_auth(self, *args: Any) -> None:
        """Leave the token's header to `send`, and put no ~/.netrc login in its place."""

    def _holds_a_secret(self, text: str) -> bool:
        secrets = filter(None, [self.token, *self.secrets])
        forms = (f for s in secrets for f in (s, quote(s, safe=""), quote_plus(s)))
        return any(form in text for form in forms)
