"""Code for the book's Python, under an older grader: graded rightly, or else held."""

import sys

import pytest

from backtrail.running.cells import Unreadable
from backtrail_course.authoring.built_in import lesson
from backtrail_course.copying.fingerprints import Codebase
from backtrail_course.grading.newer import rewriting
from backtrail_course.grading.newer.behaviours import behaviours_behind
from backtrail_course.grading.newer.names import may_use_newer
from backtrail_course.grading.newer.syntax import runnable
from backtrail_course.starting.samples import answers_with
from courses import FIRST, run
from plain_assignments import hand_in, set_assignment

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 12), reason="nothing here is newer")
RIGHT = answers_with(lesson(FIRST))

# Each sets `r`, to the value that Python 3.14 gives it.
SYNTAX = [
    ('d = ["1", "2"]\nr = f"<{"".join(d)}>"', "<12>"),
    (r'r = f"{"\n".join("ab")}\t{{x}}"', "a\nb\t{x}"),
    ('r = f"{1 +  # one }\n  2}!"', "3!"),
    ('r = f"{f"{f"{"x"!r}"}":>{"5"}}"', "  'x'"),
    ('r = f"{"a" = }|{"a"=:>2}|{"é"!a}"', "\"a\" = 'a'|\"a\"= a|'\\xe9'"),
    (r'r = Rf"\d\{"a"}" f"\N{DIGIT ONE}{"b"}" "{c}"', "\\d\\a1b{c}"),
    ('r = ("a"  # first\n     f"""\n"{"#" + """b"""}"\\\n"""\n)', 'a\n"#b"'),
    ('s = [1]\nr = f"{s} {s.pop() or ""} {s}"', "[1] 1 []"),
    ('r = f"{(n := len("ab"))}{n}{*"ab",}"', "22('a', 'b')"),
    ('r = f"{1!r }"', "1"),
    ('r = f"{1 = # one\n}"', "1 = \n1"),
    ("try:\n    [][0]\nexcept KeyError, IndexError:\n    r = 1", 1),
    ("try:\n    [][0]\nexcept* KeyError, IndexError:\n    r = 1", 1),
    ("type Tree[T] = list[\n    Later[T]]\nr = bool(Tree[int] | None), Tree.__name__", (1, "Tree")),
    ("type Row = list[int]; r = Row.__name__", "Row"),
    ("def f[\n    T: int, *Ts, **P\n](x):\n    return list[T]([x])\nr = f(1)", [1]),
    ("async def f[T = int](): pass\ndef g[T]():\n    T = 4\n    return T\nr = g()", 4),
    (
        "class A[T](list[T]): pass\nclass B[K, V = int](A[K], metaclass=type): pass\nr = B[str]()",
        [],
    ),
    ("from typing import NamedTuple\nclass P[T](NamedTuple):\n    x: int\nr = P[int](1).x", 1),
    (
        "from itertools import (\n    batched, chain)\nimport annotationlib\nr = [*chain('a')]",
        ["a"],
    ),
]


@pytest.mark.parametrize(("source", "value"), SYNTAX)
def test_newer_syntax_gives_the_same_value_on_the_same_lines(source, value):
    code = runnable(f"{source}\nlast = True")
    exec(code, variables := {"__name__": __name__})
    assert variables["r"] == value
    assert code.split("\n")[source.count("\n") + 1] == "last = True"


def test_a_real_error_or_a_magic_spoils_no_other_statement():
    kept = "%matplotlib inline\nprint(f'{1}'\nexcept A, B as e: pass\n"
    *same, last = runnable(f'{kept}r = f"{{"a"}}"').split("\n")
    assert same == kept.splitlines()
    assert eval(last.removeprefix("r = ")) == "a"


def test_code_that_overwhelms_libcst_needs_attention_and_harms_no_other():
    with pytest.raises(Unreadable, match=r"Python 3\.14"):
        runnable('f"{"a"}"' + " + 1" * 5000)
    assert eval(runnable('f"{"b"}"')) == "b"
    assert rewriting.rewritten("x = 1") == "x = 1"


def test_copies_in_newer_syntax_are_seen_through_their_renaming():
    code = 'def f[T](x: T):\n    y = f"{"".join(x)}"\n    return y'
    other = code.replace("x: T", "z").replace("(x)", "(z)").replace("[T]", "")
    assert len({Codebase([each], ["f"]).answer("f").digest for each in (code, other)}) == 1


def perms_with(line, before=""):
    return (
        f"{before}\n{RIGHT['perms'].replace('def perms', 'def real').replace('perms(', 'real(')}\n"
        + (f"def perms(s):\n    {line}\n    return real(s)")
    )


def test_a_chapter_is_graded_rightly_and_feedback_quotes_the_students_line(scratch):
    newer = perms_with('print(f"{"".join(s)}")').replace("def perms(s)", "def perms[T](s: Later)")
    newer = f"type Word = str\nclass Box[T]: pass\nEMPTY = Box[Word]()\n{newer}"
    newer = newer.replace("    print(", "    print(EMPTY, ")
    scratch.hand_in("notebook", scratch.notebook(perms=newer))
    scratch.hand_in_file("script", "a.py", "\n".join({**RIGHT, "perms": newer}.values()))
    scratch.hand_in("module", scratch.notebook(perms="import own\nperms = own.perms"))
    scratch.hand_in_file("module", "own.py", newer.replace("def real", "x: Later = 1\ndef real"))
    crash = 'return [f"{"".join(s)}"][1]'
    scratch.hand_in("crashes", scratch.notebook(perms=f"def perms(s):\n    {crash}"))
    borrows = 'import itertools\ndef perms(s):\n    return [f"{"".join(p)}" for p in %s]'
    scratch.hand_in("borrows", scratch.notebook(perms=borrows % "itertools.permutations(s)"))
    scores = {student: result.score for student, result in scratch.grade().items()}
    assert scores == {"notebook": 24, "script": 24, "module": 24, "crashes": 20, "borrows": 20}
    assert f"line 2, in perms: {crash}" in scratch.feedback("crashes")
    assert "itertools is not allowed" in scratch.feedback("borrows")


