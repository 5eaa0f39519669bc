"""The Jupyter server extension. It loads nothing of the course until a marker opens the page."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, FileFindHandler, JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import template, web

from backtrail_course.errors import UserError
from backtrail_course.marking.addresses import PREFIX, offered
from backtrail_course.marking.identity import NAME_COOKIE, login_of, marker_of

_PAGE = Path(__file__).with_name("page")
_READING = "questions|text|look|answer|standing|history|leave"
_WRITING = "mark|item|start|undo"
_NOT_OFFERED = "Run backtrail mark in the course folder, as this server's user, for its address."
_worker = ThreadPoolExecutor(1, "backtrail-mark")  # so that kernels and formgrader are not held up


def _root(key: str) -> Path:
    if not (root := offered(key)):
        raise web.HTTPError(404, _NOT_OFFERED)
    return root


class MarkingPageHandler(JupyterHandler):
    auth_resource = "backtrail"

    @web.authenticated
    @authorized
    def get(self, key: str, chapter: str) -> None:
        _root(key)
        nonce = secrets.token_hex(16)  # 'self' would admit students' files, which Jupyter serves
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
        )
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")
        page = template.Template((_PAGE / "index.html").read_bytes()).generate(
            chapter=chapter,
            nonce=nonce,
            base=self.base_url,
            files=url_path_join(self.base_url, PREFIX, "files"),
            xsrf=self.xsrf_token,
            login=login_of(self),
            cookie=NAME_COOKIE,
        )
        self.finish(page)


class MarkingReadHandler(APIHandler):
    auth_resource = "backtrail"

    @web.authenticated
    @authorized(action="read")  # type: ignore[untyped-decorator]
    async def post(self, key: str, chapter: str, name: str) -> None:
        await self.reply(key, chapter, name)

    async def reply(self, key: str, chapter: str, name: str) -> None:
        request = _root(key), chapter, name, self.request.body, marker_of(self)
        status, reply = await asyncio.wrap_future(_worker.submit(_serve, *request))
        self.set_status(status)
        self.set_header("Cache-Control", "no-store")
        await self.finish(reply)


class MarkingWriteHandler(MarkingReadHandler):
    @web.authenticated
    @authorized(action="write")  # type: ignore[untyped-decorator]
    async def post(self, key: str, chapter: str, name: str) -> None:
        await self.reply(key, chapter, name)


def _serve(root: Path, chapter: str, name: str, body: bytes, who: str) -> tuple[int, Any]:
    from pydantic import ValidationError

    from backtrail_course.course import open_course
    from backtrail_course.course.lock import Busy
    from backtrail_course.marking.desk import desk_for

    try:
        return 200, desk_for(root, chapter, lambda: open_course(root)).serve(name, body, who)
    except Busy:
        return 200, {"busy": True}  # the page asks again, and Jupyter's log stays quiet
    except ValidationError as error:
        first = error.errors()[0]
        return 400, {"message": f"{' '.join(map(str, first['loc']))}: {first['msg']}"}
    except (UserError, OSError) as error:
        return 409, {"message": str(error)}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    base = url_path_join(server.web_app.settings["base_url"], PREFIX)
    page = base + r"/([0-9a-f]{12})/([^/]+)"
    # The handler remembers files by this path, for all extensions at once, so it must be unique.
    file = r"/files/((?:marking/page|reports/pages)/\w+\.(?:js|css))"
    handlers = [
        (base + file, FileFindHandler, {"path": str(_PAGE.parents[1]), "no_cache_paths": ["/"]}),
        (page, MarkingPageHandler),
        (f"{page}/({_READING})", MarkingReadHandler),
        (f"{page}/({_WRITING})", MarkingWriteHandler),
    ]
    server.web_app.add_handlers(".*$", handlers)
