"""Edits that add, drop, move or recast a whole statement."""

import ast
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.surroundings import is_recursive, nearby, variables_at, variables_of
from backtrail.diagnosis.edits.syntax import Change, Edit, Slot, names_in, slots_in, unparse

_LOOPS = ast.For | ast.While
_JUMPS = ast.Return | ast.Break | ast.Continue
_UNDOINGS = {"append": "pop()", "add": "discard({})", "remove": "add({})", "discard": "add({})"}
_METHODS = {*_UNDOINGS, "pop", "extend"}
_OPPOSITES = {ast.Add: "-", ast.Sub: "+", ast.BitOr: "^", ast.BitXor: "^"}
_KEEPINGS: dict[str, Any] = {
    "{old} + {new}": int | float | str | list | tuple,
    "{new} or {old}": object,
    "{new} and {old}": bool,
    "{old} * {new}": int | float,
    "max({old}, {new})": int | float | tuple,
    "min({old}, {new})": int | float | tuple,
    "{old} | {new}": set | dict,
}


def statement_edits(slot: Slot, has_run: bool) -> Iterator[Edit]:
    match slot.node:
        case ast.Expr(ast.Constant()) | ast.Global() | ast.Nonlocal():
            return
    for family in (_dropped_values, _assignments, _jumps, _branches, _undoings) * has_run:
        yield from family(slot)
    yield from _moves(slot)


def guards(slot: Slot, error: str) -> Iterator[Edit]:
    """Yield a statement that raised `error`, with a way out for when it does."""
    for way in ("pass", "continue", "return False", "return True", "return", "return -1"):
        guard: Any = ast.parse(f"try: pass\nexcept {error}: {way}").body[0]
        guard.body = [slot.node]
        yield from slot.becomes(4, slips.UNGUARDED, guard)


def fresh_start(tree: ast.FunctionDef, name: str) -> Edit:
    """Return the function with a default argument, or a global variable, emptied as it starts."""
    is_default = f"any({name} is _ for _ in {tree.name}.__defaults__ or ())"
    is_own = name in _parameters(tree)
    first = f"if {is_default}: {name} = type({name})()" if is_own else f"{name}.clear()"
    return Edit(0, slips.LEFT_OVER, (tree.lineno,), [_insert(tree.body, 0, first)])


def memo_keys(slot: Slot) -> Iterator[Edit]:
    """Yield the memo that a recursive function looks in here, keyed by all its arguments too."""
    match slot.node:
        case ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(memo)]):
            function, text = slot.around(ast.FunctionDef)[0], unparse(key)
            code = unparse(function)
            if code.count(f"{function.name}(") < 2 or re.search(rf"{memo}\.(rem|dis|pop)", code):
                return
            use = re.compile(rf"{memo}(\[|\.add\(|\.get\().*|.* in {memo}")
            keys = [s for s in slots_in(function) if type(s.node) is type(key)]
            keys = [s for s in keys if unparse(s.node) == text]
            made: list[Any] = [s.parent for s in keys if isinstance(s.parent, ast.Assign)]
            keys = [s for s in keys if s.parent not in made and use.fullmatch(unparse(s.parent))]
            names = [*_parameters(function), *names_in(made[0].value if made else key)]
            names = [name for name in names if name != memo]
            if any(not isinstance(s.parent, ast.Compare) for s in keys):
                changes = [(s.holder, s.key, f"repr([{', '.join(names)}])") for s in keys]
                yield Edit(0.5, slips.KEY, ((made or [key])[0].lineno,), changes)


def _insert(block: list[Any], at: int, *new: Any) -> Change:
    return block, slice(at, at), list(new)


