"""Answers and branches that are saved and then spoilt."""

from collections.abc import Iterator
from itertools import permutations, takewhile
from typing import Any

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.word_contracts import BestAnswer
from backtrail.diagnosis.evidence import Evidence, Trial
from backtrail.diagnosis.trace_queries import edits, own_events
from backtrail.tracing.run import Event
from backtrail.tracing.variables import Variables


def not_copied(evidence: Evidence) -> Diagnosis | None:
    for trial in evidence.exhibits:
        if trial.outcome.ending != "returned":
            continue
        spoilt = list(_changed_as_the_best(trial))
        if trial.value not in (None, []):
            spoilt += [*_changed_after_handing(trial), *_changed_in_store(trial)]
        for save, name, answer in spoilt:
            nested = isinstance(answer, list) and any(isinstance(row, list) for row in answer)
            advice = (
                f"What this line saves is not a copy of `{name}`{' and its rows' * nested}. "
                f"So the saved answer changes whenever `{name}` does."
            )
            say = f"The answer is saved here, but it will go on changing with `{name}`."
            return trial.blame(Mistake.NOT_COPIED, advice, save, say)
    return None


def _is_mutable(value: Any) -> bool:
    return isinstance(value, list | dict | set)


def _changed_as_the_best(trial: Trial) -> Iterator[tuple[Event, str, Any]]:
    """A line keeps the best answer, and the next change to a working variable changes that too."""
    last: dict[str, Event] = {}  # the line that gave each variable its value
    for event in trial.run.events if isinstance(trial.contract, BestAnswer) else []:
        for store, name in permutations(edits(event), 2):
            save, answer = last.get(store), event.before[store]
            is_alike = all(each[store] == each[name] for each in (event.before, event.variables))
            if is_alike and save and name not in edits(save) and trial.is_answer(answer):
                yield save, name, answer
                return
        for name in edits(event):  # a caller's line shows the same change again
            if name not in last or last[name].variables[name] != event.variables[name]:
                last[name] = event


def _changed_in_store(trial: Trial) -> Iterator[tuple[Event, str, Any]]:
    """One line changes a working variable and, in just the same way, something saved earlier."""
    saved: dict[str, tuple[Event, Any]] = {}
    twins: dict[str, str] = {}
    final: dict[str, Any] = {}
    shrinking: set[str] = set()
    for event in trial.run.events:
        names = edits(event)
        for store in names:
            old, new = event.before[store], event.variables[store]
            final[store], moves = new, [(old, new)]
            if isinstance(old, list) and isinstance(new, list):
                if len(new) < len(old):
                    shrinking.add(store)
                elif len(new) == len(old):
                    moves += list(zip(old, new, strict=True))[-1:]
                elif _is_mutable(new[-1]):
                    saved.setdefault(store, (event, new[-1]))
            elif old is None and _is_mutable(new) and new:
                saved.setdefault(store, (event, new))  # such as `best = chosen`
            for name in names if store in saved else ():
                if name != store and (event.before[name], event.variables[name]) in moves:
                    twins.setdefault(store, name)
    results = [trial.value, *(trial.value if isinstance(trial.value, tuple) else ())]
    for store, name in twins.items():
        (save, answer), end = saved[store], final[store]
        if save.before[store] is None:
            is_result = trial.is_answer(answer) or trial.returns(end)
        elif store in shrinking:
            is_result = False
        else:
            as_many = any(isinstance(each, list) and len(each) == len(end) for each in results)
            is_result = as_many or any(map(trial.returns, end))
        if is_result and not trial.returns(answer):
            yield save, name, answer


def _changed_after_handing(trial: Trial) -> Iterator[tuple[Event, str, Any]]:
    """A working variable is yielded or returned, and the result shows how it ended up."""
    if not isinstance(trial.value, list) or len(trial.answers) >= len(trial.value):
        return
    if any(item != trial.value[0] for item in trial.value):
        return
    for event in trial.run.events:
        handed = event.value
        if event.kind == "return" and isinstance(handed, list) and len(handed) == 1:
            handed = handed[0]
        elif event.kind != "yield":
            continue
        if _is_mutable(handed) and handed != trial.value[0] and trial.is_answer(handed):
            for name, value in event.variables.items():
                later = (e.variables.get(name) for e in trial.run.events[event.index :])
                if value == handed and trial.value[0] in later:
                    yield event, name, handed
                    return


def solution_undone(evidence: Evidence) -> Diagnosis | None:
    """A search for one answer has it in a variable, and then takes it apart."""
    failures = [] if evidence.finds_all else evidence.failures
    # One that returns a solution, only not the best, has not undone it.
    lost = [t for t in failures if t.wanted and not (t.value and t.kinds == {"missing"})]
    lost = [t for t in lost if not (isinstance(t.contract, BestAnswer) and t.kinds == {"value"})]
    # On a tiny input some other variable may look like an answer, so it has to happen twice.
    undone = list(takewhile(bool, map(_undone, [*lost[:1], *lost[1:4][-1:]])))
    return undone[0] if undone and len(undone) == len(lost[:2]) else None


def _undone(trial: Trial) -> Diagnosis | None:
    ends = (e for e in trial.run.events if e.kind == "return" and e.call.is_leaf)
    solved, name = next(((e, name) for e in ends if (name := trial.answer_in(e))), (None, ""))
    if not solved or type(solved.value) in (int, float) or trial.outcome.ending != "returned":
        return None  # a number is a cost: that search is meant to go on
    if not (undo := _first_undo(trial, solved, name)):
        return None
    advice = f"`{name}` does hold a solution, and then line {undo.line} takes it apart. "
    say = f"`{name}` held a solution, and this line undoes it."
    if solved.value:
        advice += "An undo belongs only after a branch that failed."
        return trial.blame(Mistake.SOLUTION_UNDONE, advice, undo, say)
    advice += f"The call that completes it returns {solved.value}, which looks like failure."
    return trial.observe(Mistake.SOLUTION_UNDONE, advice, undo, say)


def _first_undo(trial: Trial, solved: Event, name: str) -> Event | None:
    call = solved.call.parent
    while call:
        for event in own_events(trial.run, call):
            if event.index > solved.index and name in edits(event) and not trial.answer_in(event):
                return event
        call = call.parent
    return None


def shared_branch(evidence: Evidence) -> Diagnosis | None:
    """With no recursion, a line changes a variable and with it a branch that waits on a stack."""
    for trial in evidence.exhibits:
        events = [] if trial.run.profile else trial.run.events
        for event in events:
            for store, name in permutations(edits(event), 2):
                if _held(event.before, store, name) and _held(event.variables, store, name):
                    pops = any(f"{store}.pop" in e.call.function.text(e.line) for e in events)
                    if not pops or max(_held(e.variables, store, name) for e in events) < 2:
                        return None
                    advice = (
                        f"This line changes `{name}`, and with it what is waiting in `{store}`: "
                        "they are one and the same. Each needs its own copy."
                    )
                    say = f"What waits in `{store}` changes along with `{name}`."
                    return trial.blame(Mistake.SHARED_PARTS, advice, event, say)
    return None


def _held(variables: Variables, store: str, name: str) -> int:
    """Return how many entries of the list `store` hold what `name` does."""
    entries, value = variables.get(store), variables.get(name)
    if not isinstance(entries, list) or not _is_mutable(value):
        return 0
    return sum(value in (entry if isinstance(entry, tuple) else [entry]) for entry in entries)
