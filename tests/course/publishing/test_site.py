"""The whole book, and its first chapter with the solutions."""

import html
import json
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from backtrail import catalog, trace
from backtrail.views.player.embedding import Embedding
from backtrail.views.player.host import HOST
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.building.readers_edition import LOADER, readers_edition
from backtrail_course.building.release import student_copy
from backtrail_course.building.writing import files_under
from backtrail_course.cli import app
from browser import accessibility_faults
from paper import Printout, squeezed

TOP_OF_TARGET = "document.querySelector(':target').getBoundingClientRect().top"
TUTORIAL = "04-tutorial"
FIRST = lessons()[0]
CHAPTERS = [f"{each.id}.html" for each in lessons()]
WITH_PLAYERS = [f"{each.id}.html" for each in lessons() if "backtrail.demo(" in each.text]
IN_ORDER = ["index.html", "start.html", *CHAPTERS, "glossary.html"]
EXERCISES = {(each.id, name) for each in lessons() for name in each.exercise_names}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """solved/ has the solutions. book/ had them, and was then built again without."""
    root = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalog, "_current", None)  # the build begins chapters; other tests need none
        for options in (["--solutions", "--only", FIRST.id], []):
            result = CliRunner().invoke(app, ["site", str(root / "book"), *options])
            assert (result.exit_code, result.stderr) == (0, ""), result.exception
            if options:
                shutil.copytree(root / "book", root / "solved")
    return root


@pytest.fixture(scope="module")
def book(root):
    return root / "book"


