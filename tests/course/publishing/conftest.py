"""A search for solution code that sees through zips, notebooks, markup and packed data."""

import base64
import html
import io
import json
import re
import zipfile
import zlib

import pytest

from backtrail_course.authoring.answer_cell import answer_cell
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.tasks import task_of

PACKED = re.compile(r"eN[A-Za-z0-9+/=]{14,}(?:\n +[A-Za-z0-9+/=]+)*")


def strings_in(data):
    if isinstance(data, dict):
        data = [*data.values(), *data]
    if isinstance(data, list):
        return "\n".join(map(strings_in, data))
    return data if isinstance(data, str) else ""


def readings(name, content):
    """Each text that a determined reader could get out of a file, with where it was."""
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from readings(f"{name}/{inner}", archive.read(inner))
        return
    if name.endswith(".inv"):
        content = zlib.decompress(content.split(b"\n", 4)[4])
    text = content.decode(errors="replace")
    yield name, text
    documents = []
    if name.endswith(".html"):
        yield name, html.unescape(re.sub(r"<[^>]*>", "", text))
        documents = map(html.unescape, re.findall(r"data-show='([^']*)'", text))
    elif name.endswith(".ipynb"):
        documents = [text]
    elif name.startswith("settings/"):
        documents = [text.partition("=")[2].rstrip(";\n")]
    elif name.endswith(".jsonl"):
        documents = text.splitlines()
    for document in documents:
        yield name, strings_in(json.loads(document))
    yield from unpacked(name, text)


def unpacked(name, text):
    for packed in PACKED.findall(text):
        try:
            data = json.loads(zlib.decompress(base64.b64decode(packed)))
        except (ValueError, zlib.error):
            continue  # part of a picture
        yield f"{name} (packed)", strings_in(data)
        yield from unpacked(f"{name} (packed)", strings_in(data))


def squeezed(text):
    return "".join(text.split())


def telltales(exercise, public):
    """Each long line, and each three lines in a row, that only the solution should hold."""
    body = re.findall(
        r"### BEGIN SOLUTION\n(.*?)### END SOLUTION",
        answer_cell(exercise.path, exercise.name, exercise.given).shown[-1].text,
        re.S,
    )
    lines = [squeezed(line) for line in "".join(body).split("\n") if line.strip()]
    runs = ["".join(lines[start : start + 3]) for start in range(max(1, len(lines) - 2))]
    long_enough = [text for text in [*lines, *runs] if len(text) >= 50] or runs
    return {text for text in long_enough if text not in public}


@pytest.fixture(scope="session")
def everything_in():
    """For files by name, every text in them as (where, text)."""
    return lambda files: [each for item in files.items() for each in readings(*item)]


@pytest.fixture(scope="session")
def solutions_in():
    """For texts as `everything_in` gives them, the exercises whose solutions show, and where."""
    exercises = [exercise for lesson in lessons() for exercise in lesson.exercises]
    hints = [hint for exercise in exercises for hint in exercise.hints]
    public = squeezed("".join([*hints, *(lesson.text for lesson in lessons())]))
    wanted = {(task_of(each).chapter, each.name): telltales(each, public) for each in exercises}

    def search(texts):
        places = {squeezed(text): where for where, text in texts}
        whole = "\n".join(places)
        return {
            exercise: (sign, next(where for text, where in places.items() if sign in text))
            for exercise, signs in wanted.items()
            if (sign := next((sign for sign in signs if sign in whole), None))
        }

    return search
