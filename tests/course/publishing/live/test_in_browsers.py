"""The live book as a student uses it. Python is slow to start, so its tests are long."""

import json
import shutil
from pathlib import Path
from urllib.parse import urljoin

import nbformat
import pytest
from playwright.sync_api import expect

from browser import accessibility_faults
from driving import CONTROL, ENTER, SHIFT, until
from firefox import firefox
from paper import Printout
from webkit import webkit

AXE = Path(__file__).parents[4] / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """axe.run(document).then(
  (all) => all.violations.flatMap((v) => v.nodes.map((n) => `${v.id}: ${n.html}`)).join("\\n"))"""
TWICE = "def twice(n):\n    return 2 * n"
FOUR_TIMES = "def four_times(n):\n    return twice(twice(n))"

expect.set_options(timeout=180_000)


@pytest.fixture
def axe():
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm install")
    return AXE.read_text("utf-8") + ";0"


@pytest.fixture
def week(page, book):
    page.context.set_default_timeout(180_000)
    page.goto(f"{book.address}week.html")
    yield page
    assert page.errors == []


def answer(page, number=0):
    return page.locator(".live-answer").nth(number)


def write(cell, text):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("Control+a")
    cell.page.keyboard.insert_text(text)


def code(cell):
    cell.scroll_into_view_if_needed()
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def button(place, name):
    return place.get_by_role("button", name=name, exact=True).first


def run(cell, name="Check"):
    """Press the button, and return the cell's outputs once it has finished."""
    button(cell, name).click()
    cell.locator(".live-busy").wait_for(state="detached")
    return "\n".join(cell.locator(".live-outputs").all_inner_texts()).strip()


def downloaded(page, press):
    with page.expect_download() as download:
        press.click()
    assert download.value.suggested_filename == "week.ipynb"
    return Path(download.value.path()).read_text("utf-8")


def load(page, content, name="mine.ipynb"):
    data = content if isinstance(content, bytes) else content.encode()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").first.set_input_files(file)
    return page.get_by_role("dialog")


def marks_for(book, student, text):
    book.course.hand_in_file(student, "week.ipynb", text, "week")
    book.course.grade("week")
    scores = book.course.scores(student, "week")
    return scores["twice-check"], scores["four_times-check"]


def release_with(book, **sources):
    notebook = nbformat.read(book.course.root / "release/week/week.ipynb", 4)
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
    return notebook


