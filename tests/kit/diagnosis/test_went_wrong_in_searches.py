"""The row `Went wrong` for searches: every clause is checked against what the fault really is."""

import ast
import re
from itertools import combinations_with_replacement, count, product
from random import Random

import pytest

from backtrail.core.contracts import Broken, Case, FindAll, FindOne
from backtrail.core.tasks import Task
from backtrail.core.word_contracts import BestAnswer, SolversAnswers
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.failed_run_replay import find_replay
from backtrail.diagnosis.went_wrong import find_wrong_step
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import run_source

FILES = count()


def report_on(source, contract, cases):
    """Return the function `solve`, its task, and its report with only this row explained."""
    names = {"__name__": "__main__"}
    run_source(source, f"<search {next(FILES)}>", names)
    fn = names["solve"]
    task = Task("own", "solve", "", {"check": 1}, "", [], 2, contract, lambda part: cases)
    report = try_cases(fn, task, "check", cases)
    if report.fault:
        evidence = Evidence(fn, task, report.case, report.fault)
        report.went_wrong = find_wrong_step(evidence)
    return fn, task, report


# The puzzle: one digit from each list, with no digit next to itself.
def rules(row, options):
    if len(row) != len(options) or any(d not in o for d, o in zip(row, options, strict=False)):
        yield Broken("each digit is from its list", "one is not")
    for at in range(1, len(row)):
        if row[at] == row[at - 1]:
            yield Broken("neighbours differ", f"positions {at - 1} and {at} do not")


def answers(options):
    return [list(row) for row in product(*options) if not any(rules(row, options))]


# Each style has a loop over OFFER, a test REFUSE of `d` after `last` at depth `i`, and an AFTER.
STYLES = {
    "append and pop": """
def solve(options):
    out, row = [], []
    def go(i, last):
        if i == len(options):
            out.append(row[:])
            return
        for d in OFFER:
            if REFUSE:
                continue
            row.append(d)
            go(i + 1, d)
            row.pop()
            AFTER
    go(0, None)
    return out
""",
    "an argument, and a generator": """
def solve(options):
    def go(row, i, last):
        if i == len(options):
            yield row
        else:
            for d in OFFER:
                if not (REFUSE):
                    yield from go(row + (d,), i + 1, d)
                    AFTER
    return [list(each) for each in go((), 0, None)]
""",
    "blanks, and a helper": """
def clashes(d, i, last):
    if REFUSE:
        return True
    return False

def fill(options, row, i, last, out):
    if i == len(options):
        out.append(list(row))
        return out
    for d in OFFER:
        if not clashes(d, i, last):
            row[i] = d
            fill(options, row, i + 1, d, out)
            row[i] = None
            AFTER
    return out

def solve(options):
    return fill(options, [None] * len(options), 0, None, [])
""",
    "a stack": """
def solve(options):
    out, todo = [], [([], 0, None)]
    while todo:
        row, i, last = todo.pop()
        if i == len(options):
            out.append(row)
            continue
        for d in OFFER:
            if REFUSE:
                continue
            todo.append((row + [d], i + 1, d))
            AFTER
    return out
""",
    "a dictionary in an object": """
class Search:
    def __init__(self):
        self.row, self.out = {}, []
    def go(self, options, i, last):
        if i == len(options):
            self.out.append(list(self.row.values()))
            return
        for d in OFFER:
            if not (REFUSE):
                self.row[i] = d
                self.go(options, i + 1, d)
                del self.row[i]
                AFTER

def solve(options):
    search = Search()
    search.go(options, 0, None)
    return search.out
""",
    "level by level": """
def solve(options):
    rows = [[]]
    for i in range(len(options)):
        longer = []
        for row in rows:
            last = row[-1] if row else None
            for d in OFFER:
                if REFUSE:
                    continue
                longer.append(row + [d])
                AFTER
        rows = longer
    return rows
""",
    "on the way back up": """
def solve(options, i=0, last=None):
    if i == len(options):
        return [[]]
    out = []
    for d in OFFER:
        if REFUSE:
            continue
        out += [[d] + rest for rest in solve(options, i + 1, d)]
        AFTER
    return out
""",
}
RIGHT = {"OFFER": "options[i]", "REFUSE": "d == last", "AFTER": "pass"}
FAULTS = {
    "refuses too much": ("REFUSE", "d == last or (i == {i} and d == {d})"),
    "refuses too little": ("REFUSE", "d == last and i != {i}"),
    "offers too little": ("OFFER", "options[i][: -1 if i == {i} else None]"),
    "stops early": ("AFTER", "if i == {i}: break"),
}


def pairs_in(text):
    found = re.findall(r"`([\w.]+) = ([^`]+)`", text)
    return {name: ast.literal_eval(value) for name, value in found}


