"""The search for edits, on exercises as an instructor might write them."""

import random
from itertools import count

import pytest

from backtrail.core.contracts import Case
from backtrail.core.given_classes import given_classes
from backtrail.core.instances import Instance
from backtrail.core.mistakes import Mistake
from backtrail.core.tasks import Task
from backtrail.core.word_contracts import BestAnswer, SolversAnswers, SolversValue, ValidAnswer
from backtrail.diagnosis import examine, investigate
from backtrail.running.trial import try_cases
from backtrail.views.report_layout import as_text
from backtrail_course.authoring.answers import run_source

CELLS = count()
TRIANGLES = [Case((n,), expected=n * (n + 1) // 2) for n in range(8)]
SHORT_RANGE = (
    "def f(n):\n    total = 0\n    for i in range(n):\n        total += i * 1\n    return total\n"
)


def defined(*cells):
    variables = {"__name__": "__main__"}
    for cell in cells:
        run_source(cell, f"<edited cell {next(CELLS)}>", variables)
    return variables["f"]


def checked(fn, cases=TRIANGLES, contract=None):
    contract = contract or SolversValue()
    task = Task("own", "f", "", {"check": 1}, "", [], 0.3, contract, lambda part: cases)
    report = try_cases(fn, task, "check", cases)
    assert report.status == "failed"
    report.diagnosis = investigate(fn, task, report)
    return report


def test_it_gives_the_line_and_the_kind_but_not_the_fix():
    report = checked(defined(SHORT_RANGE))
    assert report.diagnosis.mistake is Mistake.OFF_BY_ONE
    assert "line 3, in f: for i in range(n):" in as_text(report)
    assert "+ 1" not in as_text(report)


def test_the_mended_function_can_be_run_on_other_inputs():
    fn = defined(SHORT_RANGE)
    mend, *_ = examined(fn).mends()
    with mend.in_force():
        assert fn(100) == 5050
    assert fn(100) == 4950


def test_the_fault_may_be_in_a_cached_helper_of_another_cell():
    helper = "from functools import cache\n@cache\ndef half(x):\n    return x // 3\n"
    fn = defined(helper, "def f(n):\n    return half(n * n + n)\n")
    assert checked(fn).diagnosis.place == ("half", 4, "return x // 3")
    assert [fn(n) for n in range(8)] == [(n * n + n) // 3 for n in range(8)]


def test_code_variables_and_chance_are_left_as_they_were():
    fn = defined(
        "import random\ncalls = []\n"
        + SHORT_RANGE.replace("    total = 0", "    total = 0; calls.append(random.random())")
    )
    task = Task("own", "f", "", {"check": 1}, "", [], 1, SolversValue(), lambda part: TRIANGLES)
    report = try_cases(fn, task, "check", TRIANGLES)
    home = fn.__globals__
    before = fn.__code__, dict(home), home["calls"][:], random.getstate()
    assert investigate(fn, task, report).place.line == 5
    assert (fn.__code__, home, home["calls"], random.getstate()) == before


def test_edits_on_different_lines_that_tie_give_no_line():
    fn = defined("def f(n):\n    a = n + 2\n    b = a + 3\n    return b\n")
    found = checked(fn, [Case((n,), expected=n + 6) for n in range(8)]).diagnosis
    assert found.place is None and "on line 2 or on line 3" in found.advice


def examined(fn, cases=TRIANGLES, others=()):
    task = Task("own", "f", "", {"check": 1}, "", [], 1, SolversValue(), lambda part: cases)
    return examine(fn, task, try_cases(fn, task, "check", cases), others)


def test_each_mend_is_offered_with_its_number_of_edits():
    fn = defined("def f(n):\n    return 1 if n > 4 else 0\n")
    cases = [Case((n,), expected=int(n > 3)) for n in (0, 1, 2, 4, 5, 6)]
    results = []
    for mend in examined(fn, cases).mends():
        with mend.in_force():
            results.append((mend.edits, fn(3), fn(4)))
    assert len(results) == 3 and results[0] == (1, 0, 1) and fn(4) == 0


def test_switching_a_cut_off_off_is_no_mend():
    source = """def f(n):
    total, most = 0, len("ten digits")
    for i in range(n + 1):
        if total > most:
            break
        total += i
    return total
"""
    found = examined(defined(source))
    assert (found.diagnosis, list(found.mends())) == (None, [])


def test_a_helper_that_passes_its_own_check_is_not_blamed():
    fn = defined("def after(n):\n    return n + 2\n", "def f(n):\n    return n * after(n) // 2\n")
    for step, may_be_blamed in [(2, False), (1, True)]:
        cases = [Case((n,), expected=n + step) for n in range(3)]
        own = Task(
            "own", "after", "", {"check": 1}, "", [], 1, SolversValue(), {"check": cases}.get
        )
        edited = {mend.made[0].places[0].function for mend in examined(fn, others=[own]).mends()}
        assert ("after" in edited) == may_be_blamed


def test_a_long_recursion_is_not_said_to_have_no_base_case():
    fn = defined("def f(n):\n    return n + f(n - 1) if n else 0\n")
    report = checked(fn, [*TRIANGLES, Case((6000,), expected=18_003_000)])
    assert report.diagnosis.mistake is Mistake.TOO_DEEP and not report.diagnosis.place


@pytest.mark.parametrize("pair", ["n, n * (n + 1) // 2", "divmod(n * (n + 1), 2)"])
def test_a_pair_where_one_of_its_values_is_wanted(pair):
    found = checked(defined(f"def f(n):\n    return {pair}\n")).diagnosis
    assert found.place.line == 2 and "only one of them" in found.advice


def test_two_slips_together():
    source = "def f(n):\n    if n < 4:\n        return n + 2\n    return n * 3\n"
    cases = [Case((n,), expected=n + 1 if n < 4 else n * 4) for n in range(9)]
    found = checked(defined(source), cases).diagnosis
    assert found.place.line in (3, 4) and "Two small changes" in found.advice


def test_few_cases_verify_only_a_likely_edit():
    fn = defined("def f(n):\n    m = n + 2\n    return n * m // 2\n")
    assert checked(fn, TRIANGLES[3:4]).diagnosis is None
    assert checked(fn, TRIANGLES[3:6]).diagnosis.place.line == 2
    fn = defined("def f(n):\n    m = sum(range(n + 1))\n    return n\n")
    assert checked(fn, TRIANGLES[3:6]).diagnosis is None
    assert checked(fn).diagnosis.place.line == 3


def test_any_valid_answer_will_do():
    contract = ValidAnswer(valid=lambda d, n: 1 < d < n and n % d == 0)
    cases = [
        Case((n,), expected=d) for n, d in [(3, None), (4, 2), (5, None), (6, 3), (9, 3), (15, 5)]
    ]
    fn = defined(
        "def f(n):\n    for d in range(2, n):\n        if n // d == 0:\n            return d\n"
    )
    assert checked(fn, cases, contract).diagnosis.place.line == 3


def test_a_missing_test_has_no_line():
    primes = [[p for p in (2, 3, 5, 7) if p <= n] for n in range(10)]
    cases = [Case((n,), expected=(len(some), some)) for n, some in enumerate(primes)]
    fn = defined("def f(n):\n    found = list(range(2, n + 1))\n    return found\n")
    text = as_text(checked(fn, cases, SolversAnswers()))
    assert "is not one of the answers" in text and "line" not in text


def test_a_crash_is_shown_as_a_fact_and_not_as_the_fault():
    text = as_text(checked(defined("def f(n):\n    return {}['sum'](n)\n")))
    assert "Stopped" in text and "Look at" not in text


def test_a_loop_whose_list_grows_is_not_said_to_repeat_itself():
    fn = defined(
        "def f(n):\n    i, seen = 0, []\n    while i < n:\n        seen.append(i)\n    return 0\n"
    )
    found = checked(fn).diagnosis
    assert found.mistake is Mistake.ENDLESS_LOOP and "which no turn changes" in found.advice


def test_code_that_opens_files_is_not_edited():
    assert (
        checked(defined(SHORT_RANGE.replace("total = 0", "total = 0 if f else open"))).diagnosis
        is None
    )


def test_a_none_that_is_returned_on_purpose_is_not_a_missing_return():
    source = "def f(n):\n    if n < 3:\n        return [0, 1, 3][n]\n    return None\n"
    assert checked(defined(source), TRIANGLES[:5]).diagnosis is None
    falls_off = defined(source.replace("    return None\n", ""))
    assert checked(falls_off, TRIANGLES[:5]).diagnosis.mistake is Mistake.NO_RETURN


def test_a_result_of_the_wrong_form_is_described_in_plain_words():
    for result in ("[n].reverse", "({0: [n], 1: [(n, [n])]}, [({n: [n]},)])"):
        text = as_text(checked(defined(f"def f(n):\n    return {result}\n"), TRIANGLES[3:4]))
        assert "It should return a number" in text
        assert "Opaque" not in text and " of lists" not in text


def test_a_default_argument_that_lasts_is_a_slip_that_can_be_mended():
    fn = defined("def f(n, kept=[]):\n    kept += range(n + 1)\n    return sum(kept)\n")
    found = examined(fn)
    assert found.diagnosis.mistake is Mistake.LEFTOVER_STATE
    with next(found.mends()).in_force():
        assert [fn(4), fn(4)] == [10, 10]


LINK = """class Link:
    def __init__(self, left, right):
        self.left, self.right = left, right
"""


@pytest.mark.parametrize(
    "slip", ["Link(link.right, link.right)", "Link(link.right, link.left + [0])"]
)
def test_a_slip_among_objects_that_print_alike(slip):
    def link(number, left, right):
        return Instance(number, "Link", {"left": [left], "right": [right]}, 2, 2)

    cases = [Case((link(1, n, 9),), expected=link(2, 9, n)) for n in range(6)]
    fn = defined(LINK, f"def f(link):\n    return {slip}\n")
    contract = SolversValue(classes=given_classes([fn.__globals__["Link"]]))
    assert checked(fn, cases, contract).diagnosis.place[:2] == ("f", 2)


STEPS = [Case((n,), expected=sorted([(n, 1), (n, -1), (n + 1, 0), (n - 1, 0)])) for n in range(6)]


@pytest.mark.parametrize("last", ["", "(1, 0)"])
def test_a_move_that_is_missing_from_a_global_table(last):
    source = f"MOVES = [(0, 1), (0, -1), (1, 0), {last}]\n"
    source += "def f(n):\n    return sorted((n + a, b) for a, b in MOVES)\n"
    assert "line 1, outside the function: MOVES" in as_text(checked(defined(source), STEPS))


def test_a_line_that_was_copied_with_its_variable():
    source = "def f(r, c):\n    top = r - r % 3\n    left = r - r % 3\n    return [top, left]\n"
    cases = [Case((r, 8 - r), expected=[r // 3 * 3, (8 - r) // 3 * 3]) for r in range(9)]
    assert checked(defined(source), cases).diagnosis.place.line == 3


def test_a_generator_that_returns_its_answer():
    source = """def f(n):
    if not n:
        return 0
    for total in f(n - 1):
        yield total + n
"""
    cases = [case._replace(expected=[case.expected]) for case in TRIANGLES]
    assert checked(defined(source), cases).diagnosis.place.line == 3


def test_a_base_case_is_missed_under_a_docstring_too():
    fn = defined('def f(n):\n    """Add up."""\n    return n + f(n - 1)\n')
    assert checked(fn).diagnosis.mistake is Mistake.NO_BASE_CASE


def test_state_that_is_left_over_is_blamed_where_it_is_made():
    fn = defined("kept = []\ndef f(n):\n    kept.extend(range(n + 1))\n    return sum(kept)\n")
    assert checked(fn).diagnosis.place == ("", 1, "kept = []")


def test_a_global_that_is_used_up():
    source = """LEFT = set(range(9))
def f(n):
    total = sum(i for i in LEFT if i <= n)
    LEFT.discard(n)
    return total
"""
    found = checked(defined(source)).diagnosis
    assert (found.mistake, found.place.line) == (Mistake.LEFTOVER_STATE, 4)


def test_a_value_in_another_form_blames_no_line():
    fn = defined("def f(n):\n    x = n - 4\n    return [x]\n")
    found = checked(fn, [Case((n,), expected=[str(n - 4)]) for n in range(8)]).diagnosis
    assert found.place is None and "line 2" in found.advice


def test_an_unused_argument_is_named_only_if_it_sets_the_failure_apart():
    fn = defined("def f(n, power):\n    return n\n")
    passing, failing = Case((2, 1), expected=2), Case((2, 7), expected=128)
    assert checked(fn, [passing, failing]).diagnosis.mistake is Mistake.UNUSED_ARGUMENT
    assert checked(fn, [Case((1, 7), expected=1), failing]).diagnosis is None


def test_a_lucky_order_does_not_mend_a_search_that_never_steps_back():
    source = """def f(n):
    taken = []
    for coin in range(1, 4):
        if sum(taken) + coin <= n:
            taken.append(coin)
    return taken if sum(taken) == n else None
"""
    answers = [[1], [2], [3], [1, 3], [2, 3], [1, 2, 3]]
    cases = [Case((sum(each),), expected=each) for each in answers]
    contract = ValidAnswer(valid=lambda taken, n: sum(taken) == n and max(taken) < 4)
    found = checked(defined(source), cases, contract).diagnosis
    assert not found or not found.place


def test_an_answer_that_is_not_the_best_is_not_said_to_be_ruled_out():
    contract = BestAnswer(valid=lambda coins, n: sum(coins) == n, cost=lambda coins, n: len(coins))
    cases = [Case((0,), expected=[]), Case((2,), expected=[2]), Case((1,), expected=[1])]
    fn = defined("def f(n):\n    return [1, 1] if n == 2 else None if n else []\n")
    found = checked(fn, cases, contract).diagnosis
    assert not found or found.mistake is not Mistake.OVER_PRUNING


def test_a_missing_undo_is_not_shown_where_the_next_turn_overwrites_it():
    source = """def f(n):
    bits = {}
    def go(i):
        if len(set(bits.values())) > 1:
            return 0
        if i == n:
            return 1
        total = 0
        for bit in range(3):
            bits[i] = bit
            total += go(i + 1)
        return total
    return go(0)
"""
    found = checked(defined(source), [Case((n,), expected=3) for n in range(1, 5)]).diagnosis
    assert found.mistake is Mistake.NO_UNDO and found.moment.say.endswith("2} after it.")
