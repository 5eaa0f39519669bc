from collections import Counter

import pytest

from backtrail.running.cells import Unreadable
from backtrail_course.copying.fingerprints import Codebase, words_in

ORIGINAL = """
from itertools import product
LIMIT = 3
class Box:
    def __init__(self, items):
        self.items = items
    def size(self):
        return len(self.items)
def fits(row, most=2):
    return Box([x for x in row if x]).size() < most
def f(n):
    found = []
    count = 0
    def save(row):
        nonlocal count
        count += 1
        found.append(row)
    def walk(row):
        for x in product(range(LIMIT), repeat=n):
            if fits(row + x, most=n):
                save(x)
    walk(())
    return sorted(found, key=lambda x: -x[0])
"""
COPY = '''
def f(size: int) -> list:
    """Mine."""
    from itertools import product as every
    def go(prefix):
        for tail in every(range(TOP), repeat = size):  # each one
            if (ok(prefix + tail, bound=size)): keep(tail)
    out: list[tuple] = []
    def keep(key):
        nonlocal total
        total += 1
        out.append(key)
    total = 0
    go(())
    return sorted(out, key=lambda t: -t[0])
out = f(2)
print(out)
def unused(): return 1
def ok(xs, bound=2):
    return Bag([y for y in xs if y]).length() < bound
class Bag:
    def __init__(me, things):
        me.things = things
    def length(me):
        return len(me.things)
TOP = 3
'''


def answer(*cells):
    return Codebase(cells, ["f", "g"]).answer("f")


def test_names_hints_layout_order_and_unused_code_make_no_difference():
    assert answer(ORIGINAL).digest == answer(COPY).digest
    assert answer(ORIGINAL).digest == answer(*COPY.partition("out = f(2)")[::-1]).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 3", "LIMIT = 4"),
        ("LIMIT = 3", "LIMIT = 3.0"),
        ("< most", "<= most"),
        ("row + x", "x + row"),
        ("save(x)", "save(row)"),
        ("sorted(", "max("),
        (".append", ".extend"),
        ("most=n", "row=n"),
        ("repeat=n", "other=n"),
        ("__init__", "__call__"),
        ("    walk(())", "        walk(())"),
        ("        nonlocal count\n", ""),
    ],
)
def test_any_other_change_does(old, new):
    assert answer(ORIGINAL).digest != answer(ORIGINAL.replace(old, new)).digest


def test_a_helper_is_looked_for_in_its_own_cell_first():
    first = "def h(): return 1\ndef f(): return h()"
    assert answer(first, "def h(): return 2").digest == answer(first).digest


def test_a_global_that_only_functions_set_may_be_renamed():
    source = "def f():\n    global best\n    best = 0\n    return best"
    assert answer(source).digest == answer(source.replace("best", "top")).digest


def test_words_leave_out_given_lines_and_count_a_shared_helper_once():
    source = "def h(a): return a + 1\ndef f(b): return h(b)\ndef g(c): return h(f(c))"
    program = Codebase([source], ["f", "g"])
    both = [program.answer("f"), program.answer("g")]
    assert words_in(both, Counter()) == 4 + 4 + 5
    given = Codebase(["def helper(x): return x + 1"], []).whole()
    assert words_in(both, Counter(given.lines.values())) == 4 + 5


def test_an_answer_with_a_syntax_error_is_compared_by_its_tokens():
    broken = "def f(n)\n    return n + 1  # no colon"
    assert answer(broken).digest == answer("def f(k)\n\n  return k+1").digest
    assert answer(broken).digest != answer(broken.replace("1", "2")).digest
    starter = "def f(n):\n    raise NotImplementedError()\n"
    assert answer(starter + "oops(").digest == answer().digest


@pytest.mark.parametrize(
    "value",
    ["1" + "+1" * 900, "1" + "+1" * 50_000, "(" * 5000, "lambda: " * 500 + "1", "0x" + "f" * 9000],
    ids=["deep", "too-deep", "brackets", "scopes", "long-integer"],
)
def test_hostile_code_has_a_fingerprint(value):
    assert answer(f"def f():\n    return {value}").digest != answer().digest


def test_a_huge_answer_is_refused():
    with pytest.raises(Unreadable, match="too long to compare"):
        answer("def f():\n    return [" + "0," * 110_000 + "]")