def test_a_student_solves_stops_reloads_and_is_graded(week, book):
    first, second = answer(week), answer(week, 1)
    assert [url for url in week.requested if "/live/" in url] == []  # reading needs no Python
    write(first, "def twice(n):\n    print('<img src=x>')\n    return [0, 2][n]")
    write(second, FOUR_TIMES)
    report = run(second)
    assert "four_times(1)" in report and "<img src=x>" in report and "answer to twice" in report
    assert second.locator("img, .live-faulty").count() == 0
    button(second, "Go there").click()
    expect(first.locator(".live-faulty")).to_have_text("return [0, 2][n]")
    run(second, "Watch")
    played = second.locator(".live-items > .bt-embed .bt-player")  # not the report's folded replay
    played.wait_for()
    assert played.bounding_box()["y"] < second.locator(".live-report").bounding_box()["y"]
    for scheme in ("light", "dark"):
        week.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        week.wait_for_function("document.getAnimations().length === 0")
        assert accessibility_faults(week) == []

    write(first, TWICE)
    week.keyboard.press("Shift+Enter")
    expect(first.locator(".live-status")).to_have_text("Passed")
    endless = "def four_times(n):\n    print('begun')\nprint('begun')\nsum(range(10**18))"
    write(second, endless)
    button(second, "Check").click()
    expect(second.locator(".live-printed")).to_have_text("begun")
    assert "Stopped" in run(second, "Stop") and code(second) == endless
    write(second, "def four_times(n):\n    return list(range(10**8)) * 2")
    assert "MemoryError" in run(second)
    write(second, "def four_times(n):\n    return sum(four_times(n) for _ in 'a')")
    assert "RecursionError" in run(second)
    deep = (
        "import functools\n@functools.cache\ndef f(n): return n and sum(f(m) for m in [n - 1]) + 1"
    )
    deep += "\nprint(f(200))"
    write(second, f"{deep}\n{FOUR_TIMES}")
    assert run(second).startswith("200")
    write(second, FOUR_TIMES)
    assert "passed all" in run(second)

    slid, reading, plot = (week.locator(".tag_live").nth(n) for n in (2, 4, 5))
    slid.get_by_role("slider").press("ArrowRight")
    expect(slid).to_contain_text("twice 4 is 8")
    expect(slid.get_by_role("slider")).to_be_focused()
    write(reading, "print(open('words.txt').read().upper())")
    assert "AARDVARK" in run(reading, "Run")
    plot.get_by_role("combobox").select_option(label="12")
    expect(plot.locator(".backtrail-numbers td")).to_have_text("144")
    assert plot.locator("img, .live-chart").count() == 1
    week.get_by_label("Your answer", exact=True).fill("Because 2 × 2 = 4.")

    week.reload()
    assert code(second) == FOUR_TIMES
    expect(second.locator(".live-status")).to_contain_text("Check again")
    run(second)
    expect(week.locator(".live-answer .live-status")).to_have_text(["Passed"] * 2, timeout=60_000)
    text = downloaded(week, button(week, "Download my notebook"))
    edits = {"twice": TWICE, "four_times": FOUR_TIMES, "reflection": "Because 2 × 2 = 4."}
    [reads] = [cell.id for cell in release_with(book).cells if "words.txt" in cell.source]
    assert nbformat.reads(text, 4) == release_with(book, **edits, **{reads: code(reading)})
    assert marks_for(book, "uses-chromium", text) == (4, 4)
    week.goto(book.address)
    assert week.locator(".map .live-progress").all_inner_texts() == [
        "0 of 1 passed",
        "0 of 2 answered",
        "2 of 2 passed",
    ]
    assert [url for url in week.requested if not url.startswith((book.address, "blob:"))] == []


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_in_other_browsers_too(launch, book, tmp_path, axe):
    status = "document.querySelector('.live-answer .live-status').textContent"
    with launch(tmp_path) as browser:
        browser.goto(f"{book.address}week.html")
        for body, verdict in [("sum(twice(n) for _ in 'a')", "Not right yet"), ("2 * n", "Passed")]:
            browser.click(".live-answer .cm-content")
            browser.press(CONTROL + "a", *"def twice(n):", ENTER, *f"return {body}", SHIFT + ENTER)
            browser.wait_for(f"{status} === '{verdict}'")
            browser.evaluate(axe)
            assert browser.evaluate(VIOLATIONS) == ""
        browser.reload()
        assert browser.evaluate(status) == "Passed"
        text = browser.download(".live-desk .live-main", "week.ipynb")
    assert nbformat.reads(text, 4) == release_with(book, twice=TWICE)
    assert marks_for(book, f"uses-{launch.__name__}", text) == (4, 0)


def test_once_loaded_it_works_offline_and_follows_a_rebuild(page, book, tmp_path):
    page.context.set_default_timeout(180_000)
    folder = shutil.copytree(book.folder, tmp_path / "moved")
    with book.serving(folder) as address:
        page.goto(f"{address}week.html")
        write(answer(page), TWICE)
        run(answer(page))
        page.locator(".live-offline").wait_for()
        # What a build with another kit changes.
        [kit] = folder.glob("live/kit-*")
        kit.rename(kit.with_name("kit-new.zip"))
        for path in [*folder.glob("*.html"), folder / "offline.js"]:
            text = path.read_text("utf-8").replace(kit.name, "kit-new.zip")
            path.write_text(text.replace('"version": "', '"version": "new'), "utf-8")
        page.reload()
        assert code(answer(page)) == TWICE
        page.evaluate("navigator.serviceWorker.ready.then((each) => each.update()).then(() => 0)")
        only_new = "caches.keys().then((all) => all.every((name) => name.includes(' new')))"
        until(lambda: page.evaluate(only_new))
    page.goto(address)  # the server has gone
    page.get_by_role("link", name="By hand").last.click()
    write(answer(page), "def first(): return 2")
    assert "AssertionError: </script>" in run(answer(page))
    write(answer(page), "def first(): return 1")
    run(answer(page))
    expect(answer(page).locator(".live-status")).to_have_text("Passed")


@pytest.fixture
def without_python(page):
    """Typing starts Python, which these tests have no use for."""
    page.context.route("**/live/worker-*", lambda route: route.abort())


def test_two_tabs_keep_each_others_work(without_python, week):
    other = week.context.new_page()
    other.goto(week.url)
    write(answer(week), TWICE)
    write(answer(other, 1), FOUR_TIMES)
    expect(answer(other)).to_contain_text("return 2 * n")
    write(answer(other), f"{TWICE}  # mine")
    expect(answer(week)).to_contain_text("# mine")
    week.reload()
    assert [code(answer(week, n)) for n in (0, 1)] == [f"{TWICE}  # mine", FOUR_TIMES]


