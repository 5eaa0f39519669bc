"""Call Moodle's web service for its mobile app, and move files through it."""

import json
from collections.abc import Mapping
from typing import Any

import requests

from backtrail_course.errors import UserError
from backtrail_course.lms.web.session import SiteSession
from backtrail_course.wording import printable

Json = dict[str, Any]
Call = tuple[str, Json]  # a function's name and its arguments

SERVICE_IS_OFF = (
    'ask Moodle\'s administrator to tick "Enable web services" and "Enable web services for '
    'mobile devices", under Site administration > Advanced features'
)
_NEW_TOKEN = "run backtrail connect again for a new one"
_MEANINGS = {
    "enablewsdescription": f"Moodle's web services are off: {SERVICE_IS_OFF}",
    "servicenotavailable": f"Moodle's mobile service is off: {SERVICE_IS_OFF}",
    "invalidtoken": f"Moodle does not know the token, or it has expired: {_NEW_TOKEN}",
    "invalidtimedtoken": f"the token has expired: {_NEW_TOKEN}",
    "accessexception": (
        f"Moodle refuses the token, which may have expired or be for another service than "
        f"Moodle mobile web service: {_NEW_TOKEN}. If that fails, {SERVICE_IS_OFF}"
    ),
    "invalidlogin": (
        "Moodle does not take that username and password. With single sign-on, ask its "
        "administrator for a token for Moodle mobile web service"
    ),
    "cannotcreatetoken": (
        "Moodle gives you no token: ask its administrator for the capability "
        "moodle/webservice:createmobiletoken"
    ),
    "sitemaintenance": "Moodle is closed for maintenance: try again later",
    "userisfilteredout": (
        "Moodle gives due dates only for those whom your own filters show: open the assignment's "
        "Submissions page there, clear every filter, and sync again"
    ),
}


def refusal(error: Json, session: SiteSession) -> UserError:
    """Return Moodle's error in our words, or else in its own."""
    code = str(error.get("errorcode") or error.get("errortype") or "no code")
    said = " ".join(str(error.get("message") or error.get("error") or "").split())
    for secret in filter(None, [session.token, *session.secrets]):
        said = said.replace(secret, "...")
    return UserError(_MEANINGS.get(code) or printable(f"Moodle refused ({code}): {said[:200]}"))


def answer_in(response: requests.Response, session: SiteSession) -> Any:
    """Return the response's JSON. Moodle sends its errors that way too, with status 200."""
    if response.status_code == requests.codes.forbidden and not response.content.strip():
        raise refusal({"errorcode": "enablewsdescription"}, session)
    try:
        response.raise_for_status()
        answer = response.json()
    except requests.RequestException:
        raise UserError(
            f"Moodle's answer cannot be read (HTTP status {response.status_code}): try again later"
        ) from None
    if isinstance(answer, dict) and ("errorcode" in answer or "exception" in answer):
        raise refusal(answer, session)
    return answer


class Service:
    def __init__(self, session: SiteSession) -> None:
        self.session = session

    def call(self, *calls: Call) -> list[Any]:
        """Return each call's answer. They go in one request, and run in order until one fails."""
        form = {
            "wstoken": self.session.token,
            "wsfunction": "tool_mobile_call_external_functions",
            "moodlewsrestformat": "json",
        }
        for place, (function, arguments) in enumerate(calls):
            form[f"requests[{place}][function]"] = function
            form[f"requests[{place}][arguments]"] = json.dumps(arguments)
            form[f"requests[{place}][settingraw]"] = "1"  # names and text as they were typed
            form[f"requests[{place}][settingfileurl]"] = "0"
        response = self.session.post(f"{self.session.address}/webservice/rest/server.php", form)
        answers = answer_in(response, self.session)["responses"]
        if answers[-1]["error"]:
            raise refusal(json.loads(answers[-1]["exception"]), self.session)
        return [json.loads(each.get("data", "null")) for each in answers]

    def download(self, file: Json) -> bytes:
        """Return a file that Moodle has listed. The token goes in the body, which is not logged."""
        response = self.session.post(file["fileurl"], {"token": self.session.token})
        if response.ok and "Content-Disposition" in response.headers:
            return response.content
        if response.status_code != requests.codes.not_found:
            answer_in(response, self.session)
        raise UserError("a file that Moodle listed is no longer there: sync again")

    def upload(self, draft: int, files: Mapping[str, bytes]) -> None:
        """Put files, by their paths from /, in a draft area, which only its owner sees."""
        for path, content in files.items():
            folder, _, name = path.rpartition("/")
            form = {"token": self.session.token, "itemid": draft, "filepath": f"{folder}/"}
            address = f"{self.session.address}/webservice/upload.php"
            response = self.session.post(address, form, files={"file": (name, content)})
            stored = answer_in(response, self.session)
            if not stored or "error" in stored[0]:  # PHP drops a request that is too large
                raise refusal(
                    stored[0] if stored else {"error": "a file is too large"}, self.session
                )


def files_in(plugins: list[Json], area: str) -> dict[str, Json]:
    """Return the files in one area of a submission or of feedback, by their paths from /."""
    areas = (each for plugin in plugins for each in plugin.get("fileareas", []))
    files = (file for each in areas if each["area"] == area for file in each.get("files", []))
    return {file["filepath"] + file["filename"]: file for file in files}


def text_in(plugins: list[Json], name: str) -> str:
    """Return the HTML in one editor of a submission or of feedback."""
    fields = (each for plugin in plugins for each in plugin.get("editorfields", []))
    return next((each["text"] or "" for each in fields if each["name"] == name), "")


def rows_in(answer: Json, kind: str) -> list[Json]:
    """Return the rows of an answer about one assignment. Moodle leaves out an empty list."""
    return [row for assignment in answer["assignments"] for row in assignment[kind]]
