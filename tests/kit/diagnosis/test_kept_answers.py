"""For each mistake, the first wrong answer that the chapters keep. The benchmark runs them all."""

import re
import runpy
from pathlib import Path

import pytest

from backtrail.core.mistakes import Mistake

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def results():
    benchmark = runpy.run_path(str(ROOT / "benchmarks/diagnosis.py"))
    first = {}
    for answer in benchmark["kept_answers"]():
        first.setdefault(*answer.names or [None], answer)
    return [benchmark["result_of"](answer) for name, answer in first.items() if name]


def test_none_is_misnamed(results):
    general = (Mistake.SLIP, Mistake.OVER_PRUNING)  # less telling than a label, but no less true
    others = [result for result in results if result.name == "other"]
    assert [result.listed for result in others if result.diagnosis.mistake not in general] == []


def test_four_in_five_are_named(results):
    assert sum(result.name == "accepted" for result in results) >= 0.8 * len(results)


def test_advice_is_three_sentences_at_most(results):
    for result in filter(lambda result: result.diagnosis, results):
        assert len(re.findall(r"[.?](?: [A-Z`]|$)", result.diagnosis.advice)) <= 3, result.listed


def test_the_manual_lists_every_mistake():
    manual = (ROOT / "docs/reference/diagnosis.md").read_text(encoding="utf-8")
    assert [mistake.name for mistake in Mistake if f"| {mistake} |" not in manual] == []
