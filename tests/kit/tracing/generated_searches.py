"""Searches in many styles, right and wrong, that can log what they really do.

Each colours a graph. What stands between « and » is left out of the text that the player gets.
The other text has the same lines, and notes each choice, undo, refusal and answer as it happens.
"""

import re
import textwrap
from typing import NamedTuple

# How the colours so far are held in S: at first, with colour c for vertex v, and as a list.
COPIED = [
    ("[]", "S + [c]", "S"),
    ("()", "(*S, c)", "list(S)"),
    ("{}", "{**S, v: c}", "list(S.values())"),
    ("1", "S << 2 | c", "[S >> at & 3 for at in range(S.bit_length() - 3, -1, -2)]"),
]
# The same, with the statement that chooses and the one that undoes.
SHARED = [
    ("[]", "S.append(c)", "S", "S.pop()"),
    ("[]", "S.append(c)", "S", "del S[-1]"),
    ("{}", "S[v] = c", "list(S.values())", "del S[v]"),
    ("[BLANK] * n", "S[v] = c", "[x for x in S if x != BLANK]", "S[v] = BLANK"),
    ("[BLANK] * n", "S[v] = c", "[x for x in S if x != BLANK]", "S[v] = BLANK"),
]

ENDS = {
    "all": ("found.append(list(AS_LIST))«; note('save')»; return", "GO", "pass", "found"),
    "one": ("return «note('save') or »True", "if GO: return True", "return False", "result"),
    "count": ("return «note('save') or »1", "total += GO", "return total", "result"),
}
LOOPS = {
    "if": """
        for c in COLOURS:
            if FITS:
                DO
                RECURSE
                UNDO""",
    "continue": """
        for c in COLOURS:
            is_free = FITS
            if not is_free:
                continue
            DO
            RECURSE
            UNDO""",
    "tested late": """
        for c in COLOURS:
            DO
            if fits(graph, NEXT_LIST[:-1], c)« or bool(note('reject'))»:
                RECURSE
            UNDO""",
    "last choice in the loop": """
        for c in COLOURS:
            if v == n - 1 and fits(graph, AS_LIST, c):
                found.append([*AS_LIST, c])«; note('save')»
            elif FITS:
                DO
                RECURSE
                UNDO""",
    "memo in the loop": """
        for c in COLOURS:
            if (v, c) in memo:
                total = max(total, memo[v, c])«; note('hit')»
                continue
            if FITS:
                DO
                memo[v, c] = GO
                UNDO""",
    "memo asked first": """
        for c in COLOURS:
            known = memo.get((v, c))«; note('hit')»
            if known is None:
                DO
                known = memo[v, c] = GO
                UNDO
            if known > 9:
                return known""",
}
HOMES = {
    "closure": """
        def solve(graph, k):
            n, found, memo = len(graph), [], {}
            S = START
            DEFINITION
            result = go(ROOT)
            return RESULT""",
    "globals": """
        DEFINITION
        def solve(given, colours):
            global graph, k, n, found, memo, S
            graph, k, n, found, memo = given, colours, len(given), [], {}
            S = START
            result = go(ROOT)
            return RESULT""",
    "class": """
        def solve(graph, k):
            n, found, memo = len(graph), [], {}
            class Search:
                def __init__(self):
                    S = START
                DEFINITION
            result = Search().go(ROOT)
            return RESULT""",
}
WHOLE = {
    "generator": """
        def solve(graph, k):
            def go(v, S):
                if v == len(graph):
                    yield «note('save') or »list(AS_LIST)
                    return
                for c in COLOURS:
                    if FITS:
                        yield from go(v + 1, «note('choose') or »NEXT)
            return list(go(0, START))""",
    "built on the way up": """
        def solve(graph, k):
            def go(v, S):
                if v == len(graph):
                    return «note('save') or »[[]]
                ends = []
                for c in COLOURS:
                    if FITS:
                        ends += [[c, *end] for end in go(v + 1, «note('choose') or »NEXT)]
                return ends
            return go(0, START)""",
    "one, built on the way up": """
        def solve(graph, k):
            def go(v, S):
                if v == len(graph):
                    return «note('save') or »[]
                for c in COLOURS:
                    if FITS:
                        rest = go(v + 1, «note('choose') or »NEXT)
                        if rest is not None:
                            return [c, *rest]
                return None
            return go(0, START)""",
    "tested on arrival": """
        def solve(graph, k):
            path, found = [], []
            def go(v):
                if v and not fits(graph, path[:-1], path[-1]):
                    return
                if v == len(graph):
                    found.append(list(path))«; note('save')»
                    return
                for c in COLOURS:
                    path.append(c)«; note('choose')»
                    go(v + 1)
                    path.pop()«; note('undo')»
            go(0)
            return found""",
    "cache": """
        import functools
        def solve(graph, k):
            @functools.cache
            def go(v, last):
                if v == len(graph):
                    return False
                for c in COLOURS:
                    if (c != last« or bool(note('reject'))») and («note('hit') or »go(v + 1, c)):
                        return True
                return False
            return go(0, None)""",
    "memo on one line": """
        def solve(graph, k):
            memo = {}
            def go(v):
                if v not in memo:
                    memo[v] = 1 if v <= 1 else go(v - 1) + go(v - 2)
                return memo[v]
            return go(len(graph) + k)""",
    "work list": """
        from collections import deque
        def solve(graph, k):
            found, waiting = [], deque([(0, START)])
            while waiting:
                v, S = waiting.TAKE()
                if v == len(graph):
                    found.append(list(AS_LIST))«; note('save')»
                    continue
                for c in COLOURS:
                    if FITS:
                        waiting.append((v + 1, NEXT))
            return found""",
    "flood": """
        def solve(graph, k):
            stack, reached = [0], 1
            while stack:
                v = stack.pop()
                for other in graph[v]:
                    if not reached >> other & 1:
                        reached |= 1 << other
                        stack.append(other)
            return reached""",
    "work list in a recursion": """
        def solve(graph, k):
            todo = list(range(len(graph)))
            def go():
                if not todo:
                    return 1
                v = todo.pop()
                total = sum(go() for _ in range(1 + v % 2))
                todo.append(v)
                return total
            return go()""",
}
FITS = """
def fits(graph, chosen, c):
    return all(chosen[u] != c for u in graph[len(chosen) % len(graph)] if u < len(chosen))
"""
NO_COLOURS = ["memo on one line", "flood", "work list in a recursion"]
STYLES = [*LOOPS, "one line", "one line, marked on arrival", *WHOLE]


