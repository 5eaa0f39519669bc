import functools
import sys

import pytest
import queens_styles as queens
from other_searches import SMALL_SUDOKU, colourings, queens_on_a_stack, sudoku_in_place

from backtrail.tracing import count_nodes
from backtrail.tracing.tracer import TraceLimits, capture, survey

TRIANGLE = [[1, 2], [0, 2], [0, 1]]


@pytest.mark.parametrize("style", queens.STYLES)
def test_every_style_of_eight_queens_has_the_published_profile(style):
    run = capture(style, [8], TraceLimits(events=300))
    assert run.cut
    assert run.profile == [1, 8, 42, 140, 344, 568, 550, 312, 92]


def test_calls_know_their_place_in_the_tree_and_what_each_line_changed():
    run = capture(colourings, [TRIANGLE, 2])
    wrapper, root, child, *_ = run.calls
    assert (wrapper.depth, root.depth, child.depth) == (None, 0, 1)
    assert child.parent is root and child.arguments == {"v": 1}
    assert root.function.text(child.called_at) == "extend(v + 1)"
    changed = [(root.function.text(e.line), e.changes) for e in root.events[1:] if e.changes]
    assert changed[:3] == [
        ("for colour in range(k):", {"colour": 0}),
        ("colours.append(colour)", {"colours": [0]}),
        ("colours.pop()", {"colours": []}),
    ]
    assert (run.ending, run.result, run.cut) == ("returned", [], False)


def test_the_caller_is_seen_between_two_calls_on_a_line_with_its_own_variables():
    def go(n, seen):
        seen.append(n)
        return n > 1 and [go(n, seen) for n in (0, 1)]

    _, first, second = capture(go, [2, []]).calls
    assert first.interval.variables == {"n": 2, "seen": [2, 0]} and second.interval is None


def test_helpers_are_calls_but_not_nodes():
    run = capture(queens.recursive_helper, [4])
    assert {call.function.name for call in run.calls if call.is_helper} == {"clear"}
    assert {call.function.name for call in run.calls if call.is_node} == {"extend"}
    assert [call.is_leaf for call in run.calls].count(True) == 6


def test_a_generator_is_one_call_that_yields_and_then_returns():
    root = capture(queens.generator, [4]).calls[0]
    moments = [(e.kind, e.value) for e in root.events if e.kind in ("yield", "return")]
    assert moments == [("yield", [1, 3, 0, 2]), ("yield", [2, 0, 3, 1]), ("return", None)]


def test_a_generator_left_after_its_first_answer():
    run = capture(lambda n: next(queens.generator(n)), [4])
    assert (run.result, run.profile) == ([1, 3, 0, 2], [1, 2, 3, 2, 1])


def test_methods_partials_and_callable_objects_are_traced():
    class Search:
        def __call__(self, depth):
            return depth and [self(depth - 1), self(depth - 1)]

    assert count_nodes(queens.Solver(4).search) == 17
    assert count_nodes(functools.partial(queens.closure, 4)) == 17
    assert count_nodes(Search(), 2) == 7


def test_one_decorator_on_wrapper_search_and_helper():
    @queens.logged
    def is_small(x):
        return x < 2

    @queens.logged
    def grow(depth):
        return [grow(depth - 1) for x in range(3) if depth and is_small(x)]

    assert survey(queens.logged(lambda: grow(3))).profile == [1, 2, 4, 8]


def test_a_warm_cache_does_not_hide_the_search():
    queens.cached(5)
    assert count_nodes(queens.cached, 5) == 54


def test_a_search_that_ends_at_its_root_is_one_node_and_a_loop_is_none():
    assert survey(queens.closure, [0]).profile == [1]
    assert survey(queens.method, [0]).profile == [1]
    assert survey(queens_on_a_stack, [4]).profile == []


def test_the_arguments_are_left_alone():
    grid = [row[:] for row in SMALL_SUDOKU]
    assert capture(sudoku_in_place, [grid]).result is True
    assert capture(sudoku_in_place, kwargs={"grid": grid}).result is True
    assert grid == SMALL_SUDOKU


def test_the_callers_trace_function_survives():
    def debugger(*_):
        return None

    usual = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert count_nodes(queens.closure, 4) == 17
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(usual)


def test_reading_variables_runs_none_of_the_students_code():
    used = []

    class Touchy:
        __slots__ = ("cells",)
        __repr__ = __eq__ = __len__ = lambda *_: used.append(1)
        __hash__ = None

    def build():
        thing = Touchy()
        thing.cells = [1]
        things = [thing]
        things.append(things)
        return 10**5000

    last = capture(build).events[-1]
    assert last.variables["thing.cells"] == [1]
    assert not used


def forever():
    while True:
        yield 1


def branches_forever(depth=0):
    while depth < 3:
        branches_forever(depth + 1)


@pytest.mark.parametrize(
    ("fn", "args", "ending"),
    [
        (queens.crashes, [4], "crashed"),
        (lambda: sys.exit(), [], "crashed"),
        (queens.no_base_case, [4], "too deep"),
        (queens.endless, [4], "too many lines"),
        (forever, [], "too many lines"),
        (branches_forever, [], "too many calls"),
    ],
)
def test_a_run_that_goes_wrong_keeps_its_events(fn, args, ending):
    run = capture(
        fn, args, TraceLimits(events=500, calls=2000, lines=1900 if fn is forever else 9000)
    )
    assert run.ending == ending
    assert run.events and run.ended_at


def test_a_loop_that_swallows_the_stop_is_ended_by_the_clock():
    def stubborn():
        try:
            queens.endless(1)
        except BaseException:
            queens.endless(1)

    run = capture(stubborn, limits=TraceLimits(events=50, lines=100, silent_seconds=0.1))
    assert run.ending == "too many lines" and len(run.events) == 50


def test_a_helper_that_hangs_on_a_late_call_is_found():
    def late():
        for n in range(-100, 2):
            queens.endless(n)

    run = capture(late, limits=TraceLimits(silent_seconds=0.1))
    assert (run.ending, run.ended_at[0].name) == ("too slow", "endless")


def test_count_nodes_gives_no_count_for_an_unfinished_run():
    with pytest.raises(ZeroDivisionError):
        count_nodes(queens.crashes, 4)
    with pytest.raises(RuntimeError, match="base case"):
        count_nodes(queens.no_base_case, 4)
