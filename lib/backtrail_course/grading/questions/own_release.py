"""Which release a hand-in began as. An id or a letter means nothing without that."""

import base64
import json
import re
import zlib
from contextlib import suppress

from backtrail.core.tasks import ExamQuestion
from backtrail.core.values import has_shape, loads
from backtrail.exams.pools import pool_in
from backtrail.running.cells import Cell
from backtrail_course.building.exam_keys import ChoiceKey, choice_statement
from backtrail_course.building.plain_main import ASSIGNMENT
from backtrail_course.grading.questions.asked import AskedQuestion

MOST_UNPACKED = 32 << 20
MOST_RELEASES = 4  # in one hand-in

# As text, so that a syntax error nearby does no harm. The kit's own reader would run the code of
# any contract that it found there.
_IN_BEGIN = re.compile(r"""\bchecks ?= ?["']([A-Za-z0-9+/=]+)["']""")
_IN_PLAIN_FILE = re.compile(r'\bCHECKER = """([A-Za-z0-9+/=\s]+)"""')
_DAMAGE = ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error


def as_given(asked: AskedQuestion, cells: list[Cell]) -> ExamQuestion | None:
    """Return the question as the student was set it, or None if the hand-in does not settle it."""
    text = "\n".join(cell.source for cell in cells)
    checks, checkers = set(_IN_BEGIN.findall(text)), set(_IN_PLAIN_FILE.findall(text))
    if len(checks) + len(checkers) > MOST_RELEASES:
        return None
    for checker in checkers:
        with suppress(*_DAMAGE):
            notebook = json.loads(json.loads(_unpacked(checker))[ASSIGNMENT.name])
            checks.update(_IN_BEGIN.findall(notebook["cells"][0]["source"])[:1])
    found = [theirs for each in checks if (theirs := _question_in(each, asked.released))]
    if found:
        is_agreed = len({(each.pool, *each.choices) for each in found}) == 1
        return found[0] if is_agreed else None
    if isinstance(key := asked.key, ChoiceKey):
        if _bare(choice_statement(key.prompt, key.choices)) in _bare(text):
            return asked.released
    return None


def _question_in(checks: str, ours: ExamQuestion) -> ExamQuestion | None:
    with suppress(*_DAMAGE):
        theirs = {row[0]: ExamQuestion(*row) for row in loads(_unpacked(checks))[-1]}[ours.name]
        if theirs.pool != ours.pool:
            _unpacked(theirs.pool)
            pool_in(theirs.pool).fingerprint_for("")
        if has_shape(theirs.choices, [str]) and bool(theirs.choices) == bool(ours.choices):
            return theirs._replace(choices=theirs.choices[:26])
    return None


def _bare(text: str) -> str:
    """Return whole lines, without the # that Markdown gets in a notebook saved as Python."""
    lines = (line.lstrip("# ").rstrip() for line in text.splitlines())
    return "\n".join(["", *filter(None, lines), ""])


def _unpacked(packed: str) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(base64.b64decode(packed), MOST_UNPACKED)
    if not inflater.eof:
        raise ValueError("cut short, or too long")
    return data