def _dropped_values(slot: Slot) -> Iterator[Edit]:
    value = slot.node.value if isinstance(slot.node, ast.Expr) else None
    match value:
        case ast.Compare(left, [ast.Eq()], [right]):
            yield from slot.becomes(0, slips.COMPARES, f"{unparse(left)} = {unparse(right)}")
        case ast.Call(ast.Name("print"), [*_, shown]):
            yield from slot.becomes(2, slips.FLOW, f"return {unparse(shown)}")
        case ast.Yield(ast.expr() as inner):
            yield from slot.becomes(1, slips.VALUE, f"yield from {unparse(inner)}")
        case ast.BinOp() | ast.Call():
            text = unparse(value)
            if isinstance(value, ast.BinOp):
                yield from slot.becomes(0, slips.NO_EFFECT, f"{unparse(value.left)} = {text}")
            elif getattr(value.func, "attr", "") not in _METHODS or is_recursive(slot, value):
                if (slot.kinds or {}).get(value) == {type(None)}:
                    yield from slot.becomes(1, slips.FLOW, f"return {text}")
                    return
                uses = [f"return {text}", f"yield from {text}", *_passing_on(text)]
                uses += [f"if not {text}: return {failure}" for failure in (False, None)]
                slip = slips.IGNORED if is_recursive(slot, value) else slips.NO_EFFECT
                yield from slot.becomes(1, slip, *uses)
                for name in variables_at(slot):
                    yield from slot.becomes(2, slip, f"{name} += {text}", f"{name} = {text}")


def _passing_on(call: str) -> list[str]:
    return [f"if _ := {call}: return _", f"if (_ := {call}) is not None: return _"]


def _assignments(slot: Slot) -> Iterator[Edit]:
    match slot.node:
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            old, new = unparse(target), f"({unparse(value)})"
            ways = (way for way, kind in _KEEPINGS.items() if slot.may_be(kind, value))
            is_first = len(slot.around(ast.stmt)) == 1
            kept = [] if is_first else [way.format(old=old, new=new) for way in ways]
            yield from slot.becomes(2, slips.OVERWRITES, *(f"{old} = {each}" for each in kept))
            if old in _parameters(slot.around(ast.FunctionDef)[0]):
                yield from slot.becomes(1, slips.REBINDS, f"{old}[:] = {new}")
                slip = slips.HARMFUL if old in names_in(value) else slips.REBINDS
                yield from slot.becomes(1, slip, "pass")
            if old in names_in(value) and slot.around(_LOOPS):  # `path = path + [x]`
                parts = [slot.node, *slot.holder[slot.key + 1 :]]
                changes = _renamings(parts, old, value)
                yield Edit(2, slips.REBINDS, (slot.node.lineno,), changes)
        case ast.AugAssign(target, op, value):
            old, new = unparse(target), unparse(value)
            is_bits = isinstance(op, ast.BitOr | ast.BitAnd | ast.BitXor)
            signs = ("=", "-=", *(("|=", "&=", "^=") if is_bits else ("+=", "*=")))
            yield from slot.becomes(2, slips.ARITHMETIC, *(f"{old} {s} {new}" for s in signs))
            yield from slot.becomes(2, slips.VALUE, f"{old} += [{new}]")
            fresh = unparse(ast.BinOp(target, op, value))
            yield from slot.becomes(1, slips.SHARES, f"{old} = {fresh}")
        case ast.For(ast.Name(name), over):
            taken = [each for loop in slot.around(ast.For) for each in names_in(loop.target)]
            if name in taken + _parameters(*slot.around(ast.FunctionDef)):
                changes = _renamings([slot.node], name, over)
                yield Edit(1, slips.REBINDS, (slot.node.lineno,), changes)
                compared = [s for s in slots_in(slot.node) if isinstance(s.parent, ast.Compare)]
                meant = [(id(s.holder), s.key) for s in compared]  # these may mean the old one
                changes = [each for each in changes if (id(each[0]), each[1]) not in meant]
                yield Edit(1, slips.REBINDS, (slot.node.lineno,), changes)


def _parameters(*functions: ast.FunctionDef) -> list[str]:
    return [parameter.arg for function in functions for parameter in function.args.args]


def _renamings(parts: list[Any], name: str, spared: ast.AST) -> list[Change]:
    return [
        (slot.holder, slot.key, ast.copy_location(ast.Name(f"_{name}", node.ctx), node))
        for part in parts
        for slot in slots_in(part)
        if getattr(node := slot.node, "id", "") == name and node not in ast.walk(spared)
    ]


