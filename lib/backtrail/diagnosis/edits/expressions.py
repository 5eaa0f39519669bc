"""Edits within one line."""

import ast
import builtins
import re
from collections.abc import Iterator
from itertools import combinations, count, product, repeat
from typing import Any

from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.operators import operator_edits, others, slip_of_amount
from backtrail.diagnosis.edits.surroundings import (
    are_alike,
    attributes_of,
    is_recursive,
    nearby,
    variables_at,
)
from backtrail.diagnosis.edits.syntax import Edit, Slot, names_in, unparse

COPY, DEEP_COPY = "__import__('copy').copy", "__import__('copy').deepcopy"
_CONFUSED = [
    words.split()
    for words in (
        "all any,min max,append extend,add update,remove discard,pop popleft,keys values items,"
        "permutations combinations,sorted list reversed set tuple,len sum,randint randrange,"
        "startswith endswith,index count,isdigit isalpha,union intersection"
    ).split(",")
]
_NUMBER, _SEQUENCE = int | float, list | tuple | str
_FORMS: dict[str, Any] = {
    "[{}]": object,
    "list({})": tuple | str | set | dict | range | Iterator,
    "tuple({})": list,
    "str({})": int,
    "abs({})": int,
    "-{}": int,
    "max(0, {})": int,
    "int({})": str | float,
    "[*map(int, {})]": list,
    "len({})": list | set,
    "''.join({})": list | tuple,
    "sorted({})": list | tuple | set,
    "{}[::-1]": _SEQUENCE,
    "{}[0]": _SEQUENCE,
    "{}[1:]": _SEQUENCE,
}
_NOTS = ("not", "not not")
_WITHOUT_SIDE_EFFECT = {
    "append": "{} + [{}]",
    "extend": "{} + list({})",
    "add": "{} | {{{}}}",
    "remove": "[_ for _ in {} if _ != {}]",
    "sort": "sorted({}, {})",
    "reverse": "{}[::-1]",
}


def early_bindings(slot: Slot) -> Iterator[Edit]:
    """Yield a function that is made in a loop, with the loop's variables as default arguments."""
    node, loops = slot.node, slot.around(ast.For | ast.ListComp | ast.GeneratorExp)
    own = [parameter.arg for parameter in node.args.args] + names_in(node, ast.Store)
    changing = {name for loop in loops for name in names_in(loop, ast.Store)} - {*own}
    if late := [f"{name}={name}" for name in names_in(node) if name in changing]:
        bound: Any = ast.parse(f"lambda *, {', '.join(late)}: 0").body[0]
        fields = ("kwonlyargs", "kw_defaults")
        changes = [(vars(node.args), each, vars(bound.value.args)[each]) for each in fields]
        yield Edit(0, slips.LATE_BINDING, (node.lineno,), changes)


def expression_edits(slot: Slot) -> Iterator[Edit]:
    node = slot.node
    if isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue):
        return
    yield from _exchanges(slot)
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        text = unparse(node)
        for family in (_known_slips, operator_edits, _constants, _calls, _tests, _copies, _amounts):
            edits = list(family(slot, text))
            yield from edits
            yield from _everywhere(slot, text, edits) if family in (operator_edits, _calls) else ()
        yield from _borrowings(slot, text)


def _everywhere(slot: Slot, text: str, edits: list[Edit]) -> Iterator[Edit]:
    """Yield the likelier edits of an expression, made in each place where it is repeated."""
    alike = (each for each in nearby(slot) if type(each.node) is type(slot.node))
    twins = [each for each in alike if unparse(each.node) == text] if edits else []
    for rank, slip, _, [(holder, _, new), *rest] in edits if twins[1:] else ():
        if twins[0].node is slot.node and rank <= 2 and holder is slot.holder and not rest:
            lines = tuple(twin.node.lineno for twin in twins)
            yield Edit(3, slip, lines, [(twin.holder, twin.key, new) for twin in twins])


