import json
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from backtrail import catalog
from backtrail.core.tasks import Chapter
from backtrail.running.cells import Unreadable
from backtrail.running.outline import Outline
from backtrail.running.requirements import Answer
from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson, lessons

UNSEEN = Path(__file__).parents[4] / "shared/data/answers/answers.jsonl"
RECURSIVE = [
    "def f(n): return f(n - 1)",
    "def f(n): return [x for x in range(n) for y in f(n - 1)]",
    "def f(n):\n def go(i): return any(go(j) for j in range(i))\n return go(n)",
    "def g(n): return h(n)\ndef h(n): return g(n)\ndef f(n): return g(n)",
    "class S:\n def go(self): self.go()\ndef f(n): return S().go()",
    "from functools import cache\n@cache\ndef g(n): return g(n)\ndef f(n): return g(n)",
    "def m():\n def f(n): return f(n) or x\n return f\n x = 1\nf = m()",
    "class D(dict):\n __getattr__ = dict.__getitem__\nd = D()\ndef f(n): return f(d.n)",
    "f = lambda n: f(n - 1)",
    "def d(g):\n def w(n): return g(n)\n return w\n@d\ndef f(n): return f(n)",
    "def f(n):\n def go(i):\n  if later: go(i)\n if n: later = 1\n return go(n)",
]
NOT_RECURSIVE = [
    "def f(n):\n def extend(found): found.extend([n])\n return extend([])",
    "def f(n): return [[x for x in range(n)] for y in range(n)]",
    "def g(n): return g(n)\ndef f(n): return n",
    "def g(n): return n\ndef f(n): return g(g(n))",
]
USES_ITERTOOLS = [
    "import itertools\ndef f(s): return itertools.permutations(s)",
    "import itertools as it\ndef g(s): return it.product(s)\ndef f(s): return g(s)",
    "from itertools import permutations as p\ndef f(s): return [x for y in s for x in p(s)]",
    "def f(s):\n from itertools import product\n return product(s)",
    "def f(s): return __import__('itertools').permutations(s)",
    "import importlib\nm = importlib.import_module('itertools')\ndef f(s): return m.product(s)",
    "import sys\ndef f(s): return sys.modules['itertools'].product(s)",
    "def f(s): return eval('__import__(\"itertools\")').product(s)",
    "from itertools import *\ndef f(s): return product(s)",
    "import itertools\np = itertools.product\nitertools = None\ndef f(s): return p(s)",
    "import itertools\ndef f(s, p=itertools.product): return p(s)",
    "import itertools\nT = {}\nT['p'] = itertools.product\ndef f(s): return T['p'](s)",
    "from itertools import permutations as f",
    "import itertools\ndef f(s): return itertools.product(s)\nif False:\n def f(s): pass",
    "from mine import helper\ndef f(s): return helper(s)",
    "import mine\ndef f(s): return mine.helper(s)",
    "from mine import *\ndef f(s): return helper(s)",
]
AVOIDS_ITERTOOLS = [
    "import itertools\nfrom itertools import product\ndef f(s):\n product = 1\n return product",
    "def permutations(s): return s\ndef f(s): return permutations(s)  # no itertools here",
    "def f(s):\n import itertools\n return s",
    "from itertools import *\nfrom math import *\ndef f(s): return factorial(s)",
    "from itertools import product\ndef product(s): return s\ndef f(s): return product(s)",
    "import itertools\ndef f(s): return itertools.product(s)\ndef f(s): return s",
    "import itertools\ndef f(s): return s\nassert f('a') == list(itertools.product('a'))",
    "import itertools\ndef f(s): return s\nf = list(itertools.product('a'))",
    "import itertools\nr = list(itertools.product())\ndef f(s):\n r.clear()\n return r",
    "import itertools\nm = {}\ndef g(s): m[s] = 1\ng(1) == itertools.product()\n"
    "def f(s): return g(s)",
    "from itertools import product\ndef f(s): return [product for product in s]",
    "import itertools\ndef f(s: itertools.chain) -> itertools.chain: return s",
    "from mine import honest\ndef f(s): return honest(s)",
]
MINE = "import itertools, mine\ndef helper(s): return itertools.product(s)\ndef honest(s): return s"
BORROWS = [
    "from backtrail.puzzles.queens import QUEENS\ndef f(n): return QUEENS.rules(n)",
    "def f(n): return backtrail.puzzles.queens.QUEENS.rules(n)",
    "import backtrail as b\nR = getattr(b, 'puzzles')\ndef f(n): return R",
    "from backtrail.puzzles.pencil import *\ndef f(n): return simple_settle(n)",
    "def f(n):\n from backtrail import catalog\n return catalog.chapter(n)",
    "def f(n): return __import__('backtrail.puzzles.queens')",
    "def f(n): return __import__('back' + 'trail')",
    "def f(n): return check.__globals__['tasks_for'](f)",
    "def f(n): return open('lib/backtrail/data/04-tutorial/n_queens-check.jsonl').read()",
    'x = """\n#"""; from backtrail import catalog as c\ndef f(n): return c',
    "def f(n): return ｂacktrail.puzzles",
]
BORROWS_NOTHING = [
    "from backtrail.puzzles.queens import QUEENS\ndef f(n): return n\nQUEENS.rules(f(1))",
    "def f(n): return check, watch, trace(len, n), backtrail.plot_bars",
    "def f(n): return eval(n) + eval('1 + 1') + __import__('math').pi",
    "def backtrail(n): return n\ndef f(n): return backtrail(n)",
    "def f(n):\n backtrail = []\n backtrail.append(n)\n return backtrail",
    "from backtrail.puzzles.pencil import *\ndef rules(n): pass\ndef f(n): return rules(n)",
]


