"""The token goes to the LMS alone, and into no message."""

import threading
import time
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from backtrail_course.errors import UserError
from backtrail_course.lms.web import session
from backtrail_course.lms.web.session import SiteSession, site_address

TOKEN = "sample/token+1"


@contextmanager
def serving(*replies):
    """Lend an address, and all that was sent to it. The last reply is repeated."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(f"{self.path} {self.headers} {body}")
            status, headers = replies[min(len(seen), len(replies)) - 1]
            if not status:
                return time.sleep(1)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_POST = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def test_a_redirect_to_another_site_goes_without_the_header():
    with serving((200, {})) as (other, theirs), serving((302, {"Location": other})) as (own, ours):
        reply = SiteSession(own, TOKEN).get(own, headers={"Authorization": f"Bearer {TOKEN}"})
    assert reply.status_code == 200 and TOKEN in ours[0] and "sample" not in theirs[0]


@pytest.mark.parametrize("where", ["data", "params", "files"])
def test_a_request_that_holds_the_token_goes_to_no_other_site(where):
    with serving((200, {})) as (other, theirs), serving((307, {"Location": other})) as (own, _):
        with pytest.raises(UserError, match="is not given the token"):
            url = other if where == "params" else own
            SiteSession(own, TOKEN).post(url, **{where: {"token": TOKEN}})
    assert theirs == []


def test_a_rate_limit_is_waited_out_and_silence_is_not(monkeypatch):
    with serving((429, {}), (200, {})) as (own, seen):
        assert SiteSession(own, TOKEN).post(own).ok and len(seen) == 2
    monkeypatch.setattr(session, "SECONDS", 0.05)
    with serving((0, {})) as (own, seen), pytest.raises(UserError, match="did not") as refusal:
        SiteSession(own, TOKEN).post(own, params={"token": TOKEN})
    assert len(seen) == 1 and "sample" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    "typed", ["http://lms.example", "ftp://lms.example", "", "a:b@lms.example"]
)
def test_an_unsafe_address_is_refused(typed):
    with pytest.raises(UserError):
        site_address(typed)


def test_plain_http_is_refused_before_anything_is_sent(monkeypatch):
    monkeypatch.setattr(requests.Session, "send", lambda *args, **options: pytest.fail("sent"))
    with pytest.raises(UserError, match="not reached by https"):
        SiteSession("https://lms.example", TOKEN).get("http://lms.example")


def test_an_address_is_taken_as_people_paste_it():
    assert site_address(" lms.example/moodle/?id=3 ") == "https://lms.example/moodle"
    assert site_address("http://localhost:8000/") == "http://localhost:8000"
