"""What the grader leaves undone, to be quick."""

import subprocess
import sys
from unittest.mock import Mock

import pytest
from sqlalchemy import text

from backtrail_course.grading import digests, judging
from backtrail_course.grading.session import Session


def test_a_failure_costs_two_loads_and_no_later_case_runs_to_its_limit(scratch, monkeypatch):
    loads, load = [], Session._load
    monkeypatch.setattr(Session, "_load", lambda self: loads.append(self) or load(self))
    wrong_then_endless = "def subsets(items):\n    while items:\n        pass\n    return []"
    scratch.hand_in("wrong", scratch.notebook(subsets=wrong_then_endless))
    scratch.grade()
    reports = [each for mark in scratch.record("wrong").marks for each in mark.reports]
    [failed] = [each for each in reports if each.status != "passed"]
    assert (failed.name, failed.returned) == ("subsets", "[]")
    assert failed.untried == failed.overall.total - 1  # not even the endless one was seen through
    assert len(loads) == 2 + (failed is not reports[-1])


@pytest.mark.parametrize(("doubt", "hurries"), [(None, 1), (("f.py", "an error"), 0)])
def test_a_failure_in_doubt_leaves_later_cases_time_to_settle_it(monkeypatch, doubt, hurries):
    session = Mock(**{"lines.return_value": [b"", b""]})
    monkeypatch.setattr(judging, "_verdict", lambda *args: (None, Mock(doubt=doubt)))
    judging.verdicts_on(session, None, Mock(cases=[1, 2]), hurries=True)
    assert session.worker.hurry.call_count == hurries


def test_the_engines_digest_is_kept_and_a_damaged_one_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    parsings = []
    monkeypatch.setattr(digests, "reached_from", lambda *args: parsings.append(args) or [])
    in_a_new_command = digests.engine_digest.__wrapped__
    first = in_a_new_command(frozenset())
    assert (in_a_new_command(frozenset()), len(parsings)) == (first, 1)
    [kept] = tmp_path.glob("backtrail/*/*")
    kept.write_bytes(b"\xff")
    assert (in_a_new_command(frozenset()), len(parsings)) == (first, 2)


def test_setuptools_is_loaded_only_once_nbgrader_unzips_something(tmp_path):
    script = """
import shutil, sys
from backtrail_course.course.slow_imports import avoid_slow_imports
avoid_slow_imports()
from nbgrader.utils import unzip
assert "setuptools" not in sys.modules
unzip(shutil.make_archive("work", "zip", "in"), "out")
"""
    (tmp_path / "in").mkdir()
    (tmp_path / "out").mkdir()
    (tmp_path / "in/answer.py").touch()
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert [path.name for path in (tmp_path / "out").rglob("*.py")] == ["answer.py"]


def test_a_new_gradebook_has_the_version_that_alembic_names(scratch):
    script = "from nbgrader.api import get_alembic_version as v; print(v(), end='')"
    with scratch.course.gradebook() as gradebook:
        stored = gradebook.db.scalar(text("select version_num from alembic_version"))
    assert stored == subprocess.check_output([sys.executable, "-c", script], text=True)