FILL = """for (let size = 1 << 22, n = 0; size; ) {
  try { localStorage.setItem(n++, "x".repeat(size - 1)); } catch { size >>= 1; } }"""
BLOCK = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"


@pytest.mark.parametrize("script", [FILL, BLOCK], ids=["full", "blocked"])
def test_work_that_cannot_be_saved_is_announced_and_can_be_downloaded(without_python, week, script):
    warning = week.locator(".live-warning")
    expect(warning).to_be_empty()
    week.evaluate(f"() => {{ {script} }}")
    write(answer(week), TWICE)
    expect(warning).to_contain_text("not saving your work")
    week.evaluate("dispatchEvent(new Event('focus'))")
    assert "return 2 * n" in downloaded(week, button(warning, "Download my notebook"))


def with_policy(policy):
    def reply(route):
        real = route.fetch()
        route.fulfill(response=real, headers={**real.headers, "content-security-policy": policy})

    return reply


WORKER, WASM = "**/live/worker-*", "**/*.wasm"
FAILED_STARTS = [
    (WORKER, lambda route: route.abort(), "could not be fetched. Check your connection"),
    (WORKER, with_policy("script-src 'self' 'wasm-unsafe-eval'"), "does not allow 'unsafe-eval'"),
    (WORKER, lambda route: route.fulfill(content_type="text/javascript", body="?"), "cannot tell"),
    (WASM, lambda route: route.fulfill(status=404), "has no file live/pyodide-"),
    (WASM, lambda route: route.fulfill(status=503), "error 503"),
    (WASM, lambda route: route.fulfill(body="<h1>Log in</h1>"), "a web page came in place of"),
    (WASM, lambda route: route.fulfill(body="\0asm"), "cannot tell why"),
]


def test_a_failed_start_names_its_cause_or_none(week, book):
    for files, reply, cause in FAILED_STARTS:
        week.context.route(files, reply)
        assert cause in run(answer(week))
        week.context.unroute(files)
    rebuilt = (book.folder / "week.html").read_text("utf-8").replace("live/worker-", "live/new-")
    week.context.route(week.url, lambda route: route.fulfill(body=rebuilt))
    week.context.route(WORKER, lambda route: route.fulfill(status=404))
    assert "has been updated" in run(answer(week))
    week.context.unroute_all()
    week.context.route(week.url, with_policy("worker-src 'none'"))
    week.reload()
    assert "does not allow it to load its own files (worker-src)" in run(answer(week))
    week.add_init_script("delete self.WebAssembly")
    week.reload()
    expect(week.locator(".live-note")).to_contain_text("Python needs WebAssembly")
    assert "Python needs WebAssembly" in run(answer(week))
    week.errors.clear()  # Playwright counts the worker's among them


def test_an_older_browser_can_download_any_text(without_python, page, book):
    newer = "String.prototype.toWellFormed Map.groupBy Object.groupBy Promise.withResolvers"
    page.add_init_script("".join(f"delete {name};" for name in newer.split()))
    page.goto(f"{book.address}week.html")
    name = f'backtrail {page.evaluate("BACKTRAIL_BOOK")} "week/week.ipynb" work twice'
    page.evaluate(r"name => { localStorage[name] = '# \ud83d \u{1f600}\n\nx' }", name)
    text = downloaded(page, button(page, "Download my notebook"))
    assert nbformat.reads(text, 4) == release_with(book, twice="# \ufffd \U0001f600\n\nx")


def test_all_of_a_long_answer_and_its_output_are_printed(week):
    lines = [f"print('{'wide ' * 40 * (n % 100 == 0)}', {n} * 1001)" for n in range(300)]
    write(answer(week), "\n".join(lines))
    run(answer(week))
    essay = [f"Reason {n}." for n in range(90)]
    week.get_by_label("Your answer", exact=True).fill("\n".join(essay))
    printed = Printout(week)
    outputs = ["wide " * 40 + "200200", *(str(n * 1001) for n in range(300))]
    assert [each for each in [*lines, *outputs, *essay] if each not in printed] == []
    assert answer(week).locator(".live-status:not(.live-blank)").inner_text() in printed
    assert f"300 {lines[-1]}" in printed and printed.words_in_the_margins() == []


