"""The board on which a search is done by hand, in a real browser."""

import json
import random
from dataclasses import asdict, replace
from pathlib import Path

import pytest

import backtrail
import browser
from backtrail.catalog import frozen
from backtrail.hand_search.moves import VERBS, HandPuzzle, Move
from backtrail.hand_search.retelling import retold
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.csp_board import VariablesBoard
from backtrail.views import player
from backtrail.views.by_hand import HandPractice
from backtrail.views.player.poster import board_shapes
from backtrail_course.by_hand.decisions_board import DecisionsBoard

QUEENS = frozen("by-hand-queens")
MARKUP = "<img src=x onerror=alert(1)></script>"
VALUES = {"x": ["-1", "1", "2"], "constructor": ["a", "b"], "7": ["<b>", "c"], "y z": []}
EVERY_VERB = HandPuzzle(
    f"Mind `{MARKUP}`.",
    VariablesBoard(VALUES).scene(),
    VERBS,
    {s: {v: [f"{v} for {s}", v] for v in values} for s, values in VALUES.items()},
)
PAGE = "<!doctype html><html lang=en><meta charset=utf-8><title>A board</title><main><h1>A</h1>{}"
PLACES = """() => [...document.querySelectorAll('.bt-by-hand :is(button, .bt-targets)')]
    .map(each => each.getBoundingClientRect())
    .map(box => [box.x, Math.round(box.y + scrollY), box.width, Math.round(box.height)])"""


def html_of(question):
    return HandPractice(question)._repr_mimebundle_()["text/html"]


def practise(page, question=QUEENS):
    page.set_content(PAGE.format(html_of(question)))
    page.locator(".bt-by-hand").wait_for()


@pytest.fixture
def sources(page):
    """A page that can import the scripts as they are written."""
    folder = Path(player.__file__).parent

    def serve(route):
        if name := route.request.url.removeprefix("http://localhost/"):
            return route.fulfill(path=folder / name)
        body = "<link rel=stylesheet href=bundles/by-hand.css><div id=host></div>"
        return route.fulfill(body=PAGE.format(body), content_type="text/html")

    page.route("**/*", serve)
    page.goto("http://localhost/")
    return page


def make(page, *moves):
    """Make each move in two taps at most."""
    for move in (Move(*each.split()) for each in moves):
        key = page.locator(f"[data-move='{move}']")
        if not key.count():
            spot = f"[data-pick='{move.spot}']"
            page.locator(f"{spot}:not([data-value]), {spot}[data-value='{move.value}']").click()
        key.click()


def said(page):
    return page.locator(".bt-said[role=status]").inner_text()


def placed(page):
    marks = page.locator(".bt-board .bt-mark").all()
    return {mark.get_attribute("data-spot"): mark.get_attribute("data-value") for mark in marks}


def right_moves(instance):
    at = 0
    while at is not None:
        right = instance["turns"][at]["right"][0]
        yield str(Move(*right["move"]))
        at = right["to"]


def test_the_sheet_in_the_browser_does_what_pythons_does(sources):
    replay = """async (runs) => {
        const { Puzzle, Sheet } = await import('/by_hand/sheet.js');
        return JSON.stringify(runs.map(([puzzle, moves]) => {
            const sheet = new Sheet(new Puzzle(puzzle));
            const obstacles = moves.map(move => sheet.obstacle(move) || (sheet.make(move), ''));
            return [obstacles, sheet.nodes, sheet.steps, sheet.here.tried];
        }));
    }"""
    rng, runs = random.Random(0), []
    for _ in range(150):
        verbs = dict(rng.sample(sorted(VERBS.items()), rng.randint(5, 10)))
        puzzle = replace(EVERY_VERB, verbs=verbs)
        offered = list(puzzle.moves())
        weights = [{"back": 8, "done": 0.3}.get(move.verb, 1) for move in offered]
        runs.append((puzzle, rng.choices(offered, weights, k=40)))

    def drawn(step):
        fields = ("kind", "node", "marks", "notes", "at", "trying")
        return {name: step[name] for name in fields if step.get(name)}

    sent = json.loads(json.dumps([(puzzle.for_the_browser(), moves) for puzzle, moves in runs]))
    met = set()
    for (puzzle, moves), found in zip(
        runs, json.loads(sources.evaluate(replay, sent)), strict=True
    ):
        sheet, obstacles = SearchSheet.blank(puzzle), []
        for move in moves:
            obstacles.append(sheet.obstacle(move))
            sheet = sheet.after(move)
        recording = retold("", puzzle, sheet.moves)
        assert found[:2] == [obstacles, [asdict(node) for node in recording.nodes]]
        assert list(map(drawn, found[2])) == [drawn(asdict(step)) for step in recording.steps]
        assert [Move(*move) for move in found[3]] == sheet.here.tried
        met |= {obstacle.split()[-2] for obstacle in obstacles if obstacle}
    assert met == {"been", "take", "filled", "out"}


