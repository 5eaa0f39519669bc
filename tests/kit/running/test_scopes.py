import ast
import inspect
import symtable
import textwrap

import pytest

from backtrail.running.mentions import Mentions

FUNCTIONS = [
    "def f(a, b=c, *d, e=g, **h): return a, b, c, d, e, h, i",
    "def f():\n a = 1\n def g():\n  global a\n  return lambda: a",
    "def f():\n a = 1\n def g():\n  nonlocal a\n  a += b",
    "def f():\n [(a := b) for b in c if b]\n return a, b",
    "def f(): return [a for a in a]",
    "def f():\n class C(D):\n  a = b = 1\n  c = b\n  def g(self): return a",
    "def f():\n match a:\n  case [*b, {1: c, **d}]: return b, c, d, e",
    "def f():\n import a.b\n try: a.b\n except c as d: return d",
    inspect.getsource(textwrap.TextWrapper),
]


def as_python_sees_it(table):
    own = {each.get_name() for each in table.get_symbols() if each.is_global()}
    own = {name for name in own if table.lookup(name).is_referenced()}
    return own.union(*map(as_python_sees_it, table.get_children()))


@pytest.mark.parametrize("source", FUNCTIONS, ids=range(len(FUNCTIONS)))
def test_the_globals_are_those_that_python_finds(source):
    found = Mentions(ast.parse(source).body[0], hints=True).uses
    wanted = as_python_sees_it(symtable.symtable(source, "", "exec"))
    assert found == {name for name in wanted if not name.startswith("__")}