def test_a_long_line_wraps_under_its_own_start(without_python, week):
    write(answer(week), f"def twice(n):\n        # {'a long comment ' * 15}")
    assert answer(week).locator(".cm-scroller").evaluate("e => e.scrollWidth <= e.clientWidth")
    rows = """line => {
        const range = new Range();
        range.selectNodeContents(line.querySelector(".tok-comment"));
        return [...range.getClientRects()].filter(box => box.width > 20).map(box => box.left);
    }"""
    first, *later = answer(week).locator(".cm-line").last.evaluate(rows)
    assert later and min(later) > first


def test_a_notebook_is_loaded_back_and_overwrites_nothing_unasked(without_python, week, book):
    notebook = release_with(book, twice=f"{TWICE}  # theirs", four_times=FOUR_TIMES)
    notebook.cells.append(nbformat.v4.new_code_cell("def helper(): pass"))
    text = nbformat.writes(notebook)
    write(answer(week), TWICE)
    button(load(week, text), "Cancel").click()
    assert "NotImplementedError" in code(answer(week, 1))
    button(
        load(week, "\ufeff" + text.replace("\n", "\r\n")), "Fill in only the other cells"
    ).click()
    expect(week.get_by_role("dialog")).to_contain_text("def helper(): pass")
    button(week, "Close").click()
    assert [code(answer(week, n)) for n in (0, 1)] == [TWICE, FOUR_TIMES]
    copy = downloaded(week, button(load(week, text), "Download mine, then replace"))
    button(week, "Close").click()
    assert "# theirs" not in copy and "# theirs" in code(answer(week))
    button(load(week, nbformat.writes(release_with(book))), "Close").click()
    assert "# theirs" in code(answer(week))  # a blank cell is no work
    pasted = release_with(book)
    for cell in pasted.cells:
        cell.source = cell.source.replace(" ", "\xa0")
    dialog = load(week, nbformat.writes(pasted))
    expect(dialog).to_contain_text("It changed nothing")
    expect(dialog).not_to_contain_text("has no place")


