"""Turn what an author's `inputs` yields into plain data: objects, functions and Randoms too."""

import ast
import builtins
import copy
import inspect
import linecache
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Mapping
from functools import cache, partial
from numbers import Number
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

from backtrail.core.given_classes import Census, GivenClass
from backtrail.core.instances import Expression, Instance
from backtrail.core.values import plain, show
from backtrail_course.authoring.data_files import carrying_data
from backtrail_course.authoring.definitions import Definition, names_used

SMALL_SEEDS = 1000
_LOOK_ALIKES = (deque, defaultdict, Counter, OrderedDict, frozenset)  # a copy would not be one


class InputCensus(Census):
    """Raises TypeError, with the cause, for a value that students could not be handed."""

    def __init__(self, classes: Mapping[str, GivenClass], public: Collection[Definition]) -> None:
        super().__init__(classes)
        self.public = public  # what students have, besides the solver
        self.has_stand_ins = False

    def __bool__(self) -> bool:
        return True

    def stand_in(self, item: object) -> Instance | Expression | None:
        found = super().stand_in(item)
        if isinstance(found, Instance):
            if unknown := getattr(item, "__dict__", {}).keys() - found.fields.keys():
                raise TypeError(f"{found.kind} should set {min(unknown)} in its __init__")
            for name, value in found.fields.items():
                if isinstance(value, _LOOK_ALIKES):
                    kind = f"{found.kind}.{name} is a {type(value).__name__}"
                    raise TypeError(f"{kind}: use a list, tuple, set or dict")
        elif isinstance(item, Number) and type(item).__module__ in ("fractions", "decimal"):
            raise TypeError(f"a {type(item).__name__} is not plain data: pass whole numbers")
        elif isinstance(item, Random):
            found = Expression(f"Random({_seed_for(item)})", "from random import Random")
        elif callable(item):
            imports: set[str] = set()
            text = self._source(item, imports)
            found = Expression(text, "\n".join([*sorted(imports), *self._prelude(text)]))
        self.has_stand_ins |= found is not None
        return found

    def _prelude(self, text: str) -> list[str]:
        wanted, chosen = names_used(text), set[Definition]()
        while fresh := {e for e in self.public if e not in chosen and e.binds & wanted}:
            chosen |= fresh
            wanted = wanted.union(*(each.uses for each in fresh))
        used = [each for each in self.public if each in chosen]
        return [carrying_data(ast.unparse(each.node), each.path.parent) for each in used]

    def _is_public(self, name: str) -> bool:
        return any(name in each.binds for each in self.public)

    def _source(self, value: Any, imports: set[str]) -> str:
        """Return an expression that makes the value, and add to the `imports` that it needs."""
        name, owner = getattr(value, "__qualname__", ""), getattr(value, "__self__", None)
        if isinstance(value, ModuleType):
            imports.add(f"import {value.__name__}")
            return value.__name__
        if not callable(value):
            if "object>" in (text := show(plain(value), 100_000)):
                raise TypeError(f"a function uses {text[:80]}: pass that as an argument")
            return text
        if self._is_public(name) or (hasattr(builtins, name.partition(".")[0]) and not owner):
            return name
        if isinstance(value, partial):
            imports.add("from functools import partial")
            parts = [self._source(each, imports) for each in (value.func, *value.args)]
            parts += [f"{key}={self._source(v, imports)}" for key, v in value.keywords.items()]
            return f"partial({', '.join(parts)})"
        if owner is not None and not isinstance(owner, ModuleType):  # such as graph.get
            return f"({self._source(owner, imports)}).{value.__name__}"
        module = str(getattr(value, "__module__", "")).lstrip("_")
        if module in sys.stdlib_module_names and name.isidentifier():
            imports.add(f"import {module}")
            return name if module == "builtins" else f"{module}.{name}"
        if isinstance(value, FunctionType) and "<" in name and (node := _as_lambda(value.__code__)):
            return self._closed(value, copy.deepcopy(node), imports)
        if name.isidentifier():
            raise TypeError(f'students are handed {name}, so let them have it: given=["{name}"]')
        raise TypeError("a function should be a lambda, a given function, or a partial of one")

    def _closed(self, fn: FunctionType, node: ast.Lambda, imports: set[str]) -> str:
        """Return a lambda's source, with the values of the variables round it written in."""
        cells = zip(fn.__code__.co_freevars, fn.__closure__ or (), strict=True)
        values = {name: cell.cell_contents for name, cell in cells}
        if any(each is fn for each in values.values()):
            raise TypeError("a function that calls itself should be a given function")
        outer = names_used(ast.unparse(node)) & fn.__globals__.keys()
        values = {k: fn.__globals__[k] for k in outer if not self._is_public(k)} | values

        def written(value: object) -> ast.expr:
            return ast.parse(self._source(value, imports), mode="eval").body

        class WritesIn(ast.NodeTransformer):
            def visit_Name(self, name: ast.Name) -> ast.expr:
                return written(values[name.id]) if name.id in values else name

        node.body = WritesIn().visit(node.body)
        node.args.defaults = list(map(written, fn.__defaults__ or ()))
        return ast.unparse(node)


@cache
def _as_lambda(code: CodeType) -> ast.Lambda | None:
    """Return the source of a lambda, or of an inner function that only returns something."""
    spots = [(line, col) for line, _, col, end in code.co_positions() if line and end and col]
    found = None
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        match node:
            case ast.Lambda(args, body) if code.co_name == "<lambda>":
                pass
            case ast.FunctionDef(code.co_name, args, [ast.Return(ast.expr() as body)]):
                for each in args.args:
                    each.annotation = None
            case _:
                continue
        first, last = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        takes_the_same = [each.arg for each in args.args] == inspect.getargs(code).args
        if node.lineno == code.co_firstlineno and takes_the_same:
            if any(first <= spot < last for spot in spots) and not found:  # the outermost
                found = ast.Lambda(args, body)
    return found


def _seed_for(rng: Random) -> int:
    """Return the seed that it was just made with, if that is small, or else one drawn from it."""
    drawn = copy.copy(rng).getrandbits(40)
    return _small_seeds().get(drawn, drawn % 10**6)


@cache
def _small_seeds() -> dict[int, int]:
    return {Random(seed).getrandbits(40): seed for seed in range(SMALL_SEEDS)}
