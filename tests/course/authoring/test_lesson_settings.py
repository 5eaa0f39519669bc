"""A setting takes effect or is refused. It is never passed over."""

import pytest

from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.master import master
from backtrail_course.errors import UserError

BLOCK = "---\nexam: true\n---\n"


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{BLOCK}# A".replace("\n", "\r\n"),
        f"\n  \n{BLOCK}# A".replace("\n", "\r"),
        f"\n  {BLOCK}# A",
        "--- \n# A remark\n\nexam : Yes  # another\n\n---\t\n# A",
        "---\njupytext: {formats: 'md:myst'}\nexam: true\n---\n# A",
    ],
)
def test_read_however_it_was_saved(write, text):
    lesson = Lesson("hw", write("lessons/hw.md", text))
    assert lesson.settings.exam and lesson.text.strip() == "# A"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"# Final\n\n{BLOCK}", "line 4: settings stand at the very top"),
        (f"<!-- draft -->\n{BLOCK}", "line 3: settings stand"),
        (f"% draft\n{BLOCK}", "line 3: settings stand"),
        (f"\u200b{BLOCK}", "line 2: settings stand"),
        (f"---\nhints: false\n---\n{BLOCK}", "line 5: settings stand"),
        ("---\nhints: false\n---\nexam: true\n", "line 4: settings stand"),
        ("# Final\n---\nexma: true\n---\n", "line 3: settings stand"),
        ("# Final\n---\npoints:\n  halves: 3\n---\n", "line 3: settings stand"),
        ("# Final\n\nvisible: examples  # only\n", "line 3: settings stand"),
        ("Exam: Yes\n\n# Final", "line 1: settings stand"),
        ("<!-- exam: true -->", "line 1: settings stand"),
        ("—\nexam: true\n—\n", "line 2: settings stand"),
        ("+++\nexam = true\n+++\n", "line 2: settings stand"),
        ("```yaml\nexam: true\n```\n", "line 2: settings stand"),
        ("\n---\nexam: true\n\n# Final\nText.", "line 2: the settings need a line of just ---"),
        ("---\nexam: true\n--\n", "line 1: the settings need a line of just ---"),
        ("----\nexam: true\n----\n", "line 1: the settings need a line of just ---"),
        ("---\nexam: true\n\nSome text.\n\n---\n", "line .: the settings cannot be read"),
        ("---\nexam: true\nhints: true\nexam: false\n---\n", "line 4: exam is set twice"),
        ("---\nkernelspec:\n  name: python3\n  exam: true\n---\n", "line 2: exam is indented"),
        ("---\npoints:\n  halves: 2\n  exam: true\n---\n", "line 2: the points of exam should"),
        ("\n\n---\nExam: true\n---\n", "line 4: there is no setting Exam: did you mean exam"),
        ("---\nexam: 2026-13-45\n---\n", "line 1: the settings cannot be read"),
        ("---\n- exam: true\n---\n", "line 2: write each setting as name: value"),
    ],
)
def test_refused_with_its_line(write, text, message):
    with pytest.raises(UserError, match=f"^lessons/hw.md, {message}"):
        master(Lesson("hw", write("lessons/hw.md", text)))


@pytest.mark.parametrize(
    "text",
    [
        "Exam: Friday at nine.\n\n---\n\nHints: ask in class.\n\n---\n\nPoints: 10",
        "It is worth five\npoints:\n\n- two for this\n\nExample: no",
        "```json\nexam: true\n```",
        "---\nA rule stands first.",
    ],
)
def test_prose_and_listings_stay_as_they_are(write, text):
    notebook = master(Lesson("hw", write("lessons/hw.md", f"---\n---\n{text}")))
    assert notebook.cells[0].source == text and "exam" not in notebook.metadata.backtrail