def scopes(slot: Slot, home: dict[str, Any]) -> Iterator[Edit]:
    if isinstance(slot.node, ast.Assign | ast.AugAssign):
        function, *outer = slot.around(ast.FunctionDef)
        for name in names_in(slot.node, ast.Store):
            is_outer = any(name in variables_of(each) for each in outer)
            for word in ["global"] * (name in home) + ["nonlocal"] * is_outer:
                change = _insert(function.body, 0, f"{word} {name}")
                stores = (s.node for s in slots_in(function) if getattr(s.node, "id", 0) == name)
                first = next(node for node in stores if isinstance(node.ctx, ast.Store))
                yield Edit(1, slips.HIDES, (first.lineno,), [change])


def _jumps(slot: Slot) -> Iterator[Edit]:
    node, block = slot.node, slot.holder
    in_loop = isinstance(slot.around(_LOOPS | ast.FunctionDef)[0], _LOOPS)
    is_last, parent = node is block[-1], slot.parent
    if (
        isinstance(parent, ast.FunctionDef)
        and slot.key == (ast.get_docstring(parent) is not None)
        and unparse(parent).count(f"{parent.name}(") > 1
    ):
        for name, value in product(_parameters(parent), ["[[]]", "['']", "[]", "True", "1", "0"]):
            change = _insert(block, 0, f"if not {name}: return {value}")
            yield Edit(2.5, slips.NO_BASE, (parent.lineno,), [change])
    function, *outer = slot.around(ast.FunctionDef)
    callers = (use.above and use.above.parent for use in nearby(slot, function.name))
    is_used = not outer or not all(isinstance(each, ast.Expr) for each in callers)
    if is_last and is_used and parent is function and not isinstance(node, _JUMPS):
        names = variables_at(slot)
        for value in ["True", "False", "[]", *names, *(f"len({name})" for name in names)]:
            lines = node.end_lineno, node.lineno
            yield Edit(2, slips.NO_RETURN, lines, [_insert(block, len(block), f"return {value}")])
    if isinstance(node, _JUMPS):
        slip = slips.ONE_TURN if isinstance(slot.parent, _LOOPS) else slips.FLOW
        yield from slot.becomes(2.5, slip, "continue" if in_loop else "pass", "pass")
        yield from slot.becomes(2, slips.FLOW, "return", *["break"] * in_loop)
        if isinstance(node, ast.Return) and node.value and in_loop:
            verdict = unparse(node.value)
            only = f"if not ({verdict}): return False", f"if {verdict}: return True"
            if isinstance(node.value, ast.Name):  # or the next would mend it under a false name
                yield from slot.becomes(1.9, slips.VALUE, "return True", "return False")
            yield from slot.becomes(2, slips.ONE_TURN, *only)
        if isinstance(node, ast.Break) and slot.around(_LOOPS)[1:]:  # leaves the inner loop alone
            inner, outer = slot.around(_LOOPS)[:2]
            if inner is outer.body[-1]:
                both = [_insert(inner.orelse, 0, "continue")]
                both += [_insert(outer.body, len(outer.body), "break")]
                yield Edit(2, slips.FLOW, (node.lineno,), both)
        if isinstance(node, ast.Return) and node.value and "yield " in unparse(function):
            for word in ("yield", "yield from"):
                new = [f"{word} {unparse(node.value)}", "return"]
                changes = [(block, slice(slot.key, slot.key + 1), new)]
                yield Edit(0.5, slips.NOT_YIELDED, (node.lineno,), changes)
        if isinstance(node, ast.Return) and node.value and not outer:
            if tuple in (slot.kinds or {}).get(node.value, ()):
                parts = (f"return ({unparse(node.value)})[{at}]" for at in (0, 1))
                yield from slot.becomes(2, slips.RETURNS_MORE, *parts)
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
            call = unparse(node.value)
            yield from slot.becomes(1, slip, call, *_passing_on(call))
        elif isinstance(node, ast.Return) and not node.value and is_used:
            values = ["True", "False", "[]", *variables_at(slot)]
            yield from slot.becomes(0.5, slips.NO_VALUE, *(f"return {value}" for value in values))
        return
    yield from slot.becomes(3.5, slips.HARMFUL, "pass")
    if is_last and isinstance(parent, ast.If) and not hasattr(node, "body"):
        for jump in ["continue"] if in_loop else ["return", "return True", "return False"]:
            change = _insert(block, len(block), jump)
            yield Edit(1.5 + in_loop, slips.FLOW, (node.lineno, parent.lineno), [change])


