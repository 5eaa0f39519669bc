"""Choices that are not undone, half undone or undone too well."""

import ast
import re
from itertools import combinations
from typing import Any

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.diagnosis.evidence import Evidence, Trial
from backtrail.diagnosis.rewinding import Rewinder
from backtrail.diagnosis.trace_queries import brief, differences, edits, listed
from backtrail.diagnosis.unrestored_variables import Span, TracedSearch, counts_a_loop
from backtrail.tracing.run import Event

MOST_SUSPECTS = 6
EXPERIMENT_STEPS = 60_000
LARGE_INPUT = 1000  # characters; experiments on one such input take long enough


def faulty_undo(evidence: Evidence) -> Diagnosis | None:
    suspected = 0
    for trial in evidence.exhibits:
        if trial.kinds == {"changed input"}:
            continue  # any change to an input can be rewound; that does not make it a choice
        search = TracedSearch(trial.run, evidence.finds_all)
        if names := _culprits(evidence, trial, search):
            return _describe(trial, search, names)
        if trial.is_reported and not search.suspects() and len(trial.run.profile) > 3:
            break  # a sizeable search that puts everything back
        suspected += len(search.suspects())
        if len(repr(trial.case.args)) > LARGE_INPUT or suspected > MOST_SUSPECTS + 2:
            break
    return None


def _culprits(evidence: Evidence, trial: Trial, search: TracedSearch) -> list[str]:
    """The fewest variables whose rewinding does as well as any."""
    suspects = search.suspects()[:MOST_SUSPECTS]
    if not suspects:
        return []
    loopless = any(search.sites[code] and not search.loops[code] for code in search.codes)
    is_search = evidence.finds_all or trial.task.board
    # A True or False can come right by chance, so it has to come right more than once.
    trials = [trial] if is_search else [trial, *evidence.failures[1:4]]
    if not trial.wanted:  # emptying the results would do, so it must work where there are some
        trials += [each for each in evidence.ladder if each.wanted][:1]

    def score(names: list[str]) -> float:
        best = 0.0
        for after_calls in [False, True][: 1 + loopless]:
            probe = Rewinder(search, names, after_calls)
            again = evidence.tried([each.case for each in trials], probe, EXPERIMENT_STEPS)
            if len(again) == len(trials):
                best = max(best, min(map(_gain, trials, again)))
        return best

    sizes = dict.fromkeys([len(suspects), len(suspects) - 1, 1, len(suspects) - 2])
    groups = [list(g) for size in sizes if size > 0 for g in combinations(suspects, size)]
    best, names = 0.0, []
    for group in groups[: 3 * MOST_SUSPECTS]:
        if (gain := score(group)) > best:
            best, names = gain, group
        if best == 1:
            break
    for name in list(names):
        if (fewer := [other for other in names if other != name]) and score(fewer) >= best:
            names = fewer
    return names


def _gain(before: Trial, after: Trial) -> float:
    """1 for a right result; less for more right answers, as where there is a second mistake."""
    if not after.faults or (after.kinds == {"changed input"} and after.kinds != before.kinds):
        return 1
    return max(0, len(after.answers) - len(before.answers)) / (before.wanted + 1)


def _describe(trial: Trial, search: TracedSearch, names: list[str]) -> Diagnosis | None:
    leaks = [
        (span, name)
        for span in search.spans
        for name in names
        if span.leaks(name) and (span.making(name) or span.undoing(name))
    ]
    for span, name in leaks:
        if found := _erasure(trial, span, name):
            return found
    if not leaks:
        return None
    span, name = min(leaks, key=lambda leak: (_only_rebinds(*leak), _is_overwritten(*leak)))
    before, after = span.start.variables[name], span.end.variables[name]
    state = f"`{name}` was {brief(before)} before this choice, and is {brief(after)} after it"
    if len(brief(before) + brief(after)) > 90:
        state = f"`{name}` is not as it was before this choice"
    say = f"The search moves on, but {state}."
    choice = (span.making(name) or span.undoing(name))[0]
    if _loses_candidates(span, name):
        return _leak(trial, span, name)
    if span.undoing(name):
        advice = f"The undo does not put back all that the choice changed: {state}."
        return trial.blame(Mistake.PARTIAL_UNDO, advice, span.undoing(name)[-1], say)
    undoers = [other for other in search.spans if other.undoing(name)]
    idle = span.start.kind == "line" and not span.children
    if idle and any(e.line == choice.line for o in undoers for e in o.undoing(name)):
        advice = (
            f"This undo runs even for a candidate that was turned down, so it takes an earlier "
            f"choice out of `{name}`. Undo a choice only where it was made."
        )
        say = f"No choice was made in this turn, yet this line changes `{name}`."
        return trial.blame(Mistake.UNDO_ERASES, advice, choice, say)
    advice = f"This undo runs, but does not write back what was there: {state}."
    if span.children and any(e.line == span.end.line for o in undoers for e in o.undoing(name)):
        return trial.blame(Mistake.PARTIAL_UNDO, advice, span.end, say)
    for event in span.end.call.events if span.children else ():  # it may write what is there
        is_after = span.children[-1].events[-1].index < event.index <= span.end.index
        if is_after and _target(event) and _target(event) == _target(choice):
            return trial.blame(Mistake.PARTIAL_UNDO, advice, event, say)
    if undoers:
        advice = (
            f"This line changes `{name}`, and on one route (ending at line {span.end.line}) the "
            "search moves on without the undo. Every way out has to leave it as it was."
        )
        return trial.blame(Mistake.NO_UNDO, advice, span.end, say, choice.place)
    if restored := _restored(search, names):
        advice = (
            f"After the recursive call you put back {listed(restored)}, but not {listed(names)}, "
            "which this line changed. Later choices still see the old one there."
        )
        return trial.blame(Mistake.PARTIAL_UNDO, advice, span.end, say, choice.place)
    advice = (
        f"This line changes `{name}`, and nothing changes it back when that branch is finished. "
        "So the next choice starts with the last one still in place."
    )
    return trial.blame(Mistake.NO_UNDO, advice, span.end, say, choice.place)