def _known_slips(slot: Slot, text: str) -> Iterator[Edit]:
    match slot.node:
        case ast.BoolOp(_, [ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [one]), *rest]):
            if all(isinstance(each, ast.Constant) for each in rest):
                word = "in" if isinstance(test, ast.Eq) else "not in"
                options = unparse(ast.List([one, *rest]))
                yield from slot.becomes(0, slips.ALWAYS_TRUE, f"{unparse(left)} {word} {options}")
        case ast.Call(ast.Attribute(owner, name), args, words) if name in _WITHOUT_SIDE_EFFECT:
            if not isinstance(slot.parent, ast.Expr | ast.Return | ast.Lambda | ast.BoolOp):
                given = ", ".join(map(unparse, [*args, *words]))
                new = _WITHOUT_SIDE_EFFECT[name].format(unparse(owner), given)
                yield from slot.becomes(0, slips.NONE_USED, new)
            elif isinstance(slot.parent, ast.Return):
                yield from slot.becomes(1, slips.CALL, f"{text} or {unparse(owner)}")
        case ast.BinOp(ast.List([row]), ast.Mult(), times) if not isinstance(row, ast.Constant):
            new = f"[{COPY}({unparse(row)}) for _ in range({unparse(times)})]"
            yield from slot.becomes(0, slips.SHARED_ROWS, new)
        case ast.Call(ast.Attribute(attr="fromkeys"), [keys, value]):
            new = f"{{_: {COPY}({unparse(value)}) for _ in {unparse(keys)}}}"
            yield from slot.becomes(0, slips.SHARED_ROWS, new)
        case ast.BoolOp(ast.Or(), [value, ast.Constant(None)]):
            yield from slot.becomes(1, slips.FALSY, value)
        case ast.List([]):
            if not isinstance(slot.parent, ast.Compare):
                yield from slot.becomes(0.5, slips.EMPTY, "[[]]", "['']", "[()]", "[{}]")
                if isinstance(slot.parent, ast.Return):
                    yield from slot.becomes(
                        2.5, slips.VALUE, *(f"[{v}]" for v in variables_at(slot))
                    )
        case ast.List([only]) | ast.Set([only]):
            yield from slot.becomes(2, slips.VALUE, only, "[]")
        case ast.Attribute() if isinstance(slot.parent, ast.Expr | ast.Return | ast.Assign):
            yield from slot.becomes(0, slips.NOT_CALLED, f"{text}()")
            yield from slot.becomes(1, slips.NOT_CALLED, f"{text}() or {unparse(slot.node.value)}")


def _constants(slot: Slot, text: str) -> Iterator[Edit]:
    if not isinstance(slot.node, ast.Constant) or isinstance(slot.parent, ast.Expr | ast.JoinedStr):
        return
    value = slot.node.value
    if isinstance(value, bool):
        yield from slot.becomes(1, slips.VALUE, str(not value))
    elif isinstance(value, int):
        yield from slot.becomes(1, slip_of_amount(slot), str(value + 1), str(value - 1))
        yield from slot.becomes(3, slips.VALUE, repr(text), str(value + 2), str(value - 2))
        everywhere = nearby(slot) if value > 1 else ()
        twins = [s for s in everywhere if type(s.node) is ast.Constant and s.node.value == value]
        amounts = [value + 1, value - 1] if value < 99 else ["float('inf')"]
        for new in amounts if twins and twins[0].node is slot.node else ():
            changes = [(twin.holder, twin.key, str(new)) for twin in twins]
            yield Edit(3, slip_of_amount(slot), (slot.node.lineno,), changes)
    elif isinstance(value, str):
        options = (
            [f"f{text}"] * ("{" in value) + [value] * value.isdigit() + ["''" if value else "','"]
        )
        yield from slot.becomes(2, slips.VALUE, *options)
        used = (n for n in ast.walk(slot.around(ast.FunctionDef)[-1]) if type(n) is ast.Constant)
        alike = {repr(n.value) for n in used if type(n.value) is str and len(n.value) < 16}
        yield from slot.becomes(3, slips.VALUE, *sorted(alike - {text})[:8])
    if value == 0 and isinstance(slot.parent, ast.Call | ast.Tuple | ast.arguments | ast.IfExp):
        yield from slot.becomes(2, slips.VALUE, "float('inf')", "-float('inf')")
    if isinstance(slot.parent, ast.Return | ast.Assign | ast.Compare | ast.List):
        blanks = ["None", "0", "False", "[]", "True", "-1", "float('inf')", "-float('inf')"]
        blanks += ["(None, None)"] * (value is None)
        yield from slot.becomes(2, slips.VALUE, *(blank for blank in blanks if blank != text))


def _borrowings(slot: Slot, text: str) -> Iterator[Edit]:
    """Yield a name, or a verdict given outright, replaced by what the function uses elsewhere."""
    if isinstance(slot.node, ast.Name) and slot.holder is getattr(slot.parent, "args", None):
        sums = (s.node for s in nearby(slot) if isinstance(s.node, ast.BinOp))
        found = [unparse(node) for node in sums if text in names_in(node)]
        yield from slot.becomes(3, slips.VALUE, *[*dict.fromkeys(found)][:3])
        if slot.may_be(int) and is_recursive(slot, slot.parent):
            alike = [name for name in variables_at(slot) if are_alike(slot, name) and name != text]
            steps = (f"{text} {sign} {name}" for name in alike for sign in "+-")
            yield from slot.becomes(4, slips.ARITHMETIC, *steps)
    elif text in ("True", "False") and isinstance(slot.parent, ast.Return):
        found = [unparse(s.node) for s in nearby(slot) if isinstance(s.node, ast.Compare)]
        tests = dict.fromkeys([*variables_at(slot), *found])
        lines = slot.node.lineno, *(branch.lineno for branch in slot.around(ast.If)[:1])
        for word, test in product(_NOTS, tests):
            yield Edit(3.5, slips.VALUE, lines, [(slot.holder, slot.key, f"{word} ({test})")])


