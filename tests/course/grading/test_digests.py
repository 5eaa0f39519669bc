"""A regrade follows what can change a mark, and nothing else."""

import shutil
import sys

import pytest

from backtrail.catalog import chapter
from backtrail_course.grading.digests import code_essence, digest, engine_digest, kit_names
from backtrail_course.grading.judging_code import LIBRARY

QUEENS = "backtrail/puzzles/queens.py"
MARK_NOTHING = [
    (QUEENS, 'disc("piece", x, y, 2.5)', 'disc("piece", x, y, 3)'),
    (QUEENS, "rays=True", "rays=False"),
    (QUEENS, 'f"row {row} has column {col}"', 'f"column {col} is off the board"'),
    (QUEENS, '"a list with the column of each row"', '"some columns"'),
    ("backtrail/puzzles/boards/drawing.py", "\nCELL = ", "\nCELL = 1 + "),
    ("backtrail/tracing/narration.py", "def narrate(", "def tell("),
    ("backtrail/puzzles/brackets.py", "yield ", "yield not "),  # another chapter's rule
]
MARK_SOMETHING = [
    (QUEENS, "0 <= col < n", "0 <= col <= n"),
    (QUEENS, 'kind == "queen"', 'kind == "rook"'),
    (QUEENS, "shape=[int]", "shape=[object]"),
    ("backtrail/core/contracts.py", "len(seen) == count", "len(seen) >= count"),
    ("backtrail_course/grading/supervision.py", "MOST_THREADS = 64", "MOST_THREADS = 6"),
    ("backtrail_course/grading/worker/confinement.py", "read readv ", "read "),
]


def digest_with(changes, folder):
    def all_but_code(parent, names):
        return [name for name in names if name in ("node_modules", "chapters", "data")]

    shutil.copytree(LIBRARY, folder, ignore=all_but_code)
    for file, old, new in changes:
        source = (folder / file).read_text("utf-8")
        assert old in source
        (folder / file).write_text(source.replace(old, new, 1), "utf-8")
    tutorial = chapter("04-tutorial")
    return engine_digest(kit_names(tutorial.tasks.values(), tutorial.provided), folder)


def test_drawing_and_wording_regrade_nobody_and_each_rule_does(tmp_path):
    usual = digest_with([], tmp_path / "usual")
    assert digest_with(MARK_NOTHING, tmp_path / "reworded") == usual
    for n, change in enumerate(MARK_SOMETHING):
        assert digest_with([change], tmp_path / str(n)) != usual, change


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="its syntax trees have other fields")
def test_an_instructors_contract_keeps_the_digest_that_stored_marks_have():
    contract = """
def valid(a, n):
    "doc here now"
    if len(a) != n: return Broken("its length is right", f"it has {len(a)} of them all", x="a b c")
    return "a b c".split() == a and {"k l m": 1.5}
"""
    assert digest(code_essence(contract).encode()) == "86ec137b392c4abebaa3"
