"""The player on a static page, in Chromium."""

import pytest

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Node, Recording, Step
from backtrail.views import player
from backtrail.views.player.embedding import Embedding
from sample_searches import ARGUMENTS, first, search

QUEENS = search("queens")
HOSTILE = "</script><img src=x onerror='window.ran=1'><!--\"&amp;$x$\ud800"


def show(page, recording, start=0, **options):
    page.set_content(player.page(recording, start, **options))
    page.wait_for_selector(".bt-player")


def position(page):
    return int(page.inner_text(".bt-counter").split(" / ")[0]) - 1


def marks(page):
    found = "all => all.map(mark => [mark.dataset.spot, mark.dataset.value])"
    return dict(page.eval_on_selector_all(".bt-mark", found))


def marks_at(recording, index):
    held = {spot: v for step in recording.steps[: index + 1] for spot, v in step.marks.items()}
    return {spot: value for spot, value in held.items() if value is not None}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_buttons_slider_and_keys_move_board_and_tree_together(page):
    show(page, QUEENS)
    assert page.inner_text(".bt-counter") == "1 / 96"
    moves = [
        (lambda: press(page, "Step"), 1),
        (lambda: page.get_by_role("slider", name="Position").fill("61"), 60),
        (lambda: press(page, "Back"), 59),
        (lambda: page.keyboard.press("ArrowLeft"), 58),
        (lambda: page.keyboard.press("Shift+PageUp"), 48),
        (lambda: page.keyboard.press("PageDown"), 49),
        (lambda: page.keyboard.press("End"), 95),
        (lambda: page.keyboard.press("ArrowRight"), 95),
        (lambda: press(page, "First"), 0),
    ]
    for move, index in moves:
        move()
        step = QUEENS.steps[index]
        assert position(page) == index
        assert marks(page) == marks_at(QUEENS, index)
        assert page.inner_text(".bt-sentence") == step.say
        assert page.get_attribute(".bt-node.bt-now", "data-node") == str(step.node)
    assert (page.errors, page.requested) == ([], [])


def test_a_click_on_a_node_or_a_solution_jumps_there(page):
    show(page, QUEENS, -1)
    page.get_by_role("button", name="2 0 3 1").click()
    assert position(page) == first(QUEENS, "save", 1)
    page.click("[data-node='7']")
    assert position(page) == [step.node for step in QUEENS.steps].index(7)
    assert page.locator(".bt-saved button").count() == 0


def test_it_waits_and_then_pauses_at_each_first(page):
    show(page, QUEENS)
    page.wait_for_timeout(800)
    assert position(page) == 0
    page.get_by_label("Speed").select_option("100")
    for kind in ("conflict", "undo", "save"):
        press(page, "Play")
        page.get_by_text(f"Paused at the first {kind}").wait_for()
        assert position(page) == first(QUEENS, kind)
    press(page, "Play")
    page.get_by_text("96 / 96").wait_for()


def test_space_plays_and_pauses(page):
    show(page, QUEENS, 70)
    page.focus(".bt-player")
    page.keyboard.press("Space")
    page.wait_for_function("!document.querySelector('.bt-counter').textContent.startsWith('71')")
    page.keyboard.press("Space")
    stopped = position(page)
    page.wait_for_timeout(800)
    assert 70 < position(page) == stopped < 95


def test_a_conflict_shows_its_source_and_an_undo_what_it_restored(page):
    show(page, QUEENS, first(QUEENS, "conflict", 1))
    assert page.get_attribute("[data-at]", "data-at") == "1"
    assert page.get_attribute("[data-against]", "data-against") == "0"
    assert page.locator(".bt-board .bt-s-ray").count() == 1
    assert page.locator(".bt-board .bt-s-hatch").count() == 1
    assert page.locator(".bt-candidates s").all_inner_texts() == ["0"]
    show(page, QUEENS, first(QUEENS, "undo"))
    assert page.inner_text(".bt-changes .bt-body") == "Restored row 1: 2 → empty"


def test_every_board_draws_marks_and_notes_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    recordings, chosen = {}, {}
    for name, args in ARGUMENTS.items():
        board = make(name, args)
        spots = [
            s["id"] for s in board.scene()["spots"] if "clue" not in s and s.get("style") != "wall"
        ]
        rec = Recorder(name, board, notes={spots[1]: board.candidates(spots[1])})
        chosen[name] = {spots[0]: board.candidates(spots[0])[0]}
        rec.place(spots[0], chosen[name][spots[0]])
        recordings[name] = rec.finish()
    show(page, recordings)
    for name in recordings:
        page.get_by_label("Recording").select_option(label=name)
        page.get_by_role("group", name=name, exact=True).press("End")
        assert marks(page) == chosen[name]
        assert page.evaluate("document.querySelector('[data-notes]').getBBox().width") > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.errors == []


