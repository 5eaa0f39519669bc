"""Answer as a real Moodle did. moodle/README.md describes the recordings."""

import gzip
import io
import json
from email import message_from_bytes, policy
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import requests

from backtrail_course.authoring.built_in import lesson
from backtrail_course.starting.samples import answers_with
from courses import FIRST

ADDRESS, TOKEN = "https://moodle.example", "sampletoken7"
RECORDINGS = Path(__file__).parent / "moodle"
RIGHT = "\n\n".join(answers_with(lesson(FIRST)).values())
SAMPLES = {"right": RIGHT, "wrong": RIGHT.replace("def perms", "def unused")}


def understand(request):
    """Return what a request asks for, the token that it shows, and the file that it uploads."""
    path, kind = urlsplit(request.url).path, request.headers.get("Content-Type", "")
    if kind.startswith("multipart"):
        head = f"Content-Type: {kind}\r\n\r\n".encode()
        parts = [*message_from_bytes(head + request.body, policy=policy.HTTP).iter_parts()]
        token, draft, folder, content = (part.get_payload(decode=True) for part in parts)
        asked = ["upload", int(draft), folder.decode() + parts[-1].get_filename()]
        return asked, token.decode(), content
    form = dict(parse_qsl(request.body or ""))
    functions = [value for key, value in form.items() if key.endswith("[function]")]
    arguments = [json.loads(value) for key, value in form.items() if key.endswith("[arguments]")]
    asked = [list(call) for call in zip(functions, arguments, strict=True)] or [path]
    return asked, form.get("wstoken") or form.get("token"), None


class Replay:
    """Stands in for the network. A request that the real Moodle never got fails the test."""

    def __init__(self, name):
        self.runs = json.loads(gzip.decompress((RECORDINGS / f"{name}.json.gz").read_bytes()))
        self.uploads = {}  # by draft area, then by path

    def begin(self, run):
        self.left, self.asked, self.bodies = list(self.runs[run]), [], []

    def send(self, request, **options):
        asked, token, content = understand(request)
        assert request.url.startswith(ADDRESS) and TOKEN not in request.url
        assert token == (None if "/login/" in request.url else TOKEN)
        self.asked.append(asked)
        self.bodies.append(request.body)
        if content is not None:
            self.uploads.setdefault(asked[1], {})[asked[2]] = content
        answers = [each for each in list(self.left) if each["asked"] == asked]
        assert answers, f"Moodle was never asked {asked}"
        if answers[1:]:  # the last one stands from then on
            self.left.remove(answers[0])
        return self._response(request, answers[0])

    def _response(self, request, answer):
        if answer.get("lost"):
            raise requests.ConnectionError(request.url)
        if "upload" in answer:
            draft, path = answer["upload"]
            content = self.uploads[draft][path]
        else:
            content = (SAMPLES[answer["sample"]] if "sample" in answer else answer["text"]).encode()
        response = requests.Response()
        response.status_code, response.raw = answer["status"], io.BytesIO(content)
        response.request, response.url = request, request.url
        response.headers.update(answer["headers"])
        return response

    def forms(self):
        """Return by user id each grading form of this run, with its files in place of their id."""
        forms = {}
        for first, *_ in self.asked:
            if first[0] == "mod_assign_submit_grading_form":
                user, form = first[1]["userid"], json.loads(first[1]["jsonformdata"])
                assert user not in forms
                form = forms[user] = dict(parse_qsl(form, keep_blank_values=True))
                if draft := form.pop(f"files_{user}_filemanager", None):
                    form["files"] = self.uploads[int(draft)]
        return forms

    def downloads(self):
        return [asked[0] for asked in self.asked if "pluginfile.php" in str(asked[0])]
