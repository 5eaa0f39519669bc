import re
from pathlib import Path

import pytest

from backtrail.core.contracts import Case
from backtrail.core.values import plain
from backtrail.puzzles.declared import VOCABULARY, contract_from
from backtrail_course import exercise

ENDLESS = "lambda answer, n: all(True for _ in iter(int, 1) if answer == [0])"
RULES = "lambda answer, n: [Broken('it is short', 'it is not')] * (len(answer) > n)"
BEST = "'best', valid=lambda answer, n: sum(answer) == n, cost=lambda answer, n: len(answer)"
SUMMED = "'best', valid=lambda *_: True, cost=lambda answer, n: sum(answer), goal='least'"


@pytest.mark.parametrize(
    ("options", "solvers", "students", "fault"),
    [
        ("'value'", [1, (2, 3)], (1, [2, 3]), None),
        ("'value'", [1, 2], [2, 1], "value"),
        ("'value'", [1, 2], {1, 2}, "shape"),
        ("'value'", 3, None, "shape"),
        ("'value'", None, [], "value"),
        ("'value'", {"p": 0.3}, {"p": 0.1 + 0.2}, None),
        ("'value'", 0.3, 0.3001, "value"),
        ("'value'", 10**17, 10**17 + 1, "value"),
        ("'value'", 0.5, 10**300, "value"),
        ("'value', same=sorted", [1, 2], [2, 1], None),
        ("'value', same=sorted", [1, 2], 7, "shape"),
        ("'all'", [[1, 2], [3]], [(3,), (1, 2)], None),
        ("'all'", {"ab", "ba"}, ["ba", "ab"], None),
        ("'all'", [[1, 2], [3]], [[2, 1], [3]], "rule"),
        ("'all'", [[1, 2], [3]], [[3]], "missing"),
        ("'all'", [[1, 2], [3]], [[3], [3], [1, 2]], "duplicate"),
        ("'all'", [[1, 2]], ["12"], "shape"),
        ("'all'", [], None, "shape"),
        ("'all'", [], [[]], "rule"),
        ("'all'", [[n] for n in range(99)], [[n] for n in range(1, 100)], "rule"),
        ("'all', same=sorted", [[1, 2], [3]], [[2, 1], [3]], None),
        ("'all', same=sorted", [[1, 2]], [[2, 1], [1, 2]], "duplicate"),
        ("'all', same=sorted", [[1, 2]], [5], "shape"),
        ("'all', same=frozenset", [[1, 2]], [{2, 1}], None),
        ("'all', same=lambda a, b: a in (b, b[::-1])", [[1, 2]], [[2, 1]], None),
        ("'all', same=lambda a, b: a in (b, b[::-1])", [[1, 2]], [[2, 1], [1, 2]], "duplicate"),
        ("'all', same=lambda a, b: a in (b, b[::-1])", [[1, 2]], [[2, 2]], "rule"),
        ("'one', valid=lambda answer, n: sum(answer) == n", [2], [1, 1], None),
        ("'one', valid=lambda answer, n: sum(answer) == n", [2], [1], "rule"),
        ("'one', valid=lambda answer, n: sum(answer) == n", [2], None, "missing"),
        ("'one', valid=lambda answer, n: sum(answer) == n", [2], "2", "shape"),
        ("'one', valid=lambda answer, n: sum(answer) == n", [2], [[]], "rule"),
        ("'one', valid=lambda answer, n: True", None, [], "rule"),
        ("'one', valid=lambda answer, n: True", None, None, None),
        ("'one', valid=lambda answer, n: True", [2], [0] * 100_000, "too big"),
        (f"'all', rules={RULES}", [[2]], [[2], [0] * 100_000], "too big"),
        (f"'one', valid={ENDLESS}", [2], [0], "rule"),
        (f"'one', rules={RULES}", [2], [0, 0], None),
        (f"'one', rules={RULES}", [2], [0, 0, 0], "rule"),
        (f"'one', rules={RULES}", [2], 5, "shape"),
        ("'value', tolerance=0.01", [0.5, {1.0, 2.0}], [0.509, {1.001, 2}], None),
        ("'value', tolerance=0.01", 0.5, 0.52, "value"),
        ("'value', tolerance=0.01", {1.0, 2.0}, {1.0, 1.001}, "value"),
        ("'value', same=sorted, tolerance=0.01", [0.5, 1.5], [1.501, 0.499], None),
        ("'all', tolerance=0.01", [0.5, 1.5], [1.501, 0.499], None),
        ("'all', tolerance=0.01", [0.5, 1.5], [0.501, 0.499], "duplicate"),
        (f"{BEST}, goal='least'", [1, 1], (2, 0), None),
        (f"{BEST}, goal='least'", [1, 1], [1, 1, 0], "value"),
        (f"{BEST}, goal='least'", [1, 1], [2], "beats the solver"),
        (f"{BEST}, goal='least'", [1, 1], [3], "rule"),
        (f"{BEST}, goal='least'", [1, 1], None, "missing"),
        (f"{BEST}, goal='least'", None, None, None),
        (f"{BEST}, goal='least'", None, [3], "rule"),
        (f"{BEST}, goal='least'", None, [2], "beats the solver"),
        (f"{BEST}, goal='greatest'", [1, 1], [2], "value"),
        (f"{BEST}, goal='greatest'", [1, 1], [1, 1, 0], "beats the solver"),
        (SUMMED, [0.1, 0.2, 0.3], [0.3, 0.2, 0.1], None),
        (SUMMED, [0.1], [float("nan")], "value"),
        (SUMMED, [0.1], ["x"], "rule"),
    ],
)
def test_what_each_word_accepts(options, solvers, students, fault):
    contract = contract_from({"code": f"OPTIONS = dict(contract={options})"})
    case = Case((2,), expected=contract.expect(solvers, (2,)))
    found = next(contract.faults(case, students, case.args), None)
    assert (found and found.kind) == fault


