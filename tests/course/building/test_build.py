import re
from pathlib import Path

import nbformat
import pytest

from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.repository import build, stale_files
from backtrail_course.errors import UserError

ROOT = Path(__file__).parents[3]
FIRST = lesson("01-enumeration")
every_chapter = pytest.mark.parametrize("each", lessons(), ids=lambda each: each.id)


def read(tree, each):
    return nbformat.read(ROOT / tree / each.id / f"{each.id}.ipynb", 4)


def test_check_finds_changed_missing_and_left_over_files(tmp_path):
    build(tmp_path, FIRST, execute=False)
    assert list(stale_files(tmp_path, FIRST, execute=False)) == []
    data = tmp_path / "lib/backtrail/data" / FIRST.id
    release = tmp_path / "release" / FIRST.id / f"{FIRST.id}.ipynb"
    release.write_text(release.read_text("utf-8").replace("odometer", "counter"), "utf-8")
    (data / "perms-check.jsonl").unlink()
    (data / "gone.jsonl").touch()
    stale = {release, data / "perms-check.jsonl", data / "gone.jsonl"}
    assert set(stale_files(tmp_path, FIRST, execute=False)) == stale
    build(tmp_path, FIRST, execute=False)
    assert list(stale_files(tmp_path, FIRST, execute=False)) == []


def test_an_edited_master_is_overwritten_only_when_asked(tmp_path):
    build(tmp_path, FIRST, execute=False)
    master = tmp_path / "source" / FIRST.id / f"{FIRST.id}.ipynb"
    master.write_text(master.read_text("utf-8").replace("odometer", "my counter"), "utf-8")
    with pytest.raises(UserError, match="was edited"):
        build(tmp_path, FIRST, execute=False)
    assert "my counter" in master.read_text("utf-8")
    build(tmp_path, FIRST, force=True, execute=False)
    assert "my counter" not in master.read_text("utf-8")


@every_chapter
def test_a_release_holds_no_solution_and_no_hidden_test(each):
    released = {grade_id(cell): cell.source for cell in read("release", each).cells}
    text = "\n".join(cell.source for cell in read("release", each).cells)
    assert not re.search("BEGIN|backtrail_course|check_hidden", text)
    for name in each.exercise_names:
        assert "raise NotImplementedError()" in released[name]


def teaches(each):
    """A chapter that withholds even its hints is a sheet of problems, and not a lesson."""
    return each.settings.hints


@every_chapter
def test_a_chapter_has_what_the_syllabus_asks_of_each(each):
    for part in ("**Goal.**", "**You need**", "**Time.**", "## Recap"):
        assert part in each.text
    for part in ("{question}", "{reflection}", "backtrail.demo(", "backtrail.plot_"):
        assert (part in each.text) == teaches(each), part


@every_chapter
def test_the_readers_edition_is_small_and_needs_no_kernel(each):
    text = (ROOT / "notebooks" / f"{each.id}.ipynb").read_text("utf-8")
    assert len(text.encode()) < 1_500_000
    assert "image/png" in text or not teaches(each)
    assert not re.search(r'jupyter\.widget|"output_type": "error"|HIDDEN|BEGIN SOLUTION', text)
