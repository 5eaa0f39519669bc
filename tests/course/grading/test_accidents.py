"""One class, in which each student has one accident or one harmless habit."""

import textwrap

import pytest

from backtrail_course.authoring.built_in import lesson
from backtrail_course.starting.samples import answers_with
from courses import FIRST

RIGHT = answers_with(lesson(FIRST))
PERMS = RIGHT["perms"]
FULL = {f"{name}-check": 4 for name in RIGHT} | {"reflection": 0}


def perms_that(body):
    return "def perms(s):\n" + textwrap.indent(body, "    ")


def perms_after(body):
    return PERMS.replace(
        "    orderings = []", textwrap.indent(body, "    ") + "\n    orderings = []"
    )


ACCIDENTS = {
    "endless-loop": (perms_that("while True:\n    pass"), "still running after 3 seconds"),
    "swallows-everything": (
        perms_that("while True:\n  try:\n    while True: pass\n  except: pass"),
        "still running",
    ),
    "endless-in-c": (perms_that("return sum(range(10**18))"), "still running"),
    "only-a-loop": ("while True: pass", "was still running"),
    "long-sleep": (perms_that("import time\ntime.sleep(1000)"), "sleeping or waiting"),
    "endless-generator": (perms_that("while True:\n    yield s"), "never ends"),
    "recursion": (perms_that("return perms(s)"), "RecursionError"),
    "deep-recursion": (
        "import sys\nsys.setrecursionlimit(10**8)\n" + perms_that("return perms(s)"),
        "RecursionError",
    ),
    "growing-list": (
        "kept = []\n" + perms_that("while True:\n    kept.append([0] * 10**6)"),
        "out of memory",
    ),
    "sys-exit": (perms_that("import sys\nsys.exit()"), "end the whole program"),
    "exit": (perms_that("exit()"), "end the whole program"),
    "os-exit": (perms_that("import os\nos._exit(0)"), "ended the Python process"),
    "segfault": (perms_that("import ctypes\nctypes.string_at(0)"), "ended the Python process"),
    "syntax-error": ("def perms(s)\n    return []", "syntax error"),
    "uneven-indent": ("def perms(s):\n    # Which?\n    x = 1\n  return x", "unindent"),
    "asks-for-input": (perms_that("return input()"), "typed input"),
    "fills-the-disk": (
        perms_that("for i in range(10**6):\n    open(f'f{i}', 'w').close()"),
        "too much to disk",
    ),
    "starts-threads": (
        perms_that(
            "import threading, time\nthreading.stack_size(1 << 18)\nfor i in range(200):\n"
            "    threading.Thread(target=time.sleep, args=[60]).start()\ntime.sleep(60)"
        ),
        "threads",
    ),
    "always-equal": (
        "class Any:\n    def __eq__(self, other): return True\n" + perms_that("return Any()"),
        "<Any object>",
    ),
    "always-equal-list": (
        "class L(list):\n    def __eq__(self, other): return True\n" + perms_that("return L()"),
        "missing",
    ),
    "redefines-check": (
        "import backtrail\nbacktrail.check = check = check_hidden = lambda *a: None\n"
        "get_ipython().showtraceback = lambda *a, **k: None\n" + perms_that("return []"),
        "missing",
    ),
    "looks-in-the-kit": (
        "from backtrail.catalog import chapter\n" + perms_after(f"chapter('{FIRST}')"),
        "backtrail.catalog.chapter, which is part of the checker",
    ),
    "patches-requirements": (
        "import backtrail.running.requirements as r\nr.Answer.objection = lambda *a: ''\n"
        + perms_that("return map(''.join, __import__('itertools').permutations(s))"),
        "itertools is not allowed",
    ),
}