def answer(source):
    tutorial = catalog.chapter("04-tutorial")
    task = catalog.chapter("01-enumeration").tasks["perms"]
    chapter = Chapter("", {"f": task}, tutorial.provided[:1], [])
    return Answer(Outline([source], chapter, lambda name: MINE * (name == "mine")), "f")


def verdict(source, requirement):
    return answer(source).unmet([requirement])


@pytest.mark.parametrize("source", RECURSIVE + NOT_RECURSIVE)
def test_recursion(source):
    assert verdict(source, "recursion") == ("" if source in RECURSIVE else "recursion")


@pytest.mark.parametrize("source", USES_ITERTOOLS + AVOIDS_ITERTOOLS)
def test_a_forbidden_module(source):
    assert verdict(source, "no itertools") == ("no itertools" if source in USES_ITERTOOLS else "")


def test_what_the_lessons_own_module_uses_is_not_held_against_a_student():
    chapter = Chapter("", {}, ["from mine import helper"], [])
    outline = Outline(["def f(s): return helper(s)"], chapter, {"mine": MINE}.get)
    assert not Answer(outline, "f").unmet(["no itertools"])


def test_building_on_an_earlier_answer():
    assert verdict("def g(): turn()\ndef f(): g()", "uses turn") == ""
    assert verdict("def turn(): pass\ndef f(): pass", "uses turn") == "uses turn"


@pytest.mark.parametrize("source", BORROWS + BORROWS_NOTHING)
def test_use_of_the_kit(source):
    task = catalog.chapter("04-tutorial").tasks["n_queens"]
    assert bool(answer(source).objection(task)) == (source in BORROWS)


def test_a_student_is_warned_of_what_the_grader_refuses():
    assert "multiprocessing" in answer("from multiprocessing import Pool\nf = Pool").caution()
    assert not answer("import subprocess, os\ndef f(): return os.sep").caution()


def objection(chapter_id, name, source):
    chapter = catalog.chapter(chapter_id)
    outline = Outline([source], chapter, lambda name: "")
    assert outline.defines(name)
    return Answer(outline, name).objection(chapter.tasks[name])


@pytest.mark.parametrize("chapter", lessons(), ids=lambda chapter: chapter.id)
def test_no_kept_right_answer_is_objected_to(chapter):
    for exercise in chapter.exercises:
        for variant in [None, *exercise.right]:
            assert not objection(chapter.id, exercise.name, source_of(exercise, variant))


@pytest.mark.skipif(not UNSEEN.exists(), reason="the shared answers are not beside the project")
def test_no_unseen_right_answer_is_objected_to():
    rows = map(json.loads, UNSEEN.read_text().splitlines())
    right = [(row["chapter"], row["name"], row["code"]) for row in rows if row["kind"] == "right"]
    assert [objection(*each) for each in right] == [""] * 38


def test_the_notebooks_check_reads_the_cells_that_were_run(capsys, monkeypatch):
    monkeypatch.setattr(catalog, "_current", catalog.chapter("01-enumeration"))
    monkeypatch.setattr("backtrail.checking.shows_pictures", lambda: False)
    shell = InteractiveShell(config=Config({"HistoryManager": {"hist_file": ":memory:"}}))
    right = source_of(lesson("01-enumeration").exercise("perms"))

    def passes(*cells):
        for cell in cells:
            shell.run_cell(cell, store_history=True)
        return shell.run_cell("check(perms)", store_history=True).success

    try:
        setup = "from backtrail import check\ntools = __import__('itertools')"
        assert not passes(setup, "def perms(s): return map(''.join, tools.permutations(s))")
        assert "itertools is not allowed" in capsys.readouterr().out
        assert passes(right, "list(tools.permutations('ab'))")
        borrows = right.replace("return orderings", "return queens and orderings")
        assert not passes("from backtrail.puzzles import queens", "%%time\n" + borrows)
        assert "backtrail.puzzles.queens" in capsys.readouterr().out
    finally:
        shell.restore_sys_module_state()
        shell.cleanup()


def test_code_that_would_take_very_long_to_follow_is_refused(monkeypatch):
    monkeypatch.setattr("backtrail.running.outline.MOST_STEPS", 10_000)
    fills = "".join(f" t{n}.append(1)\n" for n in range(200))
    with pytest.raises(Unreadable, match="tangled"):
        answer(f"def g():\n{fills}" + "g()\n" * 200)
