"""The chapter's recordings and plot data."""

from functools import partial

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Recording
from backtrail_course.chapters.growth import growth

from .are_valid import PAIRS
from .balanced import balanced


def stack_at_work(s: str) -> Recording:
    rec = Recorder(f"Is {s} valid?", make("brackets", [s]), "The stack starts empty.", tree=False)
    opened: list[int] = []
    for position, bracket in enumerate(s):
        if bracket in "([{":
            top = f"stack {len(opened)}"
            rec.deduce(top, bracket, say=f"{bracket} opens: push it.", at=[position, top])
            opened.append(position)
            continue
        if not opened:
            rec.say(f"{bracket} closes, but the stack is empty.", "conflict", at=[position])
            return rec.finish("Not valid: a closer came with nothing open.")
        opener, top = s[opened.pop()], f"stack {len(opened)}"
        if opener + bracket not in PAIRS:
            say = f"{bracket} does not match the {opener} on top."
            rec.say(say, "conflict", at=[position], against=[top])
            return rec.finish("Not valid: a closer was of the wrong kind.")
        rec.deduce(top, None, say=f"{bracket} matches the {opener} on top: pop it.", at=[position])
    if opened:
        rec.say("The string is over, but the stack is not empty.", "conflict", against=opened)
        return rec.finish("Not valid: a bracket was never closed.")
    return rec.finish("Valid: the string is over and the stack is empty.")


def pruned_brackets(n: int) -> Recording:
    rec = Recorder(f"Valid strings of {n} pairs", make("brackets", [n]), tries=False)

    def extend(position: int) -> None:
        if position == 2 * n:
            rec.save()
            return
        for bracket in "()":
            if rec.attempt(position, bracket):
                rec.place(position, bracket)
                extend(position + 1)
                rec.undo()

    extend(0)
    return rec.finish()


def wildcard(pattern: str, text: str) -> Recording:
    def left(pattern: str, text: str) -> dict[str, str]:
        return {"pattern left": repr(pattern), "text left": repr(text)}

    rec = Recorder(f"Does {pattern} match {text}?", variables=left(pattern, text))

    symbols = len(pattern)

    def match(pattern: str, text: str) -> bool:
        if not pattern:
            if text:
                rec.say(f"The pattern is used up, but {text!r} is left over.", "conflict")
            return not text
        symbol, rest = pattern[0], pattern[1:]
        if symbol != "*" and not (text and symbol in ("?", text[0])):
            found = f"the next character is {text[0]}" if text else "the text is used up"
            rec.say(f"The pattern needs {symbol}, but {found}.", "conflict")
            return False
        for taken in range(len(text) + 1) if symbol == "*" else [1]:
            run = repr(text[:taken]) if taken else "nothing"
            rec.place(
                f"characters taken by the {symbol} at position {symbols - len(pattern)}",
                taken,
                say=f"Let {symbol} take {run}."
                if symbol in "?*"
                else f"{symbol} matches {symbol}.",
                label=f"*{taken}" if symbol == "*" else symbol,
                variables=left(rest, text[taken:]),
            )
            if match(rest, text[taken:]):
                return True
            rec.undo(
                f"Give up the branch where {symbol} took {run}.", variables=left(pattern, text)
            )
        return False

    if match(pattern, text):
        return rec.finish("Both are used up: a match. No other branch needs to be tried.")
    return rec.finish("Every branch has failed, so there is no match.")


def nodes_without_pruning(n: int) -> int:
    return sum(2**depth for depth in range(2 * n + 1))


FROZEN = {
    "stack": lambda: {s: stack_at_work(s) for s in ["{[]()}", "([)]", "())", "(()"]},
    "pruned-brackets": lambda: {f"n = {n}": pruned_brackets(n) for n in (2, 3, 4)},
    "wildcard": lambda: {
        f"{pattern} against {text}": wildcard(pattern, text)
        for pattern, text in [("*ab", "aab"), ("*a", "aab"), ("*a*?b", "cabab")]
    },
    "brackets": partial(
        growth,
        "Listing valid bracket strings",
        "pairs",
        balanced,
        {n: (n,) for n in range(1, 8)},
        nodes_without_pruning,
    ),
}