def test_a_beginner_on_a_phone_is_corrected_and_reaches_the_end(page):
    page.set_viewport_size({"width": 360, "height": 740})
    practise(page)
    places = page.evaluate(PLACES)
    assert min(min(box[2:]) for box in places) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    moves = list(right_moves(QUEENS["instances"][0]))

    make(page, moves[0], "place 1 0")
    assert "attacks" in said(page) and placed(page) == {"0": "0"}
    assert page.locator("[data-against='0']").count() == 1
    assert page.locator(".bt-hint").is_hidden()
    assert page.locator(".bt-keys button:visible").all_inner_texts() == ["Place", "Reject"]
    make(page, "back")
    assert "untried" in said(page) and placed(page) == {"0": "0"}
    assert page.evaluate(PLACES) == places
    page.wait_for_function("!document.getAnimations().length")  # the reply fades in
    assert browser.accessibility_faults(page) == []
    page.get_by_role("button", name="Show me").click()
    assert page.evaluate("document.activeElement.matches('.bt-targets *')")

    first_back = moves.index("back") + 1
    make(page, *moves[2:first_back])
    assert page.locator(".bt-tried-here").inner_text() == "Tried here: 0, 1, 2"
    assert page.locator(".bt-node").count() == 3
    make(page, *moves[first_back:])
    assert placed(page) == {"0": "0", "1": "3", "2": "1", "3": "4", "4": "2"}
    ending = page.locator(".bt-ending:focus").inner_text()
    for words in ("Place 6", "Reject 11", "Step back 1", "Slips 2", "Steps shown 1", "n_queens"):
        assert words in ending

    page.get_by_role("button", name="Another").click()
    assert page.locator(".bt-statement").inner_text() == QUEENS["instances"][1]["statement"]
    assert (placed(page), page.errors, page.requested) == ({}, [], [])


def test_every_built_in_question_is_played_to_its_end_on_keys_that_stay_still(page):
    """The questions come as the live book's do when a cell is run again: with no script."""
    play = """async ([html, moves]) => {
        document.body.innerHTML = html;
        while (!document.querySelector('.bt-by-hand')) await new Promise(requestAnimationFrame);
        const all = (selector) => [...document.querySelectorAll(selector)];
        const tap = (on) => on?.dispatchEvent(new MouseEvent('click', { bubbles: true }));
        const layouts = new Set();
        for (const move of moves) {
            layouts.add(JSON.stringify((PLACES)()));
            const key = () => all('[data-move]').find((each) => each.dataset.move === move);
            const [, spot, named] = move.split(' ');
            const isIt = ({ dataset: { pick, value = named } }) => pick === spot && value === named;
            if (!key()) tap(all('[data-pick]').find(isIt));
            tap(key());
        }
        return [layouts.size, all('.bt-tree').length, all('.bt-join').length];
    }""".replace("PLACES", PLACES)
    page.set_viewport_size({"width": 360, "height": 740})
    practise(page)
    paths = sorted(Path(backtrail.__file__).parent.glob("data/*/by-hand-*"))
    assert len(paths) >= 8
    for question in (frozen(path.stem) for path in paths):
        first = question["instances"][0]
        moves = list(right_moves(first))
        drawn = page.evaluate(play, [HandPractice(question).element(), moves])
        assert drawn == [1, "place" in first["verbs"], moves.count("recall")], first["statement"]
        assert "Slips 0" in page.locator(".bt-ending").inner_text()
        page.get_by_role("button", name="Start again").click()
        shown = first["turns"][0].get("variables", {}).items()
        assert page.locator(".bt-shown > *").all_inner_texts() == [f"{n}: {v}" for n, v in shown]
    assert page.errors == []