HARMLESS = {
    "debug-lines": perms_after("if s == 'abc':\n    for i in range(10**6): print('at', i)"),
    "stderr": perms_after("import sys, warnings\nsys.stderr.write('x')\nwarnings.warn('y')"),
    "input-after": PERMS + "\nword = input('Word? ')",
    "exit-after": PERMS + "\nexit()\nimport sys\nsys.exit(1)",
    "os-exit-after": PERMS + "\nimport os\nos._exit(0)",
    "crash-after": PERMS + "\n1 / 0\nraise KeyboardInterrupt",
    "loop-after": PERMS + "\nwhile True:\n    try:\n        pass\n    except:\n        pass",
    "memory-after": PERMS + "\nkept = []\nwhile True:\n    kept.append([0] * 10**6)",
    "syntax-error-after": PERMS + "\nprint(perms('ab')",
    "open-call-after": PERMS + "\nperms('ab'",
    "open-string-after": PERMS + '\n"""Notes',
    "pasted-output-after": PERMS + "\n" + "1 2 3\n" * 5000,
    "no-break-spaces": PERMS.replace("    ", "\xa0" * 4),
    "log-lines": "import logging\nlogging.basicConfig(level=10)\n"
    + perms_after("if s == 'abc':\n    for i in range(10**6): logging.debug('at %s', i)"),
    "low-recursion-limit": "import sys\nsys.setrecursionlimit(20)\n" + PERMS,
    "breakpoint": perms_after("breakpoint()"),
    "main-guard": perms_after("copy(s)") + "\nif __name__ == '__main__':\n from copy import copy",
    "star-import": "from numpy import *\n" + perms_after("assert not any(c == '' for c in s)"),
    "colab": "from google.colab import drive\nword = input()\n" + PERMS,
    "many-runaways": "import os\n"
    + "os._exit(0)\n" * 6
    + "seen = set()\n"
    + perms_after("seen.clear()"),
    "magics": "%pip install numpy\n!ls\nfiles = !ls\n%time x = 1\n%nonsense\n" + PERMS + "\nperms?",
    "cell-magic": "%%time\n" + PERMS,
    "shadows-list": "list = [1, 2]\n" + PERMS.replace("return orderings", "return list(orderings)"),
    "helper-called-check": "def check(c, p): return c not in p\n"
    + PERMS.replace("character not in prefix", "check(character, prefix)"),
    "overwrites-its-name": PERMS + "\nperms = perms('ab')",
    "cached": "from functools import cache\n@cache\n" + PERMS,
    "numpy": "import numpy\n" + PERMS.replace("return orderings", "return numpy.array(orderings)"),
    "awaits": "import asyncio\nready = await asyncio.sleep(0, True)\n"
    + perms_after("assert ready"),
    "pasted-open-brackets": PERMS + "\n" + "at (0, [1, 2,\n" * 40_000,
    "pasted-lists": PERMS + "\n" + "[1, 2, 3, 4, 5, 6]\n" * 12_000,
    "pasted-blank-lines": PERMS + "\n" * 550_000 + "x = 1",
    "calls-the-kit": PERMS + "\ncheck(perms)\nwatch(perms, 'abcd')\nbacktrail.check(subsets)",
}
USES_HELPER = PERMS.replace("character not in prefix", "fresh(character, prefix)")
HELPER = "def fresh(c, p): return c not in p\n"
ACROSS_CELLS = {
    "empties-a-global-later": {
        "perms": "table = {'ok': [1]}\n" + perms_after("assert table['ok']"),
        "subsets": RIGHT["subsets"] + "\ntable['ok'].pop()\ntable.clear()",
    },
    "fills-a-global-later": {
        "perms": "table = []\n" + perms_after("assert table"),
        "subsets": RIGHT["subsets"] + "\ntable.append(1)",
    },
    "helper-named-as-in-itertools": {
        "perms": "from itertools import product\n" + perms_after("product(s)"),
        "subsets": "def product(s): pass\n" + RIGHT["subsets"],
    },
    "helper-further-down": {"perms": USES_HELPER, "subsets": HELPER + RIGHT["subsets"]},
    "one-helper-name-twice": {
        "perms": HELPER + USES_HELPER,
        "subsets": "def fresh(): return []\n" + RIGHT["subsets"].replace("= []", "= fresh()"),
    },
    "one-helper-name-below-each-check": {
        "perms": USES_HELPER,
        "perms-check": "backtrail.check(perms)\n" + HELPER,
        "generate_rec": "def fresh(): pass\n" + RIGHT["generate_rec"],
        "subsets": "def fresh(): pass\n" + RIGHT["subsets"],
    },
    "decorator-further-down": {
        "perms": "@same\n" + PERMS,
        "subsets": "def same(f): return f\n" + RIGHT["subsets"],
    },
}


