import pickle
from dataclasses import dataclass, field
from typing import NamedTuple
from unittest.mock import ANY

from hypothesis import given
from hypothesis import strategies as st

from backtrail.core.contracts import Case
from backtrail.core.equality import are_equal
from backtrail.core.given_classes import Census, given_classes
from backtrail.core.instances import Expression
from backtrail.core.live_objects import for_author, live_args
from backtrail.core.typed_calls import typed_call
from backtrail.core.values import Opaque, comparable, dumps, loads, plain, show
from backtrail.core.word_contracts import SolversValue
from backtrail.running.calling import call_each


class Point(NamedTuple):
    x: int
    y: int


@dataclass(eq=False)
class Vertex:
    name: int
    onward: list = field(default_factory=list)


class Twig:
    def __init__(self, label, parent=None):
        self.label, self.parent, self.children = label, parent, []
        if parent:
            parent.children.append(self)


class Bag:
    def __init__(self, words, *, name):
        self.is_empty, self.name = True, name
        self.counts = {}
        for word in words:
            self.counts[word] = self.is_empty = False


CLASSES = given_classes([Point, Vertex, Twig, Bag])


def data(value):
    return plain(value, Census(CLASSES))


def graph(edges):
    vertices = [Vertex(name) for name in range(5)]
    for a, b in edges:
        vertices[a].onward.append(vertices[b])
    return vertices


def edges_of(vertices):
    return [(a.name, vertices.index(b)) for a in vertices for b in a.onward]


def called(fn, *args):
    [outcome] = call_each(fn, [data(args)], 5, SolversValue(classes=CLASSES).invoke)
    return outcome


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=8))
def test_any_graph_survives_the_wire_pickling_and_typing(edges):
    vertices = graph(edges)
    case = pickle.loads(pickle.dumps(Case(loads(dumps(data((vertices,)))))))
    assert edges_of(*for_author((), case.args, CLASSES)) == edges_of(vertices)
    typed = []
    exec(typed_call("f", case.args, CLASSES), {"Vertex": Vertex, "f": typed.extend})
    assert edges_of(typed) == edges_of(vertices)
    other = data(graph([*edges, (0, 1)]))
    assert not are_equal(case.args[0], other) and case.args[0] != other


def test_constructors_that_link_a_parent_are_typed_in_order():
    root = Twig(0)
    first, second = Twig(1, root), Twig(2, root)
    args, typed = data((second, first)), []
    exec(typed_call("f", args, CLASSES), {"Twig": Twig, "f": lambda *made: typed.append(made)})
    assert data(typed[0]) == args


def test_a_constructor_may_take_what_is_no_attribute():
    call = typed_call("f", args := data((Bag("a", name="b"),)), CLASSES)
    assert call.startswith("bag_1 = Bag(words=[], name='b'); bag_1.is_empty = False; ")

    class Theirs(Bag):
        def __init__(self, words, *, name):
            self.added = name

    [bag] = live_args(args, {"Bag": Theirs})
    assert (type(bag), bag.added, bag.counts) == (Theirs, "b", {"a": False})


def test_shared_parts_equal_copies():
    leaf = Vertex(1)
    assert data(Vertex(0, [leaf, leaf])) == data(Vertex(0, [Vertex(1), Vertex(1)]))
    assert show(data(Vertex(0, [leaf, leaf]))) == "Vertex(0, [Vertex(1), Vertex(1)])"


def test_a_tuple_passes_for_a_named_tuple():
    assert are_equal({(1, 2): [(3, 4)]}, data({Point(1, 2): [Point(3, 4)]}))
    assert comparable([((1, 2), 3)]) == comparable(data([Point(Point(1, 2), 3)]))


def test_an_input_may_be_put_back_with_equal_objects_but_not_with_others():
    def puts_back(free, dx):
        free.remove((1, 2))
        free.add(Point(1 + dx, 2))

    assert called(puts_back, {Point(1, 2)}, 0).changed is None
    assert called(puts_back, {Point(1, 2)}, 1).changed is not None


def test_an_author_can_tell_a_node_of_the_input_from_its_copy():
    args = data((Vertex(0, [Vertex(1)]),))
    for fn, is_itself in [(lambda v: v.onward[0], True), (lambda v: Vertex(1), False)]:
        value = loads(dumps(called(fn, Vertex(0, [Vertex(1)])).value))
        answer, root = for_author((value,), args, CLASSES)
        assert (answer is root.onward[0]) == is_itself and answer.name == 1


def test_source_in_an_answer_is_never_run():
    assert for_author((Expression("1 / 0"),), (Expression("1 + 1"),), {}) == (Opaque("function"), 2)


def test_a_change_to_the_input_cannot_hide_behind_equality_or_in_a_cycle():
    def outcome_of(change):
        return call_each(change, [([1, 2],)], 3, lambda fn, args: fn(*args))[0]

    assert outcome_of(lambda items: items.sort()).changed is None
    assert outcome_of(lambda items: items.__setitem__(0, ANY)).changed == ([Opaque("_ANY"), 2],)
    assert outcome_of(lambda items: items.__setitem__(slice(2), [items] * 2)).ending == "too big"