def digits_in(state):
    return [d for d in (state.values() if isinstance(state, dict) else state) if d is not None]


def check_the_loss(say, options, result, depth):
    """The answer is right and lost, and the state and the next choice are the start of it."""
    answer = ast.literal_eval(re.search(r"the answer (\[.*?\])", say)[1])
    assert answer in answers(options) and answer not in result
    if state := re.match(r"With `[\w.]+ = ([^`]+)`", say):
        assert digits_in(ast.literal_eval(state[1])) == answer[:depth]
    if choice := re.search(r"goes on with (?:`.* = )?(\d)", say.partition(". ")[0]):
        assert int(choice[1]) == answer[depth]
    return answer


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("style", STYLES)
def test_each_clause_is_true_of_a_planted_fault(style, fault):
    rng, told = Random(f"{style} {fault}"), 0
    contract = FindAll(shape=[int], described="a row", rules=rules)
    for _ in range(6):
        options = [rng.sample(range(1, 5), 3) for _ in range(rng.randint(2, 3))]
        depth = rng.randrange(fault == "refuses too little", len(options))
        hole, text = FAULTS[fault]
        parts = RIGHT | {hole: text.format(i=depth, d=rng.choice(options[depth]))}
        source = re.sub("|".join(parts), lambda m, parts=parts: parts[m[0]], STYLES[style])
        line = STYLES[style].partition(hole)[0].count("\n") + 1
        cases = [Case((options,), expected=contract.expect(answers(options), ()))]
        fn, _, report = report_on(source, contract, cases)
        if not (step := report.went_wrong):
            continue
        told += 1
        say = step.say
        assert source.splitlines()[step.place.line - 1].strip() == step.place.text
        for test, held in re.findall(r"`([^`(]+)` was (true|false)", say):
            assert eval(test, pairs_in(say.partition(f"`{test}` was")[2])) is (held == "true")
        if fault == "refuses too little":
            wrong = report.fault.answer
            if state := re.match(r"With `[\w.]+ = ([^`]+)`", say):
                assert digits_in(ast.literal_eval(state[1])) == wrong[:depth]
            else:
                assert pairs_in(say)["i"] == depth
            taken = re.search(r"line \d+ took (?:`\S+ = )?(\d)", say)
            assert int(taken[1]) == wrong[depth] == wrong[depth - 1]
            assert re.search(r"row\.append|row \+|row\[i\] = d|\[d\] \+ rest", step.place.text)
            assert f"On line {line}," in say
            continue
        answer = check_the_loss(say, options, fn(options), depth)
        assert f"ine {line}" in say
        if fault == "offers too little":
            assert f"never offered `d = {options[depth][-1]}`" in say
        if "left the loop" in say:
            tried, untried = map(int, re.findall(r"`d = (\d)`", say))
            at = options[depth].index(tried)
            assert options[depth][at + 1] == untried and answer[depth] in options[depth][at + 1 :]
    assert told >= 4


def fewest_coins(kinds, amount):
    every = (list(c) for n in count() for c in combinations_with_replacement(kinds, n))
    return next(coins for coins in every if sum(coins) == amount)


COINS = BestAnswer(
    valid=lambda coins, kinds, amount: sum(coins) == amount and set(coins) <= set(kinds),
    cost=lambda coins, kinds, amount: len(coins),
)
PURSES = [Case(([1, 3, 4], n), expected=fewest_coins([1, 3, 4], n)) for n in range(1, 8)]
GREEDY = {
    "a test chooses": (
        """
def solve(kinds, amount):
    out = []
    for coin in sorted(kinds, reverse=True):
        while amount >= coin:
            amount -= coin
            out.append(coin)
    return out
""",
        "With `out = []`, line 7 took 4, and the run never stepped back to try without it. "
        "Another choice there leads to the answer [3, 3].",
    ),
    "no test chooses": (
        """
def solve(kinds, amount):
    out = []
    for coin in sorted(kinds, reverse=True):
        times, amount = divmod(amount, coin)
        out += [coin] * times
    return out
""",
        "With `out = []`, line 6 took 4, and the run never stepped back",
    ),
    "the first success is kept, and its base case is not to blame": (
        """
def solve(kinds, amount):
    if amount == 0:
        return []
    for coin in sorted(kinds, reverse=True):
        if coin <= amount:
            return [coin] + solve(kinds, amount - coin)
""",
        "line 7 left the loop at `coin = 4`, so it never tried `coin = 3`.",
    ),
}


@pytest.mark.parametrize("label", GREEDY)
def test_a_greedy_choice_is_told_as_one(label):
    source, said = GREEDY[label]
    assert said in report_on(source, COINS, PURSES)[2].went_wrong.say


