from dataclasses import replace

import pytest

from backtrail import catalog
from backtrail.running import statements
from backtrail.running.program import Program

FIRST = catalog.chapter("01-enumeration")


def result(*cells, chapter=FIRST):
    program = Program(chapter)
    program.run(cells)
    return next(program.readings("perms"))()


def test_a_top_level_call_of_a_kit_function_is_made():
    fill = "from backtrail.core.values import plain\nseen = []\nplain(map(seen.append, [7]))"
    assert result(fill, "def perms(): return seen") == [7]


@pytest.mark.parametrize("cells", [[], ["words = sorted('ba')", "words.append('c')"]])
def test_an_answer_can_use_what_the_lesson_works_out(cells):
    chapter = replace(FIRST, demonstrations=["words = sorted('ba')", "words.append('c')"])
    assert result(*cells, "def perms(): return words", chapter=chapter) == ["a", "b", "c"]


def test_a_later_experiment_cannot_empty_what_an_object_holds():
    made = "class Box: pass\nbox = Box()\nbox.items = {1}\ndef perms(): return box.items"
    assert result(made, "check(perms)", "box.items.clear()\ndel box.items") == {1}


@pytest.mark.parametrize("line", ["at (0, [1,\n", "1 2\n", "@x\n", 'a """ """ """ b\n'])
def test_pasted_output_is_parsed_a_bounded_number_of_times(line, monkeypatch):
    sizes, parse = [], statements.parse
    monkeypatch.setattr(statements, "parse", lambda text: sizes.append(len(text)) or parse(text))
    source = line * (550_000 // len(line)) + "def perms(s):\n    return []"
    assert list(statements.split(source))[-1].tree.name == "perms"
    assert sum(sizes) < 10 * len(source)


@pytest.mark.parametrize(
    "made",
    [
        "import numpy\nrow = numpy.ones(2, int)",
        "import numpy\nrow = numpy.ones((2, 2), int)[:, 0]",
        "row = bytearray([1, 1])",
        "import array\nrow = array.array('i', [1, 1])",
    ],
)
def test_a_later_experiment_cannot_spoil_an_array(made):
    answer = "held = {'row': row}\ndef perms(): return list(held['row'])"
    assert result(made, answer, "check(perms)", "row[0] = 9") == [1, 1]


def test_a_huge_variable_does_not_keep_a_small_one_from_being_put_back():
    made = "a, z = [1], [0] * 10**6\ndef perms(): return z and a"
    assert result(made, "check(perms)", "a.clear()") == [1]
