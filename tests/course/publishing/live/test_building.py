"""What `backtrail site` does with and without npm, and what a live book holds."""

import json
import re
import socket

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.authoring.built_in import lessons
from backtrail_course.building.master import master
from backtrail_course.building.writing import files_under
from backtrail_course.errors import UserError
from backtrail_course.publishing.live.book_id import book_id
from backtrail_course.publishing.live.page_data import cell_plans
from backtrail_course.publishing.live.toolbox import PACKAGES, NoToolbox, toolbox
from backtrail_course.publishing.prose import without_notebook_advice
from backtrail_course.publishing.serving import book_server
from backtrail_course.publishing.site import write_site


def test_without_npm_the_book_is_read_only_and_says_why(book, page, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.chdir(book.course.root)
    write_site(tmp_path, False, ["week"], results=["week"])
    assert "install Node.js with npm" in capsys.readouterr().out
    text = (tmp_path / "week.html").read_text("utf-8")
    assert "NotImplementedError" in text and "live" not in text
    assert not (tmp_path / "live").exists()

    page.goto((tmp_path / "week.html").as_uri())  # its controls work, even from disk
    page.get_by_role("slider").press("End")
    page.get_by_text("twice 8 is 16").wait_for()
    page.get_by_role("combobox").select_option(label="12")
    page.get_by_alt_text("144").wait_for()
    assert page.get_by_text("The book's result").count() == 1 and page.errors == []
    assert page.get_by_text("Shown for n = 8").count() == 1


def test_no_file_holds_an_instructors_solution(book, everything_in):
    texts = everything_in(files_under(book.folder))
    assert any("def twice" in text for where, text in texts if where == "week.html")
    assert [where for where, text in texts if re.search("private_product|'private'", text)] == []


def test_a_failed_install_is_quoted_and_leaves_nothing(tmp_path, monkeypatch):
    for name in ("npm", "node"):
        (tmp_path / name).write_text("#!/bin/sh\necho no network >&2; exit 1")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(NoToolbox, match="no network"):
        toolbox()
    assert list((tmp_path / "backtrail").iterdir()) == []


def test_every_package_is_pinned_indirect_ones_included(modules):
    manifests = [*modules.glob("*/package.json"), *modules.glob("@*/*/package.json")]
    found = [json.loads(path.read_bytes()) for path in manifests]
    # esbuild pins its own program for each platform.
    installed = {p["name"]: p["version"] for p in found if not p["name"].startswith("@esbuild/")}
    assert installed == json.loads(PACKAGES.read_bytes())["dependencies"]


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="--port"):
        book_server(tmp_path, taken.getsockname()[1])


def test_a_cell_keeps_its_key_when_others_are_added():
    def keys(*sources):
        return [p["key"] for p in cell_plans(new_notebook(cells=list(map(new_code_cell, sources))))]

    before = keys("a", "b", "a")
    assert len(set(before)) == 3 and keys("new", "a", "b", "a")[1:] == before


def test_no_lesson_gives_an_instruction_that_is_false_on_its_page():
    cells = [cell for each in lessons() for cell in master(each).cells]
    prose = [without_notebook_advice(c.source, False) for c in cells if c.cell_type == "markdown"]
    words = ("shift+enter", "double-click", "run all", "reopen the notebook")
    assert [text for text in prose if any(word in text.lower() for word in words)] == []


def test_each_course_has_a_lasting_id_that_owes_nothing_to_its_seed(tmp_path, monkeypatch):
    def id_in(name, seed):
        (tmp_path / name / ".backtrail").mkdir(parents=True, exist_ok=True)
        (tmp_path / name / ".backtrail/seed").write_text(seed)
        (tmp_path / name / "backtrail.toml").touch()
        monkeypatch.chdir(tmp_path / name)
        return book_id()

    assert id_in("one", "a seed") == id_in("one", "a new seed") != id_in("other", "a seed")
