"""Present mode, on a lesson of an instructor's own, with nothing but a clicker's keys."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from backtrail.views.player import assets
from backtrail.views.player.embedding import Embedding
from backtrail_course.building.folds import hints, with_questions
from backtrail_course.building.writing import files_under, write_folder
from backtrail_course.publishing import site
from browser import accessibility_faults
from sample_searches import search

PROSE = "\n\n".join(["Some prose that is not for the lecture."] * 30)
OPENING = f"# Queens\n\n:::{{container}} chapter-note\nA note.\n:::\n\n## Search\n\n{PROSE}"
PICTURE = "<img alt='A dot' src='data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs='>"
QUESTION = f"""\
## Vote

{hints([PICTURE])}

Take four queens.

```{{question}}
How many ways?

[ ] One
Turn it over.
[x] Two
They mirror each other.
```

{PROSE}
"""
CONTROL = """<div class='live-choices'><label>n <select onchange='result.textContent = this.value'>
<option>0<option selected>1<option>2</select></label></div><p id='result'>1</p>"""


def showing(*pages):
    outputs = [new_output("display_data", {"text/html": html}) for html in pages]
    return new_code_cell("the_code_of_the_cell()", outputs=outputs)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    cells = [
        new_markdown_cell(OPENING),
        showing(Embedding({"queens": search("queens"), "rooks": search("rooks")}).element()),
        new_markdown_cell(with_questions(QUESTION)),
        showing(CONTROL + PICTURE),
        new_markdown_cell(PROSE),
        showing(*(Embedding({name: search(name)}).element() for name in ("queens", "rooks"))),
    ]
    sources = {
        "index.ipynb": nbformat.writes(new_notebook(cells=cells)).encode(),
        "static/player.js": assets.inline_script().encode(),
    }
    folder = tmp_path_factory.mktemp("present")
    write_folder(folder, site._sphinx(files_under(site.HERE / "theme") | sources))
    return (folder / "index.html").as_uri()


@pytest.fixture
def room(page, lesson):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(lesson)
    page.wait_for_selector(".bt-player")
    page.get_by_text("Two", exact=True).click()  # as the lecturer did, the night before
    page.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement")
    yield page
    assert page.errors == []


def click(page, *keys):
    """Press the keys, and return the place that is then shown."""
    for key in keys:
        page.keyboard.press(key)
    return page.inner_text(".present-bar label span")


def hold(page, repeats):
    for _ in range(repeats):
        page.keyboard.down("PageDown")
    page.keyboard.up("PageDown")


def test_a_clicker_steps_skips_reveals_and_turns_a_control(room):
    assert click(room, "PageDown", "PageDown", "ArrowRight") == "2 / 6"
    assert room.inner_text(".bt-counter") == "3 / 96"
    assert room.locator(".bt-board:visible").bounding_box()["height"] > 450
    hold(room, 2)
    room.get_by_role("group", name="Rooks").wait_for()
    hold(room, 5)  # which skips one screen, and no more
    assert (click(room), room.inner_text(".present-bar h1")) == ("3 / 6", "Vote")
    seen = room.inner_text("body")
    assert "Take four queens." in seen and "mirror" not in seen and "prose" not in seen
    assert click(room, "PageDown") == "3 / 6" and "mirror" in room.inner_text(":focus")
    assert accessibility_faults(room) == []
    assert click(room, "PageDown") == "4 / 6" and "the_code" not in room.inner_text("body")
    settings = [click(room, "PageDown") and room.inner_text("#result") for _ in range(2)]
    assert settings == ["2", "0"] and click(room, "PageDown") == "5 / 6"
    assert click(room, *["PageUp"] * 6) == "2 / 6"
    assert room.inner_text(".bt-counter").startswith("2 /")


def test_blanking_jumping_and_leaving_keep_the_place(room):
    room.get_by_label("Go to").select_option(label="2. Player: Queens")
    assert click(room, ".") == "2 / 6" and room.is_visible(".present-blank")
    assert click(room, "PageDown", "F5") == "2 / 6" and room.is_hidden(".present-blank")
    assert room.inner_text(".bt-counter") == "1 / 96"
    blank = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'b'}));"
    room.evaluate(blank * 4)  # in one call, so that a busy machine cannot make it slow
    assert click(room) == "3 / 6"
    room.evaluate("document.exitFullscreen()")  # as the browser does on Escape
    top = "document.querySelector('.question').getBoundingClientRect().top"
    room.wait_for_function(f"scrollY > 1000 && Math.abs({top} - 80) < 2")
    assert "How many ways?" in room.inner_text(":focus") and room.is_hidden(".present-bar")
    assert click(room, "F5") == "3 / 6" and room.is_visible(".present-bar")


def test_players_of_one_cell_have_a_screen_each(room):
    for place, title in [(5, "Queens"), (6, "Rooks")]:
        room.get_by_label("Go to").select_option(label=f"{place}. Player: {title}")
        assert room.locator(".bt-title:visible").all_inner_texts() == [title]
        assert room.locator(".bt-player:visible").bounding_box()["height"] > 650


def test_one_key_shows_the_text_and_code_before_a_question(room):
    room.get_by_label("Go to").select_option(index=2)
    assert click(room, "t", "PageUp") == "3 / 6"
    seen = room.inner_text("body")
    assert "the_code_of_the_cell()" in seen and seen.endswith("Take four queens.")
    assert click(room, "PageDown", "PageDown") == "3 / 6"
    seen = room.inner_text("body")
    assert "How many ways?" in seen and "the_code" not in seen and "mirror" not in seen
