"""An instructor's own tests need a real answer, and their hidden part stays hidden."""

from plain_assignments import NAME, hand_in, hidden, set_assignment

GIVEN = """
import unittest, pytest, numpy
from unittest.mock import ANY
case = unittest.TestCase()
class Anything:
    def __eq__(self, other): return True
def expect(fn):
    assert fn(2) == 4
"""
COMPARISONS = [
    "assert f(2) == 4",
    "assert 4 == f(2) and True",
    "assert not f(2) != 4",
    "assert f(2) in [4, 5]",
    "assert 4 in [f(2)]",
    "found = {'a': (f(2),)}\nassert found == {'a': (4,)}",
    "ok = all(f(n) == 2 * n for n in range(3))\nif not ok: raise ValueError",
    "assert f(2) == pytest.approx(4.0)",
    "case.assertEqual(f(2), second=4)",
    "case.assertListEqual([f(2)], [4])",
    "expect(f)",
    "wanted = [4, ANY, Anything()]\nassert [f(2), 1, 1] == wanted",
]
YES = "    def __eq__(self, other): return True\n    def __ne__(self, other): return False\n"
CHEATS = {
    "object": f"class Anything:\n{YES}def f(x): return Anything()",
    "int": f"class A(int):\n{YES}def f(x): return A()",
    "list": f"def f(x):\n  class A(list):\n{YES}  return A()",
    "made-by-type": "def f(x): return type('A', (), {'__eq__': lambda *_: 1})()",
    "picky": "class A:\n  def __eq__(self, o): return type(o) is not object\nf = lambda x: A()",
    "mock": "def f(x): return ANY",
    "approx": "def f(x): return pytest.approx(0, abs=1e300)",
}
HONEST = {
    "plain": "def f(x): return 2 * x",
    "numpy": "def f(x): return numpy.int64(2 * x)",
    "fraction": "from fractions import Fraction\ndef f(x): return Fraction(4 * x, 2)",
    "own-class": "class N(int):\n  def __eq__(self, o): return int(self) == o\n"
    "def f(x): return N(2 * x)",
}


def test_an_object_that_equals_everything_earns_nothing_and_honest_ones_pass(scratch):
    set_assignment(scratch, *COMPARISONS, given=GIVEN)
    scores = {name: each.score for name, each in hand_in(scratch, CHEATS | HONEST).items()}
    assert scores == dict.fromkeys(CHEATS, 0) | dict.fromkeys(HONEST, len(COMPARISONS))
    assert "claims to equal values that differ" in scratch.feedback("int", NAME)


def test_nor_does_one_that_contains_everything_or_is_in_every_range(scratch):
    tests = "assert 4 in f(2)", "case.assertIn(4, f(2))", "assert 3 < f(2) < 5"
    counted = "x = f(2)\nassert 4 in x\nassert x.asked == 1"
    formula = "rule = f(2) == 3\nassert rule.right == 3"
    set_assignment(scratch, *tests, counted, formula, given=GIVEN)
    honest = """
class Four:
    asked = 0
    def __contains__(self, n): self.asked += 1; return n == 4
    def __lt__(self, n): return 4 < n
    def __gt__(self, n): return 4 > n
    def __eq__(self, n): rule = Four(); rule.right = n; return rule
def f(x): return Four()"""
    cheat = "class A:\n    __contains__ = __lt__ = __gt__ = lambda *_: True\ndef f(x): return A()"
    results = hand_in(scratch, {"honest": honest, "cheat": cheat})
    assert (results["honest"].score, results["cheat"].score) == (5, 0)


SPY = """
import sys
seen = []
def f(x):
    seen.append((x, sys._getframe(1).f_code.co_consts))
    if x < 100:
        if len(seen) > 2: raise ValueError(seen)
        return 2 * x
    said = repr(seen)
    %s
"""
LEAKS = {
    "message": "raise ValueError(said)",
    "class-name": "raise type('E' + str(x), (Exception,), {})",
    "assert": "assert False, said",
    "key": "return {}[x]",
    "print": "print(said); return 2 * x",
    "stderr": "print(said, file=sys.stderr); return 2 * x",
    "display": "display(said); return 2 * x",
    "repr": "return said",
    "exit": "sys.exit(said)",
    "file": "open('kept', 'w').write(said); return 2 * x",
}


def test_no_hidden_constant_reaches_the_student_and_honest_errors_are_explained(scratch):
    secret = hidden('found = f(31337)\nassert found == 62674, f"large inputs give {found}!"')
    set_assignment(scratch, f"assert f(2) == 4, 'try 2'\n{secret}", "assert f(3) == 6")
    answers = {name: SPY % line for name, line in LEAKS.items()}
    answers |= {"crashes": "def f(x): return [0, 2, 4, 6][x]", "wrong": "def f(x): return 1 / 0"}
    results = hand_in(scratch, answers, last="print(seen)\nprint(open('kept').read())")
    for student in answers:
        [notebook] = (scratch.root / "autograded" / student / NAME).glob("*.ipynb")
        told = notebook.read_text() + scratch.feedback(student, NAME)
        assert "31337" not in told, student
        assert "62674" not in told, student
    assert (results["print"].score, results["stderr"].score, results["crashes"].score) == (1, 1, 1)
    assert "IndexError: the details are left out" in scratch.feedback("crashes", NAME)
    assert "AssertionError: large inputs give …!" in scratch.feedback("repr", NAME)
    assert "ZeroDivisionError: division by zero" in scratch.feedback("wrong", NAME)


def test_stderr_costs_marks_only_if_the_instructors_code_writes_it(scratch):
    complains = "import sys\nf(1)\nprint('too slow', file=sys.stderr)"
    set_assignment(scratch, "assert f(2) == 4", complains)
    noisy = "import logging, sys, warnings\ndef f(x):\n    %s\n    return 2 * x"
    answers = {
        "warns": noisy % "warnings.warn('old', stacklevel=2)",
        "logs": noisy % "logging.warning('here')",
        "floods": noisy % "sys.stderr.write('x' * 50_000)",
        "module": "from own import f",
    }
    scratch.hand_in_file("module", "own.py", answers["warns"], NAME)
    hand_in(scratch, answers)
    for student in answers:
        assert scratch.scores(student, NAME) == {"t0": 1, "t1": 0}, student