HELD = {
    "math.sumprod": perms_with("math.sumprod([1], [2])", "import math"),
    "copy.replace": perms_with("swap(s)", "from copy import deepcopy, replace as swap"),
    "heapq.heapify_max": perms_with("heapify_max([])", "from heapq import *"),
    "t-strings": perms_with('t"{s}"'),
    "compression": perms_with("from compression import zlib"),
    "int.is_integer": perms_with("len(s).is_integer()"),
    "replace(count=)": perms_with("'a'.replace('a', 'b', count=1)"),
    "map(strict=)": perms_with("map(str, s, strict=True)"),
    "Fraction.__format__": perms_with("f'{Fraction(1):.2f}'", "from fractions import Fraction"),
    "math.fma": perms_with("assert T[0]", "import math\nT = [0]\nT[0] = math.fma(1, 1, 1)"),
    "typing.override": perms_with("A", "import typing\nclass A:\n  @typing.override\n  def f(): 1"),
    "reduce(initial=)": perms_with("reduce(max, s, initial='')", "from functools import reduce"),
    "functools.Placeholder": perms_with(
        "R(3)", "from functools import partial, Placeholder as _\nR = partial(range, 0, _, 2)"
    ),
    "heapq.heappop_max": perms_with("abs([1])", "from heapq import heappop_max as abs"),
    "slices as keys": perms_with("{}[0:1] = s"),
    r"\z in a regular expression": perms_with(r"re.findall(r'.\z', s)", "import re"),
    "eval of a function's variable within a comprehension": perms_with("[eval(e) for e in 's']"),
    "operator.is_none": perms_with(
        "try: operator.is_none(s)\n    except Exception: return []", "import operator"
    ),
}
SCORED = {
    "typo": (perms_with("math.sumprd([1], [2])", "import math"), 20),
    "keyword-typo": (perms_with("'a'.replace('a', 'b', cont=1)  # count"), 20),
    "eval-typo": (perms_with("[eval(e) for e in 't']"), 20),
    "own-attribute": (perms_with("[].is_integer()"), 20),
    "unused": (perms_with("floor(1)", "from math import fma, floor\nprint(t'', fma)"), 24),
    "fallback": (perms_with("try: math.fma\n    except Exception: pass", "import math"), 24),
    "wrong-anyway": (perms_with("return []", "import math\nprint(math.sumprod([], []))"), 20),
    "forbidden-anyway": (perms_with("itertools.batched(s, 2)", "import itertools"), 20),
}


def test_a_newer_name_holds_a_mark_only_if_it_may_have_cost_it(scratch):
    students = {f"held{n}": name for n, name in enumerate(HELD)}
    for student, name in students.items():
        scratch.hand_in(student, scratch.notebook(perms=HELD[name]))
    for student, (perms, _) in SCORED.items():
        scratch.hand_in(student, scratch.notebook(perms=perms))
    results = scratch.grade()
    for student, name in students.items():
        assert results[student].after == (20, {"perms-check"}), name
        assert f"uses {name}, which the grader's Python 3.11 lacks" in results[student].lost[0]
    for student, (_, score) in SCORED.items():
        assert results[student].after == (score, set()), student
    exported = run(scratch.root, "backtrail", "export", FIRST, "--output", "marks.csv")
    assert exported.returncode == 0
    rows = {row.split(",")[0]: row for row in (scratch.root / "marks.csv").read_text().split("\n")}
    assert "awaiting" in rows["held0"]
    assert ".." not in exported.stdout + exported.stderr
    assert "awaiting" not in rows["typo"]


def test_an_instructors_own_tests_get_the_same_treatment(scratch):
    annotated = "assert f.__annotations__['x'] is int"
    set_assignment(scratch, "assert f(2) == 4", annotated, "assert 0")
    answers = {
        "lazy": "class Node:\n    def add(self, other: Node) -> Node: pass\n"
        'def f(x: int) -> Later: return int(f"{"4"}")',
        "held": "import math\ndef f(x: int): return math.sumprod([x], [2])",
        "held-above": "import math\nmath.sumprod([], [])\ndef f(x: int): return 4",
        "blank": "from functools import partial, Placeholder as _\nf = partial(pow, _, 2)",
        "wrong": "import math\ndef f(x: int): return 5\nmath.sumprod([], [])",
        "unused": "from itertools import batched\ndef f(x: int): return 4",
    }
    results = hand_in(scratch, answers)
    assert {student: result.after for student, result in results.items()} == {
        "lazy": (2, set()),
        "held": (1, {"t0"}),
        "held-above": (0, {"t0", "t1"}),
        "blank": (0, {"t0", "t1"}),
        "wrong": (1, set()),
        "unused": (2, set()),
    }


@pytest.mark.parametrize(
    "code",
    [
        "{slice(1): 1}",
        "import fractions; fractions.Fraction('1 / 2')",
        "import random; random.expovariate()",
        "import array; array.array[int]",
        "import types; types.SimpleNamespace({'a': 1})",
        "f'{0.5:.6_f}'",
    ],
)
def test_what_later_became_legal_is_known_by_its_error(code):
    with pytest.raises((TypeError, ValueError)) as raised:
        exec(code, {})
    assert may_use_newer([code])
    assert len(list(behaviours_behind(raised.value, sys._getframe()))) == 1
