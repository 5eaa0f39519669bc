"""Calls that crash, or that do not end in time."""

import ast

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.diagnosis.evidence import TINY, Evidence
from backtrail.diagnosis.trace_queries import brief, edits, listed, names_on
from backtrail.tracing.sentences import signature

ENDLESS_TURNS = 300  # far more than any loop needs on the smallest failing input


def deep_recursion(evidence: Evidence) -> Diagnosis | None:
    """No run can show that the calls would never have ended, so this does not say so."""
    trial = evidence.first
    if trial.outcome.error != "RecursionError" or trial.run.ending != "too deep":
        return None
    deepest = max(trial.run.calls, key=lambda call: call.depth or 0)
    shown = next((call for call in trial.run.calls if call.depth == 5), deepest)
    advice = f"They go on to {signature(shown)} and beyond, until Python stops them."
    say = "The calls go on from here, deeper than Python allows."
    return trial.observe(Mistake.TOO_DEEP, advice, shown.events[0], say)


def out_of_range(evidence: Evidence) -> Diagnosis | None:
    """Return what the crash shows. Its line is in the report, but the cause may be elsewhere."""
    trial = evidence.first
    if trial.outcome.error != "IndexError":
        return None
    crash = trial.crash
    facts = crash and ", ".join(_measure(n, crash.variables[n]) for n in names_on(crash)[:4])
    advice = "It asks for an item that is not there" + (f": {facts}." if facts else ".")
    advice += " The cause may be an earlier line, so find out where its values come from."
    say = "This line asks for an item that is not there."
    return trial.observe(Mistake.OUT_OF_RANGE, advice, crash, say)


def _measure(name: str, value: object) -> str:
    if isinstance(value, list | tuple | str) and len(brief(value)) > 24:
        return f"`{name}` has length {len(value)}"
    return f"`{name}` is {brief(value)}"


def endless_loop(evidence: Evidence) -> Diagnosis | None:
    """A `while` loop comes back to one state, or on a tiny input never changes what it tests."""
    trial = evidence.first
    is_cut = trial.run.ending in ("too many lines", "too many calls")
    for call in (call for call in trial.run.calls if is_cut and call.events[-1].kind != "return"):
        tests = [e for e in call.events if isinstance(e.statement, ast.While)]
        for line in dict.fromkeys(event.line for event in tests[-200:]):
            *turns, last = (event for event in tests if event.line == line)
            if "iterator" in str(last.variables) or "generator" in str(last.variables):
                continue  # something may be moving out of sight
            repeats = [turn for turn in turns[-50:] if turn.variables == last.variables]
            tested = names_on(last)
            since = (e for e in call.events if turns and e.index > turns[0].index)
            frozen = tested and not any({*tested} & {*edits(e)} for e in since)
            is_long = len(turns) >= ENDLESS_TURNS and len(evidence.earlier) < TINY
            if len(repeats) > 1 or (frozen and is_long):
                start = next(t for t in turns[1:] if t.variables == last.variables or not repeats)
                say = "From here on, the loop goes round and round without getting anywhere."
                why = f"The loop on line {line} is still going after {len(turns)} turns."
                if frozen:
                    why += f" Its test depends on {listed(tested)}, which no turn changes."
                return trial.observe(Mistake.ENDLESS_LOOP, why, start, say)
    return None
