import re
from collections.abc import Iterator
from itertools import product
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import PATTERN


def matches(pattern: str, text: str) -> bool:
    """Does the pattern match the whole text? ? is one character, and * any run."""
    # Base case: the pattern is used up.
    # A letter, a dot or ? leaves no choice: it fits the first character of the text, or not.
    # A * is a choice. Try one branch, and if that fails, try the next.
    ### BEGIN SOLUTION
    if pattern == "":
        return text == ""
    if pattern[0] == "*":
        for taken in range(len(text) + 1):
            if matches(pattern[1:], text[taken:]):
                return True
        return False
    if text == "" or pattern[0] not in ("?", text[0]):
        return False
    return matches(pattern[1:], text[1:])
    ### END SOLUTION


def by_positions(pattern: str, text: str) -> bool:
    def fits(p: int, t: int) -> bool:
        if p == len(pattern):
            return t == len(text)
        more = t < len(text)
        if pattern[p] == "*":
            return fits(p + 1, t) or (more and fits(p, t + 1))
        return more and pattern[p] in ("?", text[t]) and fits(p + 1, t + 1)

    return fits(0, 0)


def by_sets(pattern: str, text: str) -> bool:
    reached = {0}
    for symbol in pattern:
        if symbol == "*":
            reached = {end for start in reached for end in range(start, len(text) + 1)}
        else:
            reached = {t + 1 for t in reached if t < len(text) and symbol in ("?", text[t])}
    return len(text) in reached


def by_regex(pattern: str, text: str) -> bool:
    wild = {"?": ".", "*": ".*"}
    regex = "".join(wild.get(symbol, re.escape(symbol)) for symbol in pattern)
    return re.fullmatch(regex, text) is not None


_WHOLE = "the pattern covers the whole text"
_ONE = "? stands for exactly one character"
_ITSELF = "a letter or dot matches only itself"
_EDGES = [
    Case(("", ""), why="The empty pattern matches the empty text."),
    Case(("", "a"), rule=_WHOLE, why="The a is left over."),
    Case(("a", "ab"), rule=_WHOLE, why="The b is left over."),
    Case(("b", "ab"), rule=_WHOLE, why="The pattern must match from the start of the text."),
    Case(("*a", "ab"), rule=_WHOLE, why="The text does not end with a."),
    Case(("a*", "ba"), rule=_WHOLE, why="The text does not start with a."),
    Case(("?", "ab"), rule=_WHOLE, why="? takes the a, and the b is left over."),
    Case(("a", ""), why="There is no character for the a to match."),
    Case(("a", "a"), why="A letter matches itself."),
    Case(("a", "b"), rule=_ITSELF, why="a is not b."),
    Case(("a.b", "aab"), rule=_ITSELF, why="A dot is an ordinary character."),
    Case(("?", ""), rule=_ONE, why="There is no character for the ? to take."),
    Case(("a?", "a"), rule=_ONE, why="There is no character for the ? to take."),
    Case(("*?", ""), rule=_ONE, why="The * can do without a character, but the ? cannot."),
    Case(("?*?", "a"), rule=_ONE, why="Each ? needs a character of its own."),
    Case(("?", "a"), why="? takes the a."),
    Case(("?", "."), why="? takes any character, a dot included."),
    Case(("*", ""), why="A * may take nothing."),
    Case(("**", ""), why="Each * may take nothing."),
    Case(("****", ""), why="Each * may take nothing, however many there are."),
    Case(("*", "a"), why="A * may take all the rest of the text."),
    Case(("*", "ab"), why="A * may take more than one character."),
    Case(("*", "a.b"), why="A * may take any characters, dots included."),
    Case(("a*", "a"), why="A * may take nothing, even at the end."),
    Case(("a**", "a"), why="Each * may take nothing, even at the end."),
    Case(("*a", "a"), why="A * may take nothing."),
    Case(("*a", ""), why="There is no character for the a to match."),
    Case(("a*", ""), why="The * does not make the a optional."),
    Case(("*a", "aa"), why="The * takes the first a."),
    Case(("*?", "ab"), why="The * takes the a, and the ? takes the b."),
    Case(("a*a", "a"), why="One a in the text cannot serve for both in the pattern."),
    Case(("ab*bc", "abc"), why="One b in the text cannot serve for both in the pattern."),
    Case(("*a*a", "a"), why="One a in the text cannot serve for both in the pattern."),
    Case(("*ab", "aab"), why="Stopping at the first a fails, but the * can take that a."),
    Case(("*aab", "aaab"), why="Stopping at the first a fails, but the * can take that a."),
    Case(("*ab*", "aba"), why="Stopping at the last a fails, but the first * can take nothing."),
    Case(("*a?c*", "aabca"), why="The first * must stop at the middle one of the three a's."),
    Case(("*a*b*", "ba"), why="The a has to come before the b."),
    Case(("*a*b*c*", "cbacbacba"), why="An a, a b and a c can be picked out in that order."),
    Case(("*b", "a" * 11 + "b"), why="A * may take a run of any length."),
]


