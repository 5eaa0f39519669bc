"""The session and the limiter in real Pyodide. One run of it answers every test's requests."""

import pytest

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from under_node import Page, replies_to, request

CHECKERS, FIRST = lesson("02-checkers"), lesson("01-enumeration")
PERMS = source_of(FIRST.exercise("perms"))
LIMITED = """\
from backtrail.running.limits import TimeUp, run_limited
def work():
    {}
try:
    print(run_limited(work, 0.02), end="")
except TimeUp as stopped:
    mine = [frame.f_code.co_name for frame, _ in stopped.stack if frame.f_globals is globals()]
    print("stopped in", mine[1], end="")
"""
RUNAWAYS = {
    "loop": "while True: pass",
    "bare except": "while True:\n        try:\n            while True: pass\n        except: pass",
    "caught once": "try:\n        while True: pass\n    except BaseException: return 1",
    "inner limit": "run_limited(lambda: [0 for _ in iter(int, 1)if _], 100)",
    "regular expression": "import re; re.match('(a*)*b', 'a' * 60)",
}
ENDLESS = {
    "plain": "def matches(p, t):\n    return matches(p, t)",
    "cached": "import functools\n@functools.cache\ndef matches(p, t):\n    return matches(p, t)",
    "limit raised": "import sys\nsys.setrecursionlimit(9999)\nmatches = lambda p, t: matches(p, t)",
    "any": "def matches(p, t):\n    return any(matches(p, t) for _ in 'a')",
    "yield from": "def ways():\n    yield from ways()\ndef matches(p, t):\n    return any(ways())",
    "for": "def ways():\n    for w in ways(): yield w\ndef matches(p, t):\n    return any(ways())",
}
DEEP = {  # Node 20 calls C through JavaScript, which leaves it less room there than a browser has
    "plain": ("def f(n): return n and 1 + f(n - 1)", 2900),
    "generator": (
        "def g(n):\n    if n: yield from g(n - 1)\n    yield\nf = lambda n: len([*g(n)]) - 1",
        1400,
    ),
    "cached": ("import functools\n@functools.cache\ndef f(n): return n and 1 + f(n - 1)", 1400),
    "sum": ("def f(n): return n and 1 + sum(f(n - 1) for _ in 'a')", 50),
}


def alone(*sources, action="run"):
    *earlier, cell = ({"key": f"cell {n}", "source": text} for n, text in enumerate(sources, 1))
    return request(action, earlier, cell)