def _branches(slot: Slot) -> Iterator[Edit]:
    node, block, after = slot.node, slot.holder, slot.key + 1
    if isinstance(node, ast.For) and isinstance(inner := node.body[0], ast.For):
        pairs = product([(node, inner), (inner, node)], ["target", "iter"])
        swap = [(vars(one), field, vars(other)[field]) for (one, other), field in pairs]
        yield Edit(2, slips.NESTING, (node.lineno, inner.lineno), swap)
    for part in node.body if isinstance(node, _LOOPS) else ():
        for step in [part, *(part.body + part.orelse if isinstance(part, ast.If) else ())]:
            for where in (slot.key, after) if ".append(" in unparse(step) else ():
                yield Edit(
                    3.5, slips.ONCE_MORE, (node.lineno,), [_insert(block, where, unparse(step))]
                )
    if not isinstance(node, ast.If):
        return
    if rest := node.orelse:
        changes: list[Change] = [(vars(node), "orelse", []), _insert(block, after, *rest)]
        yield Edit(2 - isinstance(rest[0], ast.If), slips.BRANCH, (rest[0].lineno,), changes)
        if isinstance(rest[-1], ast.Return) and slot.above and isinstance(slot.parent, _LOOPS):
            changes = [changes[0], _insert(slot.above.holder, slot.above.key + 1, *rest)]
            slip = slips.ONE_TURN if isinstance(node.body[-1], ast.Return) else slips.MISPLACED
            yield Edit(1, slip, (rest[-1].lineno,), changes)
    else:
        loop = ast.copy_location(ast.While(node.test, node.body, []), node)
        if not isinstance(node.body[-1], _JUMPS):
            yield from slot.becomes(3, slips.BRANCH, loop)
        for following in (each for each in block[after : after + 1] if isinstance(each, ast.If)):
            changes = [(block, slice(after, after + 1), []), _insert(rest, 0, following)]
            yield Edit(2, slips.BRANCH, (following.lineno,), changes)


def _moves(slot: Slot) -> Iterator[Edit]:
    """Yield the statement in another place: indented, outdented, earlier, later, or in a loop."""
    node, block, at = slot.node, slot.holder, slot.key
    is_simple = not hasattr(node, "body")
    loop_bodies = [each.body for each in block if isinstance(each, _LOOPS)]

    def move(rank: float, to: list[Any], where: int, count: int = 1, *also: int) -> Edit:
        gone = block, slice(at, at + count), ["pass"] * count  # keeps the other positions
        leaves = isinstance(node, ast.Return) and isinstance(slot.parent, _LOOPS) and to is outer
        changes = [gone, _insert(to, where, *block[at : at + count])]
        slip = slips.RETURNS_IN_LOOP if leaves else slips.MISPLACED
        # A cut-off that is moved often passes just because it cuts less.
        cuts = isinstance(node, ast.If) and isinstance(node.body[0], _JUMPS) and to is not block
        # A `return` that is moved into a loop only keeps it to one turn.
        stops = isinstance(node, ast.Return) and any(to is body for body in loop_bodies)
        return Edit(max(rank, 2.5 * cuts, 3.5 * stops), slip, (node.lineno, *also), changes)

    outer = slot.above.holder if slot.above and type(slot.parent) is not ast.FunctionDef else None
    if slot.above and outer and isinstance(slot.parent, ast.stmt):
        yield move(1 if node is block[-1] else 3, outer, slot.above.key + 1, len(block) - at)
        if is_simple:
            yield move(2, outer, slot.above.key)
    for where, other in enumerate(block):
        if other is node or isinstance(other, ast.FunctionDef):
            continue
        if is_simple or (abs(where - at) < 3 and (where > at or not hasattr(other, "orelse"))):
            rank = 2.2 if abs(where - at) == 1 else 3 if abs(where - at) < 3 else 4
            yield move(rank, block, where + (where > at), 1, other.lineno)
        inner = other
        while where == at - 1 and isinstance(inner, ast.If | _LOOPS):
            body = inner.orelse or inner.body
            yield move(1 + (inner is not other), body, len(body))
            inner = body[-1]
        while where > at and is_simple and isinstance(inner, ast.If | _LOOPS):
            yield move(2, inner.body, 0)
            inner = next((each for each in inner.body if isinstance(each, _LOOPS)), None)