def partitions(n, top):
    firsts = range(1, min(n, top) + 1)
    return [[k, *rest] for k in firsts for rest in partitions(n - k, k)] if n else [[]]


SUMS = [Case((n,), expected=(len(partitions(n, n)), partitions(n, n))) for n in range(1, 6)]
SEARCH = """
def solve(n):
    out, seen = [], set()
    def go(left, parts):
        {first}
        for k in range({top}, 0, -1):
            go(left - k, parts + [k])
    go(n, [])
    return out
"""
SAVE = "if left == 0: out.append(parts)"
FALLING = "min([left] + parts)"


@pytest.mark.parametrize(
    ("first", "top", "said"),
    [
        (
            SAVE,
            "left",
            "With `parts = [1]`, line 7 took 2, from `range(left, 0, -1)` on line 6. Until",
        ),
        ("out.append(parts)", FALLING, "Line 5 saved [], which is only the start of an answer"),
        (
            "if left == 0: out.append(sorted(parts, reverse=True))",
            "left",
            "tried `k = 2` and later `k = 1`. Both led to the same answer, and line 5 saved it",
        ),
        (
            "if left == 0 and len(parts) < 2: out.append(parts)",
            FALLING,
            "`parts` held all of the answer [1, 1]. Line 5 cut that off: `len(parts) < 2` was",
        ),
    ],
)
def test_an_exercise_with_no_rules(first, top, said):
    report = report_on(SEARCH.format(first=first, top=top), SolversAnswers(), SUMS)[2]
    assert said in report.went_wrong.say


ONE_ROW = FindOne(shape=[int], described="a row", rules=rules)
IN_THE_WAY_TWICE = """
def solve(options, row=()):
    if len(row) == len(options):
        return list(row)
    for d in options[len(row)]:
        if row and d <= row[-1]:
            continue
        if found := solve(options, row + (d,)):
            return found
"""
FALLING_ROW = [Case(([[5], [5, 4], [4, 3]],), expected=[5, 4, 3])]


def test_a_test_that_rightly_refuses_is_passed_over_for_the_one_that_does_not():
    step = report_on(IN_THE_WAY_TWICE, ONE_ROW, FALLING_ROW)[2].went_wrong
    assert step.say == (
        "With `row = (5,)`, the answer [5, 4, 3] goes on with 4. Line 6 cut that off: "
        "`d <= row[-1]` was true, with `d = 4` and `row[-1] = 5`."
    )


def test_a_right_test_is_not_blamed_for_the_break_under_it():
    source = IN_THE_WAY_TWICE.replace("d <= row[-1]", "d == row[-1]").replace("continue", "break")
    step = report_on(source, ONE_ROW, [Case(([[5], [5, 4]],), expected=[5, 4])])[2].went_wrong
    assert "line 7 left the loop at `d = 5`, so it never tried `d = 4`" in step.say


def test_a_choice_that_no_line_makes():
    source = """
def solve(n):
    out = []
    def go(left, parts):
        if left == 0:
            out.append(parts)
        elif left > 0:
            go(left - 1, parts + [1])
            go(left - 3, parts + [3])
    go(n, [])
    return out
"""
    cases = [Case((3,), expected=(3, [[1, 1, 1], [3], [1, 2]]))]
    assert report_on(source, SolversAnswers(), cases)[2].went_wrong.say == (
        "With `parts = [1]`, the answer [1, 2] goes on with 2. From there, the run only ever "
        "took 1 and 3."
    )


def test_the_replay_opens_at_the_step_and_draws_the_missed_branch():
    fn, task, report = report_on(IN_THE_WAY_TWICE, ONE_ROW, FALLING_ROW)
    recording, at, _ = find_replay(fn, task, report)
    step = recording.steps[at]
    assert recording.code[step.line].strip() == "if row and d <= row[-1]:"
    assert "goes on with 4" in step.say
    [marked] = [each for each in recording.steps if each.missed]
    assert marked.missed == ["4", "3"] and recording.nodes[marked.node].depth == 1


def test_the_function_is_left_as_it_was():
    fn, _, report = report_on(IN_THE_WAY_TWICE, ONE_ROW, FALLING_ROW)
    fresh = report_on(IN_THE_WAY_TWICE, ONE_ROW, [])[0]
    assert report.went_wrong and fn.__code__.co_code == fresh.__code__.co_code


def test_code_that_reaches_out_is_never_switched():
    source = IN_THE_WAY_TWICE.replace("return list(row)", "return list(row or open('x'))")
    assert report_on(source, ONE_ROW, FALLING_ROW)[2].went_wrong is None
