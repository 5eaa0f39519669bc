"""How smoothly the player runs the 2,057-node tree, beside the 17-node one, in Chromium."""

import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from backtrail.views.player import page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import find_chromium
from sample_searches import search

# Jumps to a far step on every frame, as a dragged slider does, and times script and layout.
SCRUB = """async () => {
  const slider = document.querySelector(".bt-slider"), work = [], began = performance.now();
  for (let frame = 0; frame < 200; frame++) {
    await new Promise(requestAnimationFrame);
    const before = performance.now();
    slider.value = 1 + (frame * 97) % slider.max;
    slider.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    work.push(performance.now() - before);
  }
  return [work, 200_000 / (performance.now() - began)];
}"""


def main() -> None:
    medians = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for size in (4, 8):
            recording = search("queens", [size], tries=False)
            tab.set_content(page(recording))
            tab.wait_for_selector(".bt-player")
            work, rate = tab.evaluate(SCRUB)
            medians.append(statistics.median(work))
            nodes = len(recording.nodes)
            print(f"{nodes:>5} nodes: {medians[-1]:.1f} ms a step, {rate:.0f} frames a second")
    print(f"ratio: {medians[1] / medians[0]:.1f}")


if __name__ == "__main__":
    main()