def _undoing_of(node: Any) -> tuple[str, str] | None:
    """Return what to run before a statement, and what to run later to take it back."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner, name), [item])) if name in _UNDOINGS:
            return "pass", f"{unparse(owner)}.{_UNDOINGS[name].format(unparse(item))}"
        case ast.AugAssign(target, op, value) if type(op) in _OPPOSITES:
            return "pass", f"{unparse(target)} {_OPPOSITES[type(op)]}= {unparse(value)}"
        case ast.Assign([ast.Subscript(owner, key) as target]):
            old, held, place = f"_{node.lineno}", unparse(owner), unparse(target)
            is_new = f"isinstance({held}, dict) and ({unparse(key)}) not in {held}"
            back = f"if {old}: {place} = {old}[0]\nelse: del {place}"
            return f"{old} = [] if {is_new} else [{place}]", back
    return None


def _only_collects(use: Slot) -> bool:
    is_added_to = getattr(use.parent, "attr", "") in _UNDOINGS
    return is_added_to or isinstance(use.parent, ast.Return) or isinstance(use.node.ctx, ast.Store)


def _undoings(slot: Slot) -> Iterator[Edit]:
    """Yield an undo of this statement, or of the run of choices that it starts, after a call."""
    block, at = slot.holder, slot.key
    owner = re.split(r"\W", text := unparse(slot.node))[0]
    uses = nearby(slot, owner)
    if not _undoing_of(slot.node) or all(_only_collects(use) for use in uses):
        return  # results are not choices, though dropping some may hide a mistake
    for other in slots_in(slot.around(ast.FunctionDef)[0]) if f"{owner}.add(" in text else ():
        match other.node:  # a search with a stack of its own takes choices back somewhere else
            case ast.Expr(ast.Call(ast.Attribute(path, "pop"), [])):
                change = _insert(other.holder, other.key, f"{owner}.discard({unparse(path)}[-1])")
                yield Edit(2, slips.HALF_UNDONE, (slot.node.lineno,), [change])
    pairs: list[tuple[str, str]] = []
    while at + len(pairs) < len(block) and (pair := _undoing_of(block[at + len(pairs)])):
        pairs.append(pair)
    calls = [i for i in range(at + len(pairs), len(block)) if "(" in unparse(block[i])]
    for count in sorted({1, len(pairs)}) if pairs and calls else ():
        before, back = zip(*pairs[:count], strict=True)
        for where in sorted({calls[0] + 1, len(block) - isinstance(block[-1], _JUMPS)}):
            changes = [_insert(block, where, *back[::-1]), _insert(block, at, *before)]
            yield Edit(1, slips.NO_UNDO, (slot.node.lineno,), changes)
        for way_out in (each for each in nearby(slot) if isinstance(each.node, _JUMPS)):
            if any(each in block[at:] for each in way_out.around(ast.If)):
                changes = [_insert(way_out.holder, way_out.key, *back[::-1])]
                lines = way_out.node.lineno, slot.node.lineno
                yield Edit(1, slips.SKIPS_UNDO, lines, [*changes, _insert(block, at, *before)])
