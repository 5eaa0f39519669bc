"""The live book's first check beside Pyodide's bare start-up, and its later checks, in Chromium.

Each start is in a fresh profile, and is timed from the press of the button, with no warming up.
"""

import shutil
import statistics
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.publishing.live.toolbox import toolbox
from backtrail_course.publishing.serving import book_server
from backtrail_course.publishing.site import write_site

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import find_chromium

STARTS = 3
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));"""
BARE = """() => new Promise((resolve) => {
  const began = performance.now(), worker = new Worker("bare.js", { type: "module" });
  worker.onmessage = () => resolve((performance.now() - began) / 1000);
})"""
# Typing would start Python early, so the answer arrives as if from another tab.
CHECK = """([chapter, key, source, number]) => new Promise((resolve) => {
  localStorage.setItem(`backtrail built-in "${chapter}/${chapter}.ipynb" work ${key}`, source);
  dispatchEvent(new Event("storage"));
  const cell = document.querySelectorAll(".live-answer")[number], began = performance.now();
  cell.querySelector(".live-main").click();
  const look = () => cell.querySelector(".live-busy") ||
    resolve([(performance.now() - began) / 1000, cell.querySelector(".live-status").textContent]);
  new MutationObserver(look).observe(cell, { subtree: true, attributes: true });
})"""


def check(tab: Page, chapter: str, number: int, source: str) -> tuple[float, str]:
    name = lesson(chapter).exercises[number].name
    seconds, verdict = tab.evaluate(CHECK, [chapter, name, source, number])
    return seconds, verdict


def later_checks(tab: Page, chapter: str) -> None:
    """Each exercise gets its first kept wrong answer and then its reference, as from a student."""
    taken: dict[str, list[float]] = {"Not right yet": [], "Passed": []}
    for number, exercise in enumerate(lesson(chapter).exercises):
        for variant in [*exercise.wrong[:1], None]:
            seconds, verdict = check(tab, chapter, number, source_of(exercise, variant))
            shown = tab.locator(".live-answer").nth(number).inner_text()
            assert verdict == ("Not right yet" if variant else "Passed"), shown
            taken[verdict].append(seconds)
    taken["All"] = [seconds for each in taken.values() for seconds in each]
    for label, times in taken.items():
        median = statistics.median(times)
        print(f"{label}: {len(times)} later checks, median {median:.2f} s, most {max(times):.2f} s")


def main(chapter: str = "04-tutorial") -> None:
    with TemporaryDirectory() as host, book_server(Path(host), 0) as server:
        write_site(Path(host, "book"), False, [chapter])
        shutil.copytree(toolbox() / "pyodide", Path(host, "bare"))
        Path(host, "bare/bare.js").write_text(BARE_WORKER)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            ratios = []
            for start in range(STARTS):
                with browser.new_page() as tab:
                    tab.goto(f"{address}/bare/")
                    bare = tab.evaluate(BARE)
                with browser.new_page() as tab:
                    tab.goto(f"{address}/book/{chapter}.html", wait_until="networkidle", timeout=0)
                    first, verdict = check(tab, chapter, 0, source_of(lesson(chapter).exercises[0]))
                    assert verdict == "Passed"
                    ratios.append(first / bare)
                    print(f"Bare start-up {bare:.2f} s, first check {first:.2f} s", flush=True)
                    if start == STARTS - 1:
                        later_checks(tab, chapter)
            print(f"First check over bare start-up: median {statistics.median(ratios):.2f}")
        server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