def test_a_clicker_plays_the_search_in_full_screen(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    practise(page)
    page.get_by_role("button", name="Full screen").click()
    root = page.locator(".bt-by-hand.bt-large")
    root.wait_for()
    for key in ["PageDown"] * 4:
        page.keyboard.press(key)
    assert placed(page) == {"0": "0", "1": "2"}
    page.keyboard.press("PageUp")
    assert placed(page) == {"0": "0"}
    assert root.evaluate("root => root.scrollHeight <= root.clientHeight")


def test_paper_takes_any_move_that_can_be_made_and_undoes_it(sources):
    mount = """async ([puzzle, moves]) => {
        const { mountPaper } = await import('/by_hand/paper.js');
        window.heard = [];
        mountPaper(host, puzzle, moves, (all) => heard.push(all.slice(moves.length)));
    }"""
    typed = [["back", "", ""], ["place", "nowhere", MARKUP]]
    sources.evaluate(mount, [json.loads(json.dumps(EVERY_VERB.for_the_browser())), typed])
    make(sources, "cross x 1", "place x 2", "write 7 <b>", "done")
    sources.locator("[data-move=back]").click(force=True)
    assert sources.locator(".bt-moves li").all_inner_texts() == [
        "Step back (not made: there is no choice to take back)",
        f"place nowhere {MARKUP} (no such move here)",
        *("Cross out 1 for x", "Place 2 for x", "Write <b> for 7", "Finish"),
    ]
    assert sources.locator(".bt-statement code").inner_text() == MARKUP
    assert sources.locator("img, [data-against], [data-tone=right], [data-tone=wrong]").count() == 0
    assert browser.accessibility_faults(sources) == []
    for _ in range(2):
        sources.get_by_role("button", name="Undo").click()
    assert placed(sources) == {"x": "2"}
    heard = sources.evaluate("heard")
    assert list(map(len, heard)) == [1, 2, 3, 4, 3, 2]
    assert heard[-1] == [["cross", "x", "1"], ["place", "x", "2"]]


def test_values_are_drawn_and_offered_in_their_order_and_a_filled_spot_disarms_the_keys(sources):
    values = {"x": ["11", "9", "10"], "y": ["9", "-1", "11"], "z": list("mlkjihgfedcba")}
    choices = {s: {v: [f"{v} for {s}", v] for v in values[s]} for s in values}
    verbs = {verb: VERBS[verb] for verb in ("place", "back", "done")}
    puzzle = HandPuzzle("Search.", DecisionsBoard(values).scene(), verbs, choices)
    mount = """async (puzzle) => {
        const { mountPaper } = await import('/by_hand/paper.js');
        mountPaper(host, JSON.parse(puzzle), [], () => {});
    }"""
    as_read = """notes => notes.map(each => [each.getBBox(), each.textContent])
        .sort(([a], [b]) => a.y - b.y || a.x - b.x).map(([, value]) => value)"""
    sources.evaluate(mount, json.dumps(puzzle.for_the_browser()))
    keys = sources.locator(".bt-keys button:visible b")
    assert keys.count() == 0
    for spot, order in values.items():
        assert sources.locator(f"[data-notes={spot}] text").evaluate_all(as_read) == order
        sources.locator(f"[data-pick={spot}]").click()
        assert keys.all_inner_texts() == order
    shapes = board_shapes(puzzle.ordered_scene, retold("", puzzle, []).steps)
    still = sorted((s[3], s[2], s[5]) for s in shapes if s[1] == "note")
    assert [value for *_, value in still] == [v for order in values.values() for v in order]

    make(sources, "place x 9")
    for spot in "yx":
        sources.locator(f"[data-pick={spot}]").click(force=True)
    assert keys.count() == 0 and "Step back" in said(sources)


def test_without_scripts_there_is_the_statement_and_a_picture(chromium, capsys):
    question = {**QUEENS, "instances": [{**QUEENS["instances"][0], "statement": MARKUP}]}
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(html_of(question))
        assert page.locator("p").first.inner_text() == MARKUP
        assert page.locator("img").bounding_box()["height"] > 200
    backtrail.by_hand("queens")
    assert capsys.readouterr().out.startswith(QUEENS["instances"][0]["statement"])