def with_its_ends(case: Case) -> Case:
    """The case, with whether each end of the pattern matches each end of the text."""
    pattern, text = case.args
    positions: dict[tuple[object, object], tuple[bool, str]] = {}
    for p, t in product(range(len(pattern) + 1), range(len(text) + 1)):
        fits = by_regex(pattern[p:], text[t:])
        entry = fits, f"{pattern[p:]!r} {'matches' if fits else 'does not match'} {text[t:]!r}"
        positions |= {(pattern[p:], text[t:]): entry, (p, t): entry}
    return case._replace(positions=positions if len(pattern + text) <= 6 else None)


def inputs(rng: Random) -> Iterator[Case]:
    yield from map(with_its_ends, _EDGES)
    for length in (1, 2, 2, 3, 3, 4, 4, 5, 5, 6):
        symbols = rng.choices("aab.?", k=length)
        for _ in range(rng.randint(length > 2, 3)):
            symbols.insert(rng.randint(0, len(symbols)), "*")
        pattern = "".join(symbols)
        runs = {"?": ["a", "b", "c"], "*": ["", "a", "b", "ab", "aa"]}
        pieces = [rng.choice(runs.get(symbol, [symbol])) for symbol in symbols]
        text = "".join(pieces)
        yield Case((pattern, text), why=f"In turn, the pattern's characters can take {pieces}.")
        too_short = "".join(
            piece for piece, symbol in zip(pieces, symbols, strict=True) if symbol != "*"
        )[1:]
        yield Case((pattern, too_short), why="The text is too short, even if no * takes anything.")
        if letters := sorted(set(pattern) - set("?*")):
            lost = rng.choice(letters)
            why = f"The pattern needs {lost!r}, and the text has none."
            yield Case((pattern, text.replace(lost, "z")), rule=_ITSELF, why=why)


EXERCISE = Exercise(
    solver=matches,
    statement="""
        **Input:** a `text` of 0 to 12 lower-case letters and dots, and a `pattern` of 0 to 10
        characters, which may also be `?` or `*`. It has at most four stars.

        **Output:** `True` if the pattern matches the **whole** text, otherwise `False`. A dot is an
        ordinary character. Python's library can do this job, but the point is to write the search.
    """,
    background=[PATTERN],
    contract="common:PREDICATE",
    examples=[("*.p?", "maze.py"), ("a*b", "ab"), ("a?", "a"), ("*a", "aab")],
    inputs=inputs,
    hints=[
        "Each call deals with `pattern[0]` alone, and leaves `pattern[1:]` to a recursive call. "
        "An empty pattern matches just one text. Which?",
        "A `*` can take 0, 1, 2, ... characters, up to and including the whole text. If it takes "
        "`k`, the rest of the pattern has to match `text[k:]`.",
        "In that loop, return `True` as soon as one branch succeeds. Return `False` only after "
        "the loop, when every branch has failed.",
        'If the check says that you returned `""`, look for `text and ...`. With an empty text '
        'that gives the text itself, not `False`. Write `text != "" and ...` instead.',
    ],
    right=[
        Variant("positions", by_positions),
        Variant("sets", by_sets),
        Variant("regex", by_regex),
    ],
    wrong=[
        Wrong(
            "ignores-leftover-text",
            matches,
            {'return text == ""': "return True"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("star-never-takes-all", matches, {"len(text) + 1": "len(text)"}, Mistake.OFF_BY_ONE),
        Wrong(
            "gives-up-after-one-branch",
            by_positions,
            {" or (more and fits(p, t + 1))": ""},
            Mistake.OVER_PRUNING,
        ),
        Wrong(
            "ignores-result",
            matches,
            {"if matches(": "matches(", "]):\n                return True": "])"},
            Mistake.RESULT_IGNORED,
        ),
        Wrong("reads-empty-text", matches, {'text == "" or ': ""}, Mistake.OUT_OF_RANGE),
        Wrong(
            "star-runs-past-the-end",
            by_positions,
            {"(more and fits(p, t + 1))": "fits(p, t + 1)"},
            Mistake.TOO_DEEP,
        ),
        Wrong("star-needs-one", by_sets, {"range(start,": "range(start + 1,"}, Mistake.OFF_BY_ONE),
        Wrong("dot-is-wild", by_regex, {"re.escape(symbol)": "symbol"}, Mistake.RULE_UNCHECKED),
        Wrong(
            "at-most-two-empty-stars",
            by_sets,
            {"len(text) in reached": 'len(text) in reached if text else pattern in "**"'},
            Mistake.TAKEN_FOR_FALSE,
        ),
    ],
    equivalent_mutants={
        "return False => pass": "After the loop, the next test fails too: no text holds a *.",
        "for taken in range(len(text) + 1): => for taken in range(len(text) + 2):": (
            "A slice past the end is empty, so the last branch is merely tried twice."
        ),
    },
)