class Generated(NamedTuple):
    style: str
    plain: str
    logging: str
    chosen: str  # an expression for the colours chosen so far
    args: tuple


def _fill(text, **parts):
    """Put the parts in, in order. One of several lines keeps the indentation of its place."""
    text = textwrap.dedent(text).strip("\n")
    for name, part in parts.items():
        lines = textwrap.dedent(part).strip("\n")
        text = re.sub(
            rf"(^ *)?\b{name}\b",
            lambda found, lines=lines: textwrap.indent(lines, found[1] or ""),
            text,
            flags=re.M,
        )
    return text


def _on_one_line(rng, goal, call):
    join, gather = {"one": (" or ", "any({})"), "count": (" + ", "sum([{}])")}[goal]
    if rng.random() < 0.6:
        return join.join(re.sub(r"\bc\b", colour, call) for colour in ("FIRST", "FIRST + 1"))
    return gather.format(re.sub(r"\bc\b", "each", call) + " for each in COLOURS")


def _recursive(rng, style):
    is_shared = "arrival" in style or (style != "one line" and rng.random() < 0.7)
    start, step, as_list, *undo = rng.choice(SHARED if is_shared else COPIED)
    goal = rng.choice(["one", "count"] if "one line" in style else list(ENDS))
    goal = "count" if "memo" in style else "all" if "last" in style else goal
    base, recurse, end, result = ENDS[goal]
    home = rng.choice(list(HOMES))
    is_passed = not is_shared or rng.random() < 0.3
    go, own = ("self.go", "self, ") if home == "class" else ("go", "")
    state = ", S" * is_passed
    body, more = f"if v == n:\n    {base}\ntotal = 0\nLOOP\n{end}", ""
    if style == "one line":
        call = f"(fits(graph, AS_LIST, c) and {go}(v + 1, «note('choose') or »{step}))"
        body = f"if v == n:\n    {base}\nreturn {_on_one_line(rng, goal, call)}"
    elif "arrival" in style:
        more = ", c"
        onward = _on_one_line(rng, goal, f"{go}(v + 1{state}, c)")
        body = f"""
            if not FITS:
                return False
            DO
            total = («note('save') or »True) if v == n - 1 else {onward}
            {"if not total: " * (goal == "one")}UNDO
            return total"""
    forgets = rng.random() < 0.15
    definition = _fill(
        f"def go({own}v{state}{more}):\n    BODY",
        BODY=body,
        LOOP=LOOPS.get(style, ""),
        RECURSE=recurse,
        GO=f"{go}(v + 1{state})" if is_shared else f"{go}(v + 1, «note('choose') or »{step})",
        DO=f"{step}«; note('choose')»" if is_shared else "pass",
        UNDO=f"{undo[0]}«; note('undo')»" if undo and not forgets else "pass",
        NEXT_LIST="AS_LIST" if is_shared else "[*AS_LIST, c]",
    )
    root = f"0{', START' * is_passed}{', FIRST' * bool(more)}"
    text = _fill(HOMES[home], DEFINITION=definition, ROOT=root, RESULT=result, START=start)
    return text, as_list, "self.path" if home == "class" and not is_passed else "path"


def generate(rng, style):
    """Return a search in this style, with an input for it."""
    if style in WHOLE:
        start, step, as_list = rng.choice(COPIED)
        take, name = rng.choice(["pop", "popleft"]), "path"
        as_list = "S" if style == "tested on arrival" else as_list
        text = _fill(WHOLE[style], START=start, NEXT=step, TAKE=take)
    else:
        text, as_list, name = _recursive(rng, style)
    first = rng.choice([0, 0, 1])
    parts = {
        "FITS": "(fits(graph, AS_LIST, c)« or bool(note('reject'))»)"
        if rng.random() < 0.9
        else "k",
        "COLOURS": "range(FIRST, FIRST + k)",
        "AS_LIST": as_list,
        "BLANK": rng.choice(["None", str(first - 1)]),
        "FIRST": str(first),
        "S": name,
    }
    text = _fill(text, **parts) + "\n" + FITS
    n = rng.randint(3, 4)
    edges = {(a, b) for b in range(n) for a in range(b) if a == b - 1 or rng.random() < 0.25}
    graph = [sorted(a + b - v for a, b in edges if v in (a, b)) for v in range(n)]
    plain, logging = re.sub("«.*?»", "", text), re.sub("[«»]", "", text)
    return Generated(style, plain, logging, _fill(as_list, **parts), (graph, rng.randint(2, 3)))