def requests():
    page, first = Page(CHECKERS), Page(FIRST)
    for exercise in CHECKERS.exercises:
        for number, variant in enumerate(exercise.right):
            edit = {exercise.name: source_of(exercise, variant)}
            yield ("right", exercise.name, number), page.checks(exercise.name, **edit)[0]
    for name, body in RUNAWAYS.items():
        yield ("runaway", name), alone(LIMITED.format(body))
    yield "in time", alone(LIMITED.format("return 7"))
    for name, source in ENDLESS.items():
        yield ("endless", name), page.checks("matches", matches=source)[0]
    for name, (source, depth) in DEEP.items():
        yield ("deep", name), alone(f"{source}\nf({depth})")
    crashing = "def can_extend(prefix, length):\n    room = length\n    return room / 0"
    yield "earlier answer", page.checks("balanced", can_extend=crashing)[0]
    yield "syntax", alone("x = 1\ndef f(:\n    pass")
    yield "trouble", alone("kept = 1\nlost = 1 / 0\nalso = 2", "print(kept, also)\nlost")
    yield "defined", alone("helper = 1", "helper")
    yield "deleted", alone("other = 1", "helper")
    yield (
        "markup",
        alone("class A:\n    def _repr_mimebundle_(s): return {'text/html': '<b>'}\nA()"),
    )
    yield "flood", alone("for n in range(100_000): print(n)")
    yield "input", alone("input()")
    yield "exit", alone("exit()")
    slider = alone("import backtrail\nbacktrail.explore(lambda n=2: n * n, n=range(5))")
    yield "slider", slider
    yield "slid", slider | {"picks": [[4]]}
    plot = next(key for key, source in page.sources.items() if "plot_growth" in source)
    yield "plot", page.run(plot)
    wrong = "def are_valid(s):\n    from collections import Counter\n    return bool(Counter(s))"
    yield "wrong", page.checks("are_valid", are_valid=wrong)[0]
    yield "watch", page.watch("are_valid", are_valid=wrong) | {"failedOn": 0}
    yield "watch afresh", page.watch("are_valid") | {"failedOn": 10**6}
    yield (
        "not started",
        page.checks("are_valid", are_valid="def are_valid(s): raise NotImplementedError")[0],
    )
    ways = "[c + p for c in s[:1] for p in perms(s.replace(c, ''))]"
    short = f"def perms(s):\n    return {ways} if s else ['']"
    yield "lost answer", first.checks("perms", perms=short)[0]
    shuffled = "import random\ndef f(n):\n    random.shuffle([1, 2])\n    return n and f(n - 1)"
    yield (
        "library's functions",
        alone(
            f"{shuffled}\nfrom backtrail.tracing.tracer import capture\n"
            "[each.name for each in capture(f, [2]).functions]"
        ),
    )
    borrowed = "def perms(s):\n    return list(map(''.join, it.permutations(s)))"
    edits = {"handshakes": "import itertools as it", "perms": borrowed}
    yield "requirement", first.checks("perms", **edits)[0]
    pasted = {name: source.replace(" ", "\xa0") for name, source in edits.items()}
    yield "pasted requirement", first.checks("perms", **pasted)[0]
    yield "pasted", alone("def\xa0f():\n\xa0\xa0return 1", "print(f(),\xa0f())")
    for turn in (1, 2):
        yield ("top-level list", turn), alone("seen = []", "seen.append(1)\nlen(seen)")
    memo = "memo = {}\ndef kept(key, work): return memo.setdefault(key, work())"
    below = PERMS.replace("def perms", "def helper")
    for turn, result in enumerate(["helper(s)", "[]", "helper(s)"]):
        source = f"{below}\ndef perms(s): return kept(s, lambda: {result})"
        yield ("memo", turn), first.checks("perms", handshakes=memo, perms=source)[0]
    helped = "def perms(s): return helper(s)"
    yield "helper below", first.checks("perms", perms=helped, subsets=below)[0]
    yield "redefined below", first.checks("perms", subsets="def perms(s): return []")[0]
    yield "table", first.run(list(first.sources)[-1], perms=helped, subsets=below)
    yield "test after an error", alone("1 / 0\nlate = 1", "assert late", action="test")
    yield "greedy", alone("size = 10**9", "big = [0] * size", "1")
    yield "mended", alone("size = 2", "big = [0] * size", "big")
    yield "quoted space", alone("ord('\xa0')")


@pytest.fixture(scope="module")
def replies(modules):
    names, asked = zip(*requests(), strict=True)
    return dict(zip(names, replies_to(modules, asked), strict=True))


@pytest.fixture
def shown(replies):
    """For a request's name, its outputs of one kind."""
    return lambda name, kind: [each for each in replies[name]["outputs"] if each["kind"] == kind]


@pytest.fixture
def text(shown):
    return lambda name, kind: "".join(each["text"] for each in shown(name, kind))


def test_kept_right_answers_pass(replies, shown):
    names = [name for name in replies if name[0] == "right"]
    assert len(names) >= 8
    assert [name for name in names if shown(name, "report")[0]["status"] != "passed"] == []


@pytest.mark.parametrize("name", RUNAWAYS)
def test_the_limiter_stops_code_and_knows_where_it_was(text, name):
    assert text(("runaway", name), "printed") == "stopped in work"


def test_code_runs_as_usual_after_a_runaway(text):
    assert text("in time", "printed") == "7"