@pytest.fixture(scope="module")
def texts(root, everything_in):
    def ours(files):
        return {name: data for name, data in files.items() if not name.startswith("live/pyodide")}

    return {name: everything_in(ours(files_under(root / name))) for name in ("book", "solved")}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def address(root):
    """The book is served below the top of its host, as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/book/"
        server.shutdown()


def settle(page):
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")


def visit(page, url):
    page.goto(url)
    page.wait_for_function(
        "[...document.querySelectorAll('.bt-embed')].every(e => e.querySelector('.bt-player'))"
    )
    settle(page)


def test_by_default_no_file_holds_solution_code(texts, solutions_in):
    assert solutions_in(texts["book"]) == {}
    assert solutions_in(texts["solved"]).keys() == {(FIRST.id, n) for n in FIRST.exercise_names}


def test_by_default_no_player_lists_an_answer(root):
    def listed(edition, name):
        shows = re.findall(r"data-show='([^']*)'", (root / edition / name).read_text("utf-8"))
        choices = [each for show in shows for each in json.loads(html.unescape(show))["choices"]]
        return "\n".join(line for choice in choices for line in choice["code"])

    assert "def perms(" in listed("solved", CHAPTERS[0])
    assert "def length(" in listed("book", CHAPTERS[0])  # the lesson's own example
    assert [name for at, name in EXERCISES if f"def {name}(" in listed("book", f"{at}.html")] == []


def test_a_player_without_code_quotes_no_line_in_its_sentences(everything_in, monkeypatch):
    exercise = lesson("01-enumeration").exercise("next_numb")
    recording = trace(load(exercise, source_of(exercise)), [2, 9], None)  # a crash quotes its line

    def packed(fragment):
        found = everything_in({"page.html": fragment.encode()})
        return "".join(text for where, text in found if "packed" in where and "crashed" in text)

    assert "at `" in packed(Embedding(recording).html())
    monkeypatch.setattr(HOST, "public_lines", set())
    hidden = packed(Embedding(recording).html())
    assert "crashed" in hidden and "`" not in hidden


def test_the_search_index_knows_no_name_from_a_solution(root, texts):
    def terms(edition):
        script = (root / edition / "searchindex.js").read_text("utf-8")
        return json.loads(script.removeprefix("Search.setIndex(")[:-1])["terms"].keys()

    pages = "".join(text for where, text in texts["book"] if where in IN_ORDER)
    code = "".join(source_of(exercise) for each in lessons() for exercise in each.exercises)
    private = {name for name in re.findall(r"[a-z]+_\w+", code) if name not in pages}
    assert private and any("_" in term for term in terms("book"))  # such names are indexed
    assert private & terms("book") == set()


@pytest.mark.parametrize("edition", ["book", "solved"])
def test_no_grading_marker_appears(texts, edition):
    hidden = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)|check_hidden|use_solution")
    assert [where for where, text in texts[edition] if hidden.search(text)] == []
    prompts = re.compile(r"YOUR (CODE|ANSWER) HERE")
    with_prompts = {
        where.partition("/")[0] for where, text in texts[edition] if prompts.search(text)
    }
    assert with_prompts <= {"downloads", "live", "sections.js", *CHAPTERS}  # starters, and the kit
    assert [where for where, text in texts[edition] if "Any thoughtful answer" in text] == []


def test_no_verdict_stands_under_a_starter(root):
    for path in [*(root / "book" / name for name in CHAPTERS), root / "solved" / CHAPTERS[0]]:
        page = path.read_text("utf-8")
        assert "raise NotImplementedError" in page and not re.search(r"passed all \d", page)


def test_the_downloads_are_the_student_notebooks(root):
    for each in lessons():
        chapter, file = each.id, f"{each.id}.ipynb"
        assert (root / "book/downloads" / file).read_text("utf-8") == student_copy(each)
        assert f'href="downloads/{file}"' in (root / f"book/{chapter}.html").read_text("utf-8")


def test_a_readers_notebook_explains_itself():
    notebook = readers_edition(FIRST)
    assert notebook.cells[0].source == FIRST.text.partition("\n")[0]
    assert f"../release/{FIRST.id}/{FIRST.id}.ipynb" in notebook.cells[1].source
    loaders = [cell for cell in notebook.cells if LOADER in cell.metadata.get("tags", [])]
    assert len(loaders) == len(FIRST.exercise_names)
    assert all(cell.source.startswith("# Runs the solution") for cell in loaders)
    assert not re.search("YOUR CODE HERE|HIDDEN TESTS|%pip", json.dumps(notebook))


def test_every_page_works_with_nothing_from_another_host(page, root, address):
    problems, links, ids = [], set(), {}
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("response", lambda response: response.ok or problems.append(response.url))
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    names = sorted(path.name for path in (root / "book").rglob("*.html"))
    assert set(names) == {*IN_ORDER, "search.html"}
    for name in names:
        visit(page, address + name)
        links |= set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
        ids[name] = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
        assert page.locator("img:not([alt]), .problematic, .system-message").count() == 0
        if name in WITH_PLAYERS or name == "index.html":
            first = page.locator(".bt-player").first
            before = int(first.locator(".bt-slider").input_value())
            first.get_by_role("button", name="Step", exact=True).click()
            assert int(first.locator(".bt-slider").input_value()) == before + 1
        if name in IN_ORDER[1:-1]:
            place = IN_ORDER.index(name)
            assert page.locator(".prev-page").get_attribute("href") == IN_ORDER[place - 1]
            assert page.locator(".next-page").get_attribute("href") == IN_ORDER[place + 1]
    assert problems == page.errors == []
    assert [url for url in page.requested if not url.startswith((address, "data:", "blob:"))] == []
    for link in (link for link in links if not link.startswith("https://")):  # further reading
        name, fragment = urldefrag(link.removeprefix(address))
        assert (root / "book" / name).is_file(), link
        assert not fragment or unquote(fragment) in ids[name], link


def test_the_landing_page_maps_the_chapters_and_opens_on_a_dead_end(page, address):
    visit(page, address)
    assert page.eval_on_selector_all(".map a", "all => all.map(a => a.getAttribute('href'))") == (
        CHAPTERS
    )
    assert all(len(goal) > 30 for goal in page.locator(".map p:nth-child(2)").all_inner_texts())
    page.locator(".bt-player").press("ArrowRight")
    assert "Undo" in page.locator(".bt-player").inner_text()


def test_search_finds_a_chapter_and_the_glossary(page, address):
    visit(page, address)
    page.get_by_role("textbox", name="Search").fill("odometer")
    page.keyboard.press("Enter")
    for name in (CHAPTERS[0], "glossary.html"):
        page.locator(f"#search-results a[href^='{name}']").first.wait_for()
    assert page.errors == []


def test_hints_and_questions_open_by_keyboard(page, address):
    visit(page, address + CHAPTERS[0])
    first, second = page.locator(".hint > summary").all()[:2]
    assert not second.is_visible()
    first.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert page.locator(".hint .hint > p").first.is_visible()
    page.locator(".choice.right > summary").first.press("Enter")
    assert "Right" in page.locator(".choice[open]").inner_text()


def test_each_solution_is_folded_under_its_exercise(page, address):
    page.goto(f"{address}../solved/{FIRST.id}.html")
    folded = page.locator("details.solution:not([open]) pre").all_text_contents()
    assert [code.strip() for code in folded] == [source_of(one) for one in FIRST.exercises]
    others = page.locator("details:not(.hint, .choice, .solution, .bt-player *) > summary")
    assert set(others.all_text_contents()) <= {"The numbers"}  # of a chart


def test_on_a_dark_phone_every_page_fits_and_is_dark(page, address):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    for name in IN_ORDER:
        visit(page, address + name)
        page.eval_on_selector_all("details", "all => all.forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        grounds = page.eval_on_selector_all(
            "body, .bt-player, div.highlight", "all => all.map(e => getComputedStyle(e).background)"
        )
        assert all(int(re.search(r"\d+", ground)[0]) < 60 for ground in grounds), name
    page.get_by_role("textbox", name="Search").focus()
    page.wait_for_function("document.activeElement.getBoundingClientRect().left >= 0")


def test_a_chapter_prints_whole_and_light_and_gives_away_only_what_was_opened(page, book):
    page.emulate_media(color_scheme="dark")
    visit(page, f"{book.as_uri()}/{TUTORIAL}.html")
    for fold in (".hint", ".choice.wrong"):
        page.locator(f"{fold} > summary").first.click()
    printed = Printout(page)
    assert [each for each in ("Skip to", "Download my", "Not started") if each in printed] == []
    assert printed.words_in_the_margins() == [] and printed.darkest_sheet() > 230
    code = re.findall(r"```{code-cell}\n(.*?)```", lesson(TUTORIAL).text, re.S)  # now in editors
    code += page.locator("article pre:visible").all_text_contents()
    assert [line for text in code for line in text.split("\n") if line not in printed] == []
    opened = page.locator("details[open] > summary + p").all_text_contents()
    folded = page.locator("details > summary + p").all_text_contents()
    assert len(opened) == 2 and [text for text in folded if text in printed] == opened
    assert all(each in printed for each in page.locator(".choice > summary").all_text_contents())
    counters = page.locator(".bt-counter")
    assert any(text.startswith("1 /") for text in counters.all_text_contents())  # put back
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert not any(text.startswith("1 /") for text in counters.all_text_contents())
    for player in page.locator(".bt-player:has(.bt-counter):visible").all():
        parts = player.locator(".bt-title, .bt-counter, .bt-sentence").all_text_contents()
        assert any(all(squeezed(part) in sheet for part in parts) for sheet in printed.sheets)


def test_a_linked_heading_stays_put_as_the_page_grows_until_the_reader_moves(page, book):
    def grow():
        # Without scroll anchoring, as in Safari.
        page.add_style_tag(content="* { overflow-anchor: none }")
        page.locator("h1").evaluate("h => { h.style.height = h.offsetHeight + 500 + 'px' }")
        settle(page)

    page.set_viewport_size({"width": 1400, "height": 800})
    visit(page, f"{book.as_uri()}/{TUTORIAL}.html#task-8-visit-all")
    assert 0 <= page.evaluate(TOP_OF_TARGET) < 60
    grow()
    assert 0 <= page.evaluate(TOP_OF_TARGET) < 60
    page.evaluate("scrollBy(0, -100)")
    settle(page)
    grow()
    assert page.evaluate(TOP_OF_TARGET) > 600
    page.locator(".toc-tree").get_by_text("Task 3").click()
    grow()
    assert 0 <= page.evaluate(TOP_OF_TARGET) < 60


def test_search_opens_the_place_that_explains_the_words(page, book):
    visit(page, f"{book.as_uri()}/search.html?q=<i>zzzz(")
    assert page.inner_text("#search-results").strip() == "No results for “<i>zzzz(”."
    assert first_hits(page, ["can_place"]) == ["03-sudoku.html#exercise-can-place"]
    visit(page, f"{book.as_uri()}/search.html?q=propagation")
    page.locator("#search-results a").first.click()
    visit(page, page.url)
    assert "That chain reaction is called propagation" in page.inner_text(":target")
    assert 0 <= page.evaluate(TOP_OF_TARGET) < 150
    assert page.errors == []


def first_hits(page, queries):
    return page.evaluate("queries => queries.map(query => searchBook(query)[0]?.url)", queries)


def test_each_glossary_term_and_its_search_lead_to_the_paragraph_that_has_it_in_bold(page, book):
    def parsed(path):
        return BeautifulSoup(path.read_text("utf-8"), "html.parser")

    chapters = {path.name: parsed(path) for path in book.glob("[0-9]*.html")}
    links = {
        term.contents[0]: term.find_next("dd").find("a", string=re.compile("^Chapter"))["href"]
        for term in parsed(book / "glossary.html").select("dl.glossary dt")
    }
    assert len(links) > 130
    for term, link in links.items():
        name, _, anchor = link.partition("#")
        paragraph = chapters[name].find("p", id=anchor)
        assert anchor and paragraph, term
        bold = [" ".join(each.text.lower().split()) for each in paragraph.select("strong")]
        assert any(each.startswith(term.lower().removesuffix("f")) for each in bold), term
        assert not paragraph.find_parent("details"), term
    visit(page, f"{book.as_uri()}/search.html")
    assert dict(zip(links, first_hits(page, list(links)), strict=True)) == links


def test_american_and_british_spellings_find_the_same(page, book):
    visit(page, f"{book.as_uri()}/search.html")
    pairs = (
        "memoization/memoisation coloring/colouring neighbors/neighbours optimize/optimise "
        "minimizing/minimising labeled/labelled modeling/modelling practicing/practising "
        "analyzed/analysed center/centre centered/centred defense/defence catalog/catalogue "
        "gray/grey behavior/behaviour"
    )
    own_text = "SECTIONS.push(...words.map(text => ({...SECTIONS[0], url: text, text})))"
    page.evaluate(f"words => {own_text}", re.split("[ /]", pairs))
    for pair in pairs.split():
        one, other = (
            page.evaluate("q => searchBook(q).map(s => s.url)", q) for q in pair.split("/")
        )
        assert one == other and set(pair.split("/")) <= set(one), pair
    assert first_hits(page, ["four"]) != first_hits(page, ["for"])


def test_search_knows_big_o_and_gives_away_no_answer(page, book):
    visit(page, f"{book.as_uri()}/search.html")
    assert re.match("09|glossary", first_hits(page, ["big O"])[0])
    texts = " ".join(page.evaluate("SECTIONS.map(section => section.text)"))
    assert "Put a 5 in every cell" in (book / "03-sudoku.html").read_text("utf-8")
    assert "Put a 5 in every cell" not in texts and "✓ Yes" not in texts


def test_a_notebook_downloads_from_disk(page, book):
    visit(page, f"{book.as_uri()}/01-enumeration.html")
    with page.expect_download() as started:
        page.locator("a[download][href$='.ipynb']").first.click()
    assert started.value.suggested_filename == "01-enumeration.ipynb"
    expected = (book / "downloads/01-enumeration.ipynb").read_bytes()
    assert started.value.path().read_bytes() == expected


def test_on_a_phone_the_contents_are_near_by_keyboard_and_the_controls_stay_in_view(page, book):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"{book.as_uri()}/{TUTORIAL}.html")
    page.get_by_role("link", name="Skip to content").focus()
    for key in ("Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**#the-skeleton")

    player = page.locator(".bt-player").first
    player.locator(".bt-code").evaluate("code => code.scrollIntoView({block: 'center'})")
    assert player.locator(".bt-board").bounding_box()["y"] < -100
    header = page.locator(".mobile-header").bounding_box()
    assert player.locator(".bt-controls").bounding_box()["y"] == pytest.approx(header["height"])


@pytest.mark.parametrize("name", ["index.html", f"{TUTORIAL}.html"])
def test_axe_finds_nothing_in_the_light_or_the_dark(page, book, name):
    visit(page, f"{book.as_uri()}/{name}")
    assert accessibility_faults(page) == []
    page.emulate_media(color_scheme="dark")
    visit(page, f"{book.as_uri()}/{name}")
    assert accessibility_faults(page, only=["color-contrast", "link-in-text-block"]) == []