def _calls(slot: Slot, text: str) -> Iterator[Edit]:
    match slot.node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as callee, args, words):
            owner = unparse(callee).removesuffix(name)
            new = [owner + other for other in others(_CONFUSED, name)]
            yield from Slot(callee, vars(slot.node), "func", slot).becomes(2, slips.CALL, *new)
            yield from slot.becomes(3, _blunt(slot, slips.CALL), *args[:1], *names_in(slot.node))
            for word in words:
                rest = [each for each in words if each is not word]
                without = unparse(ast.Call(callee, args, rest))
                yield from slot.becomes(3, _blunt(slot, slips.CALL), without)
                if word.arg == "key" and args:  # of a dictionary's values, not of its keys
                    key = f"lambda _: ({unparse(word.value)})({unparse(args[0])}[_])"
                    yield Edit(2, slips.CALL, (word.lineno,), [(vars(word), "value", key)])
            first = unparse(args[0]) if args else ""
            instead = {
                "pop": [f"{owner}pop({'' if args else 0})", f"{owner[:-1]}[-1]"],
                "remove": [f"{owner}pop()"],
                "join": [f"{owner}join(map(str, ({first})))"],
                "set": [f"{{({first})}}"],
                "list": [f"[({first})]"],
                "abs": [first],
                "lstrip": [f"{owner}removeprefix({first})"],
                "rstrip": [f"{owner}removesuffix({first})"],
                "replace": [f"{text[:-1]}, 1)"],
            }
            yield from slot.becomes(2, slips.CALL, *instead.get(name, []))
            if name == "len" and args:
                rows = first.removesuffix("[0]") if first.endswith("[0]") else f"{first}[0]"
                yield from slot.becomes(2, slips.SIDES, f"len({rows})")
            if name == "range" and len(args) < 3:
                ends = [f"1, {first}", f"1, {first} + 1"] if not args[1:] else [unparse(args[1])]
                yield from slot.becomes(2, slips.RANGE, *(f"range({end})" for end in ends))


def _blunt(slot: Slot, slip: slips.Slip) -> slips.Slip:
    """To put a variable's whole value in another form can make up for a slip in any use of it."""
    is_stored = isinstance(slot.parent, ast.Assign) and type(slot.parent.targets[0]) is ast.Name
    return slips.MISMATCH if is_stored else slip


def _tests(slot: Slot, text: str) -> Iterator[Edit]:
    parent = slot.parent
    is_tested = slot.is_tested or (slot.key == "elt" and isinstance(parent, ast.GeneratorExp))
    if is_tested and isinstance(slot.node, ast.Name | ast.Subscript | ast.Attribute | ast.Call):
        yield from slot.becomes(1, slips.FALSY, f"{text} is not None")
    if is_tested or isinstance(parent, ast.Return):
        yield from slot.becomes(2, slips.LOGIC, f"not ({text})")
    if slot.key == "test":
        narrower = (f"({text}) and {name}" for name in variables_at(slot))
        yield from slot.becomes(3.5, slips.LOGIC, *narrower)
    if is_tested and (plain := re.fullmatch(r"(.+) (is not|!=|is|==) (None|True|False)", text)):
        yield from slot.becomes(2, slips.COMPARISON, plain[1], f"not {plain[1]}")


def _copies(slot: Slot, text: str) -> Iterator[Edit]:
    if re.fullmatch(r".*(\.copy\(\)|\[:\])|(list|dict|tuple|(copy\.)?copy)\(.+\)", text):
        yield from slot.becomes(0.5, slips.SHALLOW, f"{DEEP_COPY}({text})")
    is_held = isinstance(slot.node, ast.Name | ast.Attribute | ast.Subscript)
    kept = ast.Call | ast.Assign | ast.Return | ast.Yield | ast.List | ast.Tuple | ast.DictComp
    if slot.key == "iter" and isinstance(slot.parent, ast.For):
        if is_held or text.endswith("()"):
            yield from slot.becomes(0, slips.CHANGED_IN_LOOP, f"list({text})")
        yield from slot.becomes(3, slips.VALUE, f"range(len({text}))")
        calls = (node for node in ast.walk(slot.parent) if isinstance(node, ast.Call))
        if any(is_recursive(slot, call) for call in calls):
            yield from slot.becomes(3, slips.EVERY_ORDER, f"sorted({text})[:1]")
        if text.startswith("range("):
            yield from slot.becomes(3, slips.TURNS, f"reversed({text})")
        yield from slot.becomes(3, slips.TURNS, f"sorted({text})")
        yield from slot.becomes(3, slips.VALUE, f"({text}).items()")
    elif is_held and isinstance(slot.parent, kept) and _is_worth_copying(slot, text):
        yield from slot.becomes(1, slips.SHARES, f"{COPY}({text})")
        yield from slot.becomes(2, slips.SHARES, f"{DEEP_COPY}({text})")
    if isinstance(slot.parent, kept | ast.BinOp | ast.ListComp) and slot.key != "func":
        forms = (form.format(f"({text})") for form, kind in _FORMS.items() if slot.may_be(kind))
        yield from slot.becomes(4, _blunt(slot, slips.VALUE), *forms)