@pytest.mark.parametrize("name", ENDLESS)
def test_endless_recursion_gets_a_report(shown, name):
    [report] = shown(("endless", name), "report")
    assert report["status"] == "failed" and "RecursionError" in report["html"]


@pytest.mark.parametrize("name", DEEP)
def test_deep_recursion_returns(text, name):
    assert text(("deep", name), "value") == str(DEEP[name][1])


def test_the_faulty_line_is_found_in_its_own_cell(shown):
    assert shown("earlier answer", "report")[0]["mark"] == ["can_extend", 3]
    assert shown("syntax", "error")[0]["mark"] == ["cell 1", 2]


def test_an_error_above_spares_the_rest_of_its_cell_and_is_named(shown, text):
    assert text("trouble", "printed") == "1 2\n"
    [trouble] = shown("trouble", "trouble")
    assert trouble["key"] == "cell 1"
    assert trouble["text"].startswith("line 2 stopped with ZeroDivisionError")


def test_nothing_carries_over_from_one_run_to_the_next(shown, text):
    assert [text(("top-level list", turn), "value") for turn in (1, 2)] == ["1", "1"]
    found = [shown(("memo", turn), "report")[0]["status"] for turn in range(3)]
    assert found == ["passed", "failed", "passed"]


def test_a_check_sees_the_whole_page_as_the_grader_does(shown, text):
    assert shown("helper below", "report")[0]["status"] == "passed"
    assert shown("redefined below", "report")[0]["status"] == "failed"
    assert shown("table", "html")[0]["html"].count("not started") == 1
    assert text("test after an error", "error").startswith("NameError")


def test_an_experiment_that_ran_away_is_tried_again_once_it_matters(text):
    assert (text("greedy", "value"), text("mended", "value")) == ("1", "[0, 0]")


def test_a_name_goes_with_the_code_that_made_it(text):
    assert text("defined", "value") == "1"
    assert text("deleted", "error").startswith("NameError")


def test_what_a_student_shows_stays_text_and_is_limited(replies, text):
    assert [each["kind"] for each in replies["markup"]["outputs"]] == ["value"]
    assert len(text("flood", "printed")) == 20_000 and "left out" in text("flood", "notice")


def test_input_and_exit_end_only_the_cell(text):
    assert "write the value in the cell" in text("input", "error")
    assert text("exit", "error").startswith("SystemExit")


def test_a_slider_redraws(shown, text):
    assert (shown("slider", "choices")[0]["picked"], text("slider", "value")) == ([2], "4")
    assert (shown("slid", "choices")[0]["picked"], text("slid", "value")) == ([4], "16")


def test_a_plot_comes_as_data_with_the_readers_own_line(shown):
    mine = shown("plot", "chart")[0]["chart"]["series"][-1]
    assert mine["label"] == "reference = your balanced" and mine["ys"][0] > 0


def test_a_lost_answer_is_followed(shown):
    [report] = shown("lost answer", "report")
    assert "Went wrong" in report["html"] and "never offered" in report["html"]


def test_watch_opens_on_the_input_that_went_wrong(shown):
    [choices] = shown("watch", "choices")
    assert choices["controls"][0]["labels"][choices["picked"][0]] == "are_valid('')"
    assert shown("watch", "player")
    assert [shown(name, "checked")[0]["failedOn"] for name in ("wrong", "not started")] == [0, None]
    [choices] = shown("watch afresh", "choices")
    assert choices["controls"][0]["labels"][choices["picked"][0]] == "are_valid('[][]')"


def test_a_trace_stays_out_of_the_standard_library(text):
    assert text("library's functions", "value") == "['f']"


@pytest.mark.parametrize("name", ["requirement", "pasted requirement"])
def test_a_requirement_is_judged_across_cells(shown, name):
    assert "itertools is not allowed" in shown(name, "report")[0]["html"]


def test_no_break_spaces_are_read_as_the_grader_reads_them(text):
    assert text("pasted", "printed") == "1 1\n"
    assert text("quoted space", "value") == "160"