def test_a_file_that_cannot_be_loaded_is_refused_with_its_cause(without_python, week, book):
    text = nbformat.writes(release_with(book, twice=TWICE))
    other = json.loads(text) | {"metadata": {"backtrail": {"chapter": "04-tutorial"}}}
    causes = {
        text[: len(text) // 2]: "cut short",
        "": "cut short",
        '{"cells": [null]}': "damaged",
        json.dumps(other): "notebook of 04-tutorial",
        '{"cells": []}': "none of this page's answer cells",
    }
    for content, cause in causes.items():
        expect(load(week, content)).to_contain_text(cause)
        button(week, "Close").click()
    assert "NotImplementedError" in code(answer(week))


def test_tab_passes_by_an_editor_until_one_writes_in_it(without_python, week):
    editor = answer(week).locator(".cm-content")
    editor.focus()
    week.keyboard.press("Tab")
    expect(button(answer(week), "Check")).to_be_focused()
    write(answer(week), "x")
    for key in ("Tab", "Escape", "Tab"):
        week.keyboard.press(key)
    expect(button(answer(week), "Check")).to_be_focused()
    assert code(answer(week)) == "    x"
    button(answer(week), "Reset").click()
    button(week, "Reset it").click()
    expect(editor).to_contain_text("NotImplementedError")


def test_opened_from_disk_it_says_what_to_do(page, book):
    page.goto((book.folder / "week.html").as_uri())
    expect(page.locator(".live-note")).to_contain_text("http.server")
    assert "opened from disk" in run(answer(page))
    assert page.errors == []


def test_passed_lasts_only_until_any_code_is_edited_and_is_then_checked_again(week):
    first, second = answer(week), answer(week, 1)
    statuses, again = (
        week.locator(".live-answer .live-status"),
        "Check again",
    )
    write(first, TWICE)
    run(first)
    write(second, FOUR_TIMES)
    expect(statuses).to_have_text([again, "Not checked yet"])
    run(second)
    expect(statuses).to_have_text(["Passed", "Passed"], timeout=60_000)
    write(second, "def four_times(n):\n    return 4 * n\ndef twice(n):\n    return n")
    week.reload()
    progress = week.locator(".live-desk .live-progress").first
    expect(progress).to_have_text("0 of 2 passed, 1 to check again")
    run(second)
    expect(statuses).to_have_text(["Not right yet", "Passed"], timeout=60_000)
    expect(first).to_contain_text("but fails now")
    write(second, FOUR_TIMES)
    expect(statuses).to_have_text(["Not checked yet", "Not checked yet"])

    write(first, f"{TWICE}  # unchecked")
    table = week.locator(".tag_live").nth(4)
    write(table, "backtrail.check_all()")
    assert "8 of 8" in run(table, "Run")
    expect(progress).to_have_text("2 of 2 passed", timeout=60_000)


def test_load_checks_the_answers_watch_keeps_the_failing_input_and_reset_forgets(week, book):
    first, second = answer(week), answer(week, 1)
    wrong = "def four_times(n):\n    return 4 * n - (n == 5)"
    loaded = load(week, nbformat.writes(release_with(book, twice=TWICE, four_times=wrong)))
    button(loaded, "Close").click()
    expect(second).to_contain_text("It does not pass yet", timeout=60_000)
    expect(week.locator(".live-desk .live-progress").first).to_have_text("1 of 2 passed")
    week.reload()
    run(second, "Watch")
    assert second.locator("select").first.locator(":checked").inner_text() == "four_times(5)"
    assert "passed all" in run(first)
    for cell in (first, second):
        button(cell, "Reset").click()
        button(week, "Reset it").click()
        expect(cell.locator(".live-status")).to_have_text("Not started")
        expect(cell.locator(".live-items > *, select")).to_have_count(0)


def moodle(revision, resource=20):
    return f"/pluginfile.php/{resource}/mod_resource/content/{revision}/"


def test_answers_follow_the_course_wherever_its_book_is_put(without_python, page, book, tmp_path):
    host = tmp_path / "host"
    for path in (moodle(10), moodle(11), "/elsewhere/"):
        shutil.copytree(book.folder, host / path[1:], ignore=shutil.ignore_patterns("pyodide-*"))
    script = host / "elsewhere/_static/live.js"
    own_id = (book.course.root / "book-id.txt").read_bytes().strip()
    script.write_bytes(script.read_bytes().replace(own_id, b"another-course"))
    earlier = {
        (moodle(2), "work twice"): "an older draft",
        (moodle(2), "work four_times"): FOUR_TIMES,
        (moodle(9), "work twice"): TWICE,
        (moodle(9), "result twice"): f"passed {TWICE}",
        (moodle(9, resource=21), "work reflection"): "another course's",
    }
    stored = {f'backtrail {p} "week/week.ipynb" {key}': text for (p, key), text in earlier.items()}
    with book.serving(host / "elsewhere") as address:
        page.goto(f"{address}week.html")
        page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
        page.goto(urljoin(address, moodle(10)))
        expect(page.locator(".map .live-progress").last).to_have_text("1 of 2 passed")
        page.goto(urljoin(address, f"{moodle(10)}week.html"))
        assert [code(answer(page, n)) for n in (0, 1)] == [TWICE, FOUR_TIMES]
        expect(page.get_by_label("Your answer", exact=True)).to_have_value("")
        write(answer(page), f"{TWICE}  # newer")
        button(answer(page, 1), "Reset").click()
        button(page, "Reset it").click()
        expect(answer(page, 1)).to_contain_text("NotImplementedError")
        page.goto(urljoin(address, f"{moodle(11)}week.html"))
        assert "# newer" in code(answer(page)) and "NotImplementedError" in code(answer(page, 1))
        page.goto(f"{address}week.html")
        assert "NotImplementedError" in code(answer(page))
    assert page.errors == []


def test_moves_and_a_choice_go_into_the_download_and_come_back(page, book, tmp_path):
    page.goto(f"{book.address}quiz.html")
    meter = page.locator(".live-desk .live-progress").first
    page.get_by_label("Your student id").first.fill("s1")
    page.keyboard.press("Enter")
    page.locator('[data-pick="x"]').first.click()
    page.locator('[data-move^="place x"]').first.click()
    button(page, "B. One").click()
    expect(meter).to_have_text("1 of 2 answered")
    button(page, "Finish").click()
    expect(meter).to_have_text("2 of 2 answered")
    with page.expect_download() as download:
        button(page, "Download my notebook").click()
    notebook = nbformat.read(download.value.path(), 4)
    next(cell for cell in notebook.cells if cell.id == "digits").metadata = {}  # as if made anew
    nbformat.write(notebook, tmp_path / "quiz.ipynb")

    for _ in range(2):
        button(page, "Undo").click()
    button(page, "B. One").click()
    expect(meter).to_have_text("0 of 2 answered")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "quiz.ipynb")
    button(page, "Download mine, then replace").click()
    expect(meter).to_have_text("2 of 2 answered")
    expect(page.locator(".bt-moves li")).to_have_count(2)
    assert "private" not in (book.folder / "quiz.html").read_text() and page.errors == []