def test_a_named_rule_is_quoted():
    contract = contract_from({"code": f"OPTIONS = dict(contract='all', rules={RULES})"})
    case = Case((1,), expected=contract.expect([[1]], (1,)))
    [fault] = contract.faults(case, [[1, 1]], case.args)
    assert fault.say == "[1, 1] breaks the rule that it is short: it is not."


def test_in_place_judges_the_arguments_and_may_change_input_does_not():
    for option, faults in (("in_place", 1), ("may_change_input", 0)):
        contract = contract_from({"code": f"OPTIONS = dict(contract='value', {option}=True)"})
        case = Case(([2, 1],), expected=contract.expect(None, ([1, 2],)))
        assert len(list(contract.faults(case, None, ([2, 2],)))) == faults


@pytest.mark.parametrize(
    ("solvers", "students", "fault"),
    [
        ((True, [1, 1]), (True, [2, 0]), None),
        ((True, [1, 1]), (True, [0, 0]), "rule"),
        ((True, [1, 1]), (False, [0, 0]), "missing"),
        ((True, [1, 1]), (None, [1, 1]), "value"),
        ((False, [0, 0]), (False, [0, 0]), None),
        ((False, [0, 0]), (False, [0, 1]), "value"),
        ((False, [0, 0]), (True, [1, 1]), "value"),
        ((None, [1, 1]), (None, [0, 2]), None),
        ((None, [1, 1]), (None, [0, 0]), "rule"),
        ((None, [0, 0]), (None, [0, 0]), None),
        (([1, 1], [1, 1]), ([0, 2], [0, 2]), None),
        (([1, 1], [1, 1]), ([0, 2], [0, 0]), "value"),
    ],
)
def test_any_valid_completion_in_place(solvers, students, fault):
    options = "contract='one', in_place='row', answer_at=1, valid=lambda a, n, row: sum(a) == n"
    contract = contract_from({"code": f"OPTIONS = dict({options})"})
    case = Case((2, [0, 0]), expected=contract.expect(solvers[0], (2, solvers[1])))
    found = next(contract.faults(case, students[0], (2, students[1])), None)
    assert (found and found.kind) == fault


def test_valid_cannot_spoil_the_case():
    code = "OPTIONS = dict(contract='one', valid=lambda answer, items: items.pop() == answer)"
    case = Case(([1],), expected=1)
    assert [list(contract_from({"code": code}).faults(case, 1, case.args)) for _ in "ab"] == [
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (lambda: (yield 1), None),
        (lambda: (n for n in [1]), None),
        (lambda: (yield 2), "is not one of the answers"),
        (lambda: [1], "asks for a generator"),
        (lambda: iter([1]), "asks for a generator"),
        (lambda: None, "asks for a generator"),
    ],
)
def test_where_a_generator_is_asked_for_nothing_else_will_do(answer, fault):
    contract = contract_from({"code": "OPTIONS = dict(contract='all', generator=True)"})
    case = Case((), expected=contract.expect([1], ()))
    found = next(contract.faults(case, plain(contract.invoke(answer, ())), ()), None)
    assert fault in found.say if fault else found is None


def test_a_generator_that_changes_what_it_has_yielded_is_seen_as_its_caller_sees_it():
    def careless():
        chosen = [1]
        yield chosen
        chosen.pop()

    contract = contract_from({"code": "OPTIONS = dict(contract='all', generator=True)"})
    assert plain(contract.invoke(careless, ())) == [[]]
    assert contract.spell("careless", ()) == "list(careless())"


def test_a_contract_in_a_notebook_has_every_name_that_its_author_could_import():
    assert set(exercise.__all__) - set(VOCABULARY) == {"Exercise", "Variant", "Wrong"}


def test_the_guides_contract_hands_over_a_source_of_chance():
    guide = (Path(__file__).parents[3] / "docs/reference/authoring.md").read_text("utf-8")
    [rolls] = re.findall(r"^class Rolls.*?(?=^```)", guide, re.M | re.S)
    code = f"from random import Random\n{rolls}\nOPTIONS = dict(contract=Rolls())"
    contract = contract_from({"code": code})
    rolled = [contract.invoke(lambda dice, rng: dice * rng.random(), (2, s)) for s in (7, 7, 8)]
    assert rolled[0] == rolled[1] != rolled[2]
    assert contract.spell("roll", (2, 7)) == "from random import Random; roll(2, Random(7))"