def test_the_eight_queens_tree_stays_legible(page):
    recording = search("queens", [8], tries=False)
    show(page, recording, first(recording, "save", 45))
    page.wait_for_function("document.querySelector('.bt-tree').viewBox.baseVal.width > 430")
    assert "of 2,057 nodes" in page.inner_text(".bt-forest")
    assert page.locator(".bt-node.bt-live").count() == 9
    assert page.locator(".bt-tree *").count() < 400
    boxes = page.eval_on_selector_all(
        ".bt-node rect:not([class])", "all => all.map(node => node.getBoundingClientRect())"
    )
    assert min(box["height"] for box in boxes) >= 20
    for index, a in enumerate(boxes):
        for b in boxes[:index]:
            apart = a["left"] >= b["right"] or b["left"] >= a["right"]
            assert apart or a["top"] >= b["bottom"] or b["top"] >= a["bottom"]
    area = page.locator(".bt-map").bounding_box()
    page.mouse.click(area["x"] + area["width"] * 0.9, area["y"] + area["height"] / 2)
    assert marks(page)["0"] == "7"


def test_a_runaway_recursion_shows_its_note_code_and_variables(page):
    nodes = [Node(depth - 1 if depth else None, depth) for depth in range(5000)]
    steps = [Step("step", "Deeper.", n, line=90, variables={"n": str(n)}) for n in range(5000)]
    code = [f"line {number}" for number in range(100)]
    show(page, Recording("f(0)", None, code, nodes, steps, "Stopped at `f(n + 1)`."), -1)
    assert page.get_by_role("note").inner_text() == "About the whole run: Stopped at f(n + 1)."
    assert page.inner_text(".bt-variable").split() == ["n", "4999", "was", "4998"]
    assert page.inner_text(".bt-line[aria-current]") == "line 90"
    page.wait_for_function("document.querySelector('.bt-code .bt-body').scrollTop > 1500")
    assert page.errors == []


def test_strings_stay_text(page):
    board = make("seats", [[HOSTILE, "__proto__", "constructor"], [], [HOSTILE]])
    rec = Recorder(HOSTILE, board, code=[HOSTILE])
    for seat, person in enumerate(["__proto__", HOSTILE, "constructor"]):
        rec.place(seat, person, variables={person: HOSTILE})
    rec.save(HOSTILE, say=HOSTILE, candidates=[HOSTILE], notes={0: [HOSTILE]})
    recording = rec.finish()
    recording.note = HOSTILE
    show(page, {HOSTILE: recording, "other": QUEENS}, -2)
    for part in ("title", "sentence", "note", "line", "saved button", "candidates .bt-chip"):
        assert HOSTILE[:-1] in page.text_content(f".bt-{part}")
    assert page.locator(".bt-variable").count() == len(marks(page)) == 3
    assert page.locator("img").count() == 0
    assert (page.evaluate("window.ran"), page.errors, page.requested) == (None, [], [])


def test_without_scripts_there_is_a_poster(chromium):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(player.page(QUEENS))
        assert page.get_by_alt_text("Queens, step 61 of 96").bounding_box()["width"] == 720


@pytest.mark.parametrize(
    ("body", "system", "dark"),
    [
        ("data-theme=dark", "light", True),
        ("data-theme=light", "dark", False),
        ("data-theme=auto", "dark", True),
        ("data-jp-theme-light=false", "light", True),
        ("", "dark", False),
    ],
)
def test_it_follows_the_theme_of_its_page(page, body, system, dark):
    page.emulate_media(color_scheme=system)
    page.set_content(f"<body {body}>{Embedding(QUEENS).html()}")
    paper = page.locator(".bt-player").evaluate("el => getComputedStyle(el).backgroundColor")
    assert (paper != "rgb(255, 255, 255)") == dark


def test_two_players_on_a_page_move_apart(page):
    page.set_content(Embedding(QUEENS).html() * 2)
    page.locator(".bt-player").nth(1).press("ArrowRight")
    assert page.locator(".bt-counter").all_inner_texts() == ["1 / 96", "2 / 96"]


def test_on_a_phone_the_board_the_controls_and_the_sentence_share_a_screen(page):
    page.set_viewport_size({"width": 320, "height": 640})
    show(page, search("queens"))
    parts = (".bt-board", ".bt-controls", ".bt-say", ".bt-forest")
    board, controls, say, tree = (page.locator(part).bounding_box() for part in parts)
    assert board["y"] < controls["y"] < say["y"] < tree["y"] < 640
    assert page.locator(".bt-controls").evaluate("bar => bar.scrollWidth <= bar.clientWidth")