def _target(event: Event) -> str:
    line = event.statement
    return ast.unparse(line.targets[0]) if isinstance(line, ast.Assign) else ""


def _is_overwritten(span: Span, name: str) -> bool:
    """Does the next turn of the loop write to the very same place? Then no harm is done yet."""
    if not (writes := span.making(name)) or span.undoing(name) or not _target(writes[0]):
        return False
    write, *_ = writes
    later = (event for event in write.call.events if event.index > span.end.index)
    again = next((event for event in later if event.line == write.line), None)
    indexes = set(re.findall(r"\w+", _target(write))) - set(re.findall(r"\w+", name))
    is_same = again and all(again.variables.get(n) == write.variables.get(n) for n in indexes)
    return bool(indexes and is_same)


def _only_rebinds(span: Span, name: str) -> bool:
    """Does a call with no branches merely give a local name a new value?"""
    lines = [event.statement for event in span.making(name)]
    targets = [getattr(line, "targets", [None])[0] for line in lines]
    is_local = name in span.start.call.function.code.co_varnames
    rebinds = all(isinstance(target, ast.Name) for target in targets)
    return is_local and rebinds and span.start.kind == "call" and not span.children


def _restored(search: TracedSearch, leaking: list[str]) -> list[str]:
    """The variables that the student's own undo does put back."""
    found = {
        name: None
        for span in search.spans
        for event in span.undone
        for name in edits(event)
        if name not in leaking and span.making(name) and name in span.start.variables
        if not span.leaks(name) and not counts_a_loop(event.call.function, name)
    }
    return list(found)


def _erasure(trial: Trial, span: Span, name: str) -> Diagnosis | None:
    """An undo that changes some part of a variable which neither the choice nor the branch did."""
    before = span.start.variables[name]
    undoing = span.undoing(name)
    if not undoing or not isinstance(before, list | dict | set | str | tuple):
        return None
    touched = differences(before, undoing[0].before[name])
    lost = differences(before, span.end.variables[name]) - touched
    if not lost or any(part[: len(t)] == t for part in lost for t in touched):
        return None
    event = next(e for e in undoing if lost & differences(before, e.variables[name]))
    where = name + "".join(f"[{brief(key)}]" for key in min(lost, key=brief))
    where = name if isinstance(before, set) else where
    advice = (
        f"This undo changes `{where}`, which was settled before the choice that is being undone. "
        f"An undo has to leave `{name}` exactly as it was just before that one choice."
    )
    say = f"This undo changes `{where}`, which was settled earlier."
    return trial.blame(Mistake.UNDO_ERASES, advice, event, say)


def _loses_candidates(span: Span, name: str) -> bool:
    def size(domains: Any) -> int:
        held = domains.values() if isinstance(domains, dict) else ()
        return sum(len(values) for values in held if isinstance(values, list | set))

    return size(span.end.variables[name]) < size(span.start.variables[name])


def _leak(trial: Trial, span: Span, name: str) -> Diagnosis:
    choice = next(iter(span.making(name)), span.end)
    advice = (
        f"What one branch does to `{name}` is still there when the next branch starts. "
        "Each branch has to start from the state as it was before the guess."
    )
    say = f"This branch is over, but `{name}` is not as it was before it."
    return trial.blame(Mistake.BRANCH_LEAK, advice, span.end, say, choice.place)


def leaking_branch(evidence: Evidence) -> Diagnosis | None:
    """Return the leak that the contract reported, with its variable if the trace shows one."""
    if evidence.fault.mistake != Mistake.BRANCH_LEAK:
        return None
    trial = evidence.first
    for span in TracedSearch(trial.run, finds_all=True).spans:
        if span.children and span.start.kind == "line":
            for name in span.start.variables:
                if span.leaks(name) and span.making(name) and _loses_candidates(span, name):
                    return _leak(trial, span, name)
    return None
