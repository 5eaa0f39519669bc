"""`backtrail site`: run the chapters, and build the book with Sphinx."""

import os
import re
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from backtrail.views.player import assets
from backtrail_course.building.writing import (
    Files,
    files_under,
    require_usable,
    write_folder,
    zipped,
)
from backtrail_course.errors import UserError
from backtrail_course.parsing import make_parsing_thread_safe
from backtrail_course.publishing.assignments import Assignment, chosen_assignments
from backtrail_course.publishing.chapter_page import ChapterPage
from backtrail_course.publishing.front_pages import front_pages
from backtrail_course.publishing.frozen_settings import with_read_only_controls
from backtrail_course.publishing.handout import handout, without_jupyter
from backtrail_course.publishing.live.book_id import book_id
from backtrail_course.publishing.live.page_data import chapter_data
from backtrail_course.publishing.live.site_files import LiveFiles, offline_script
from backtrail_course.publishing.live.toolbox import NoToolbox, toolbox
from backtrail_course.publishing.prose import HERE, page

HANDOUT = "backtrail-handout"
_RESERVED = {"index", "start", "glossary", "search", "genindex", "self"}

make_parsing_thread_safe()  # for the libraries that run the chapters, in threads


def write_site(
    folder: Path, solutions: bool, only: Sequence[str] = (), results: Sequence[str] = ()
) -> None:
    require_usable(folder)
    assignments = chosen_assignments(folder, only, solutions, results)
    which = "with the solutions" if solutions else "with no solutions"
    try:
        live = LiveFiles(toolbox())
    except NoToolbox as why:
        write_folder(folder, book(assignments, solutions, None))
        print(f"Wrote the read-only book, {which}. Open {folder / 'index.html'}")
        print(f"For the live book, where readers write and check their answers, {why}")
    else:
        write_folder(folder, book(assignments, solutions, live))
        print(f"Wrote the live book, {which}, in {folder}.")
        print("Python runs in it once it is served: by any static host, or here with --serve.")


def book(assignments: Sequence[Assignment], solutions: bool, live: LiveFiles | None) -> Files:
    pages = list(_pages(assignments, solutions))
    if not pages:
        raise UserError("a book needs a notebook, and these assignments have none")
    downloads = {f"downloads/{HANDOUT}.zip": zipped(handout(assignments), HANDOUT)}
    _run_chapters(pages, live is not None)
    plain = without_jupyter(assignments)
    install = page("install.md").strip()
    sources = {
        **front_pages(pages, live is not None),
        "start.md": page(
            "start.md",
            opening=page("start-live.md" if live else "start-read-only.md"),
            install=install,
            handout=HANDOUT,
            without_jupyter=plain,
        ),
        "static/player.js": assets.inline_script(),
    }
    for each in pages:
        offered = _downloads(each)
        downloads |= offered
        data = chapter_data(each, live) if live and each.language == "python" else ""
        sources[f"{each.name}.ipynb"] = nbformat.writes(each.finished(next(iter(offered)), data))
    encoded = {name: text.encode() for name, text in sources.items()}
    theme = files_under(HERE / "theme")
    site = _sphinx(
        {
            **(live.added_to(theme, book_id()) if live else with_read_only_controls(theme)),
            **encoded,
            **downloads,
        }
    )
    site |= downloads | {name: data for each in pages for name, data in each.freezer.files.items()}
    if live:
        site |= live.served
        site["offline.js"] = offline_script(live, site)
    return {**site, ".nojekyll": b""}  # or GitHub Pages would leave out _static/


def _pages(assignments: Sequence[Assignment], solutions: bool) -> Iterator[ChapterPage]:
    taken = set(_RESERVED)
    for each in assignments:
        for file in each.notebooks:
            name = each.name if len(each.notebooks) == 1 else f"{each.name}-{Path(file).stem}"
            name = re.sub(r"[^\w.-]+", "-", name)
            while name.lower() in taken:
                name += "-page"
            taken.add(name.lower())
            yield ChapterPage(name, each, file, solutions)


def _downloads(chapter: ChapterPage) -> Files:
    """What the page's button gives, and then the files that its prose may link to."""
    name, files = chapter.assignment.name, chapter.assignment.files
    if len(files) == 1:
        path, notebook = f"downloads/{chapter.name}.ipynb", files[chapter.file]
        # For disk-downloads.js: a page that is opened from disk may load nothing but scripts.
        script = b'document.currentScript.dataset.base64 = "%s";\n' % b64encode(notebook)
        return {path: notebook, f"{path}.js": script}
    loose = {f"downloads/{name}/{file}": data for file, data in files.items()}
    return {f"downloads/{name}/{name}-files.zip": zipped(files, name), **loose}


def _run_chapters(pages: Sequence[ChapterPage], is_live: bool) -> None:
    """Threads are enough: every kernel is a process. Our own parsing is done by now."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # after a failure, `map` starts no more
        runs = pool.map(lambda each: each.run(is_live), pages)
        for each, _ in zip(pages, runs, strict=True):
            print(f"Ran {each.name}", flush=True)


def _sphinx(sources: Files) -> Files:
    """Build in a fresh folder, so that nothing cached from another edition can get in."""
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        write_folder(source, sources)
        command = [sys.executable, "-m", "sphinx", "--quiet", str(source), str(built)]
        done = subprocess.run(command, cwd=scratch, check=False, stderr=subprocess.PIPE)
        sys.stderr.write(done.stderr.decode(errors="replace"))
        if done.returncode:
            raise UserError("Sphinx could not build the book; its messages are above")
        return files_under(built)