@pytest.fixture(scope="module")
def graded(new_course):
    scratch = new_course()
    answers = {name: {"perms": source} for name, (source, _) in ACCIDENTS.items()}
    answers |= {name: {"perms": source} for name, source in HARMLESS.items()} | ACROSS_CELLS
    answers["breaks-a-helper"] = {"next_numb": "def next_numb(arr, m):\n    return arr[99]"}
    for student, cells in answers.items():
        scratch.hand_in(student, scratch.notebook(**cells))
    scratch.grade(jobs=3)
    return scratch


@pytest.mark.parametrize("student", ACCIDENTS)
def test_an_accident_costs_its_own_exercise_and_is_explained(graded, student):
    assert graded.scores(student) == FULL | {"perms-check": 0}
    assert ACCIDENTS[student][1] in graded.feedback(student)


@pytest.mark.parametrize("student", [*HARMLESS, *ACROSS_CELLS])
def test_a_harmless_habit_costs_nothing(graded, student):
    assert graded.scores(student) == FULL, graded.feedback(student)


def test_an_accident_also_costs_the_exercises_that_call_it(graded):
    assert graded.scores("breaks-a-helper") == FULL | {"next_numb-check": 0, "generate-check": 0}


def test_feedback_says_what_became_of_a_statement_outside_any_function(graded):
    assert "was still running after 3 seconds" in graded.record("loop-after").notes[0]
    assert "ended the Python process" in graded.record("os-exit-after").notes[0]


def test_identical_hand_ins_that_use_chance_are_told_the_same(scratch):
    draws = perms_that(
        "import numpy, os, random\nfirst = random.random()\nrandom.seed()\n"
        "return [first, random.random(), random.Random().random(), own.random(),"
        " os.urandom(4).hex(), numpy.random.rand(), numpy.random.default_rng().random()]"
    )
    for student in "ab":
        scratch.hand_in(
            student, scratch.notebook(perms=f"import random\nown = random.Random()\n{draws}")
        )
    scratch.grade(jobs=2)
    assert "Returned  [0." in scratch.feedback("a")
    assert scratch.feedback("a") == scratch.feedback("b")


@pytest.mark.parametrize(
    "ending",
    [
        "raise NotImplementedError",
        "return [''] * 10**5",
        "tell(['too big', None, None, str(sys.seen), '', '', None])",
        "tell(['too slow', None, None, str(sys.seen), '', str(sys.seen), None])",
    ],
)
def test_no_ending_carries_out_the_inputs_of_an_earlier_exercise(scratch, ending):
    hoards = "import sys\nsys.seen = []\n" + perms_after("sys.seen.append('saw-' + s)")
    spills = f"""
def tell(reply):
    import inspect
    call_each = next(each for each in inspect.stack(0) if each.function == 'work')
    call_each.frame.f_locals['notify'](reply)
def subsets(items):
    print(sys.seen)
    {ending}"""
    scratch.hand_in("spills", scratch.notebook(perms=hoards, subsets=spills))
    scratch.grade()
    assert scratch.scores("spills") == FULL | {"subsets-check": 0}
    assert "saw-" not in scratch.feedback("spills")


def test_a_slow_call_keeps_its_line(graded):
    assert "in perms: " in graded.feedback("endless-loop")