def _is_worth_copying(slot: Slot, text: str) -> bool:
    """To copy a memo is only to forget what it holds."""
    is_memo = f"return {text}[" in unparse(slot.around(ast.FunctionDef)[0])
    is_read = unparse(getattr(slot.parent, "func", slot.node)) in vars(builtins)
    seen = (slot.kinds or {}).get(slot.node, {list})
    can_change = not seen <= {int, float, bool, str, type(None), frozenset, range}
    return can_change and not is_memo and not is_read and slot.key != "func"


def _amounts(slot: Slot, text: str) -> Iterator[Edit]:
    if isinstance(slot.parent, ast.Tuple | ast.Lambda) and slot.around(ast.keyword):
        yield from slot.becomes(1.5, slips.VALUE, f"-({text})")
    if isinstance(slot.parent, ast.List) and isinstance(slot.node, ast.Name):
        spread = ast.copy_location(ast.Starred(slot.node, ast.Load()), slot.node)
        yield from slot.becomes(3, slips.VALUE, spread)
    counted = (
        ast.Call | ast.Slice | ast.Subscript | ast.Compare | ast.BinOp | ast.Return | ast.Tuple
    )
    if isinstance(slot.node, ast.Name | ast.BinOp | ast.Attribute) or text.startswith("len("):
        if isinstance(slot.parent, counted) and slot.key != "func" and slot.may_be(_NUMBER):
            if not (isinstance(slot.parent, ast.Subscript) and slot.key == "value"):
                slip = slip_of_amount(slot)
                rank = 1 if slip is slips.RANGE else 2 - isinstance(slot.parent, ast.Compare) / 10
                yield from slot.becomes(rank, slip, f"({text}) + 1", f"({text}) - 1")


def _exchanges(slot: Slot) -> Iterator[Edit]:
    node, lines = slot.node, (slot.node.lineno,)
    match node:
        case ast.Subscript(ast.Subscript(_, row) as inner, column):
            changes = [(vars(inner), "slice", column), (vars(node), "slice", row)]
            yield Edit(2, slips.SIDES, lines, changes)
        case ast.Call(args=items) | ast.Tuple(items) | ast.List(items) if len(items) < 6:
            for i, j in combinations(range(len(items)), 2):
                yield Edit(2, slips.ORDER, lines, [(items, i, items[j]), (items, j, items[i])])
            for i, j in combinations(range(len(items) - 1), 2):
                run = items[i : j + 2]
                for turned in (run[1:] + run[:1], run[-1:] + run[:-1]):
                    yield Edit(2, slips.ORDER, lines, [*zip(repeat(items), count(i), turned)])
        case ast.Name(name, use) if slot.key != "func":
            # A huge power is one step that nothing can stop.
            if not any(isinstance(n.op, ast.Pow | ast.LShift) for n in slot.around(ast.BinOp)):
                known = variables_at(slot)
                is_built_in = name in vars(builtins) and name not in known
                alike = (each for each in known if each != name and are_alike(slot, each))
                read = (s for s in nearby(slot, name) if isinstance(s.node.ctx, ast.Load))
                twins = [each for each in read if each.node.lineno == node.lineno]
                for other in [] if is_built_in else alike:
                    new = ast.copy_location(ast.Name(other, use), node)
                    yield from slot.becomes(3 if type(use) is ast.Load else 4, slips.VARIABLE, new)
                    if twins[1:] and twins[0].node is node:  # a line copied, and not adapted
                        renamed = [(twin.holder, twin.key, other) for twin in twins]
                        yield Edit(3, slips.VARIABLE, lines, renamed)
        case ast.Attribute(owner, name, use) if slot.key != "func":
            for other in sorted(attributes_of(slot, owner) - {name}):
                instead = ast.copy_location(ast.Attribute(owner, other, use), node)
                yield from slot.becomes(2.5, slips.ATTRIBUTE, instead)
