from fnmatch import fnmatchcase
from itertools import product
from math import comb
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail import trace
from backtrail.puzzles.brackets import BALANCED
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.chapters.ch02_checkers import demos
from backtrail_course.chapters.ch02_checkers.are_valid import (
    are_valid,
    by_counting_each_kind,
    by_crossing_out,
)
from backtrail_course.chapters.ch02_checkers.balanced import balanced
from backtrail_course.chapters.ch02_checkers.can_extend import can_extend
from backtrail_course.chapters.ch02_checkers.matches import matches


def strings(alphabet, length):
    return ["".join(characters) for characters in product(alphabet, repeat=length)]


def cases_of(name):
    exercise = lesson("02-checkers").exercise(name)
    return [case for seed in range(10) for case in hidden_cases(exercise, "check", str(seed))]


def test_the_stack_agrees_with_crossing_out_on_every_short_string():
    for length in range(7):
        assert all(are_valid(s) == by_crossing_out(s) for s in strings("()[]{}", length))


@given(st.text("()", max_size=8), st.integers(0, 10))
def test_a_prefix_can_be_extended_if_a_valid_string_starts_with_it(prefix, length):
    expected = any(s.startswith(prefix) and by_crossing_out(s) for s in strings("()", length))
    assert can_extend(prefix, length) == expected


@pytest.mark.parametrize("n", range(6))
def test_the_solver_and_the_rules_pick_out_the_valid_strings(n):
    valid = list(filter(by_crossing_out, strings("()", 2 * n)))
    assert balanced(n) == valid
    assert [s for s in strings("()", 2 * n) if not any(BALANCED.rules(s, n))] == valid


@pytest.mark.parametrize("string", ["", "[]", "()()", "( )"])
def test_the_rules_refuse_other_characters_and_lengths(string):
    assert any(BALANCED.rules(string, 1))


@given(st.text("ab.?*", max_size=6), st.text("ab.", max_size=6))
def test_the_matcher_agrees_with_the_library(pattern, text):
    assert matches(pattern, text) == fnmatchcase(text, pattern)


@pytest.mark.parametrize("name", ["are_valid", "can_extend", "matches"])
def test_an_input_built_to_break_a_rule_is_refused(name):
    assert {case.expected for case in cases_of(name) if case.rule} == {False}


def test_cases_stay_inside_the_stated_limits():
    for (s,), *_ in cases_of("are_valid"):
        assert len(s) <= 24 and set(s) <= set("()[]{}")
    for (prefix, length), *_ in cases_of("can_extend"):
        assert len(prefix) <= 20 and 0 <= length <= 20 and set(prefix) <= set("()")
        assert length - len(prefix) <= 6  # so that trying every ending is quick
    for (pattern, text), *_ in cases_of("matches"):
        assert len(pattern) <= 10 and pattern.count("*") <= 4
        assert len(text) <= 12 and set(text) <= set(ascii_lowercase + ".")


def test_the_recordings_reach_the_right_verdicts():
    for s, recording in demos.FROZEN["stack"]().items():
        assert recording.steps[-1].say.startswith("Valid") == are_valid(s)
    for label, recording in demos.FROZEN["wildcard"]().items():
        assert ("a match" in recording.steps[-1].say) == matches(*label.split(" against "))
    assert demos.pruned_brackets(3).profile == trace(balanced, 3).profile


def test_the_figures_in_the_prose():
    assert [len(balanced(n)) for n in range(8)] == [comb(2 * n, n) // (n + 1) for n in range(8)]
    assert [len(balanced(n)) for n in range(1, 6)] == [1, 2, 5, 14, 42]
    assert [are_valid(s) for s in ["{[]()}", "([)]", "())", "(()"]] == [True, False, False, False]
    assert [by_counting_each_kind(s) for s in ["}{", "(()", "([)]"]] == [False, False, True]
    assert [can_extend(s, 6) for s in ["(()", "())", "(((", "(((("]] == [True, False, True, False]
    assert (sum(trace(balanced, 3).profile), demos.nodes_without_pruning(3)) == (22, 127)
    inner_nodes = sum(trace(balanced, 3).profile[:-1])
    assert 1 + 2 * inner_nodes == 35  # asking on entry: the root, and both children of each
    assert [s[0] for s in strings("()", 4)].count(")") == 8
    unpruned, pruned = demos.FROZEN["brackets"]()["series"].values()
    savings = [whole / part for whole, part in zip(unpruned, pruned, strict=True)]
    assert savings == sorted(savings)
