"""The solutions that the player may show: a guess at them, held to what the call returned."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from backtrail.core.contracts import Case, Contract, FindAll, FindOne, Search, Table
from backtrail.core.values import in_order, plain, show
from backtrail.core.word_contracts import BestAnswer
from backtrail.puzzles.boards import DrawnBoard
from backtrail.tracing.answer_moments import collected
from backtrail.tracing.partial_variable import Partial
from backtrail.tracing.run import Call, Event, Run
from backtrail.tracing.value_copies import Uncopied

Found = dict[int, Any]
"""The index of an event, and the answer found there."""


@dataclass
class Solutions:
    found: Found = field(default_factory=dict)
    complete: bool = False  # is every answer found? Only then is any other leaf a dead end
    handed_back: dict[int, list[Any]] = field(default_factory=dict)  # seen only once returned
    objection: Callable[[Any], str] = lambda answer: ""  # the rule that one breaks, if any


def find_solutions(run: Run, partial: Partial | None, contract: Contract | None) -> Solutions:
    """Return all the answers that the call returned or, where those cannot be told, none.

    A run that was cut short, or has no result, shows those that it was seen to put away.
    """
    result = run.result
    if run.events and run.profile and type(result) is int:
        return _counted(run, partial)
    may_search = not contract or isinstance(contract, Search) or run.profile
    if not run.events or isinstance(contract, Table) or not may_search:
        return Solutions()
    has_result = run.ending == "returned" and not isinstance(result, Uncopied)
    if not has_result or (result is None and not contract):
        return Solutions(collected(run, partial, [], _text))
    if result is None or result is False:
        return Solutions(complete=True)
    if not isinstance(contract, FindOne) and (many := _all_of_them(run, partial, contract)):
        return many
    return Solutions() if isinstance(contract, FindAll) else _the_one(run, partial, contract)


def not_before_it_exists(run: Run, partial: Partial | None, solutions: Solutions) -> Solutions:
    """Return them with the result put off until it is returned, if it is built on the way up."""
    if list(solutions.found.values()) != [run.result] or run.result is True:
        return solutions
    [index], wanted = solutions.found, _content(run.result)
    event = run.events[index]
    marks = partial.marks(event.variables) if partial and partial.board.knows_rules else None
    is_on_board = partial and marks and marks == partial.board.read(run.result)
    if is_on_board or wanted in map(_content, [event.value, *event.variables.values()]):
        return solutions
    returns = (each for each in _returns(run) if each.index > index and each.value == run.result)
    return Solutions(handed_back={next(returns, run.events[-1]).index: [run.result]})


def broken_rule(
    contract: Contract | None, case: Case | None, board: DrawnBoard | None, answer: Any
) -> str:
    """Return a sentence on the rule that an answer breaks, or "" if none is known to be."""
    if isinstance(contract, Search) and case:
        # Without the solver's result for this input, only the rules can tell.
        judge = type(contract).faults_of_answer if case.expected else Search.faults_of_answer
        with suppress(Exception):  # an author's rules may not expect a watched input
            is_whole = plain(answer) == answer  # the trace copies no object
            faults = judge(contract, answer, case) if is_whole else ()
            return next((fault.say for fault in faults if fault.kind == "rule"), "")
    elif board and not contract and (conflict := board.first_conflict(board.read(answer) or {})):
        return f"{show(answer)} breaks a rule: {conflict.reason}."
    return ""


def _text(value: object) -> str:
    return show(value, 10_000)


def _content(value: Any) -> str:
    """Return the same for a list of letters as for the string made of it, and so on."""
    if isinstance(value, dict):
        value = [value[key] for key in in_order(set(value))]
    if isinstance(value, list | tuple | set | frozenset):
        return "".join(map(_content, in_order(value)))
    return value if isinstance(value, str) else _text(value)


def _returns(run: Run) -> list[Event]:
    return [event for event in run.events if event.kind == "return" and event.call.is_node]


def _finds_one(run: Run, partial: Partial | None) -> bool:
    """Return whether the result looks like one answer, and not like a list of them."""
    if run.result is True or (partial and partial.board.read(run.result)):
        return True
    nodes = run.nodes
    # The last leaf's answer, handed all the way up.
    last = nodes[-1].events[-1].value if len(nodes) > 1 else None
    if last is True:
        return bool(run.result) and nodes[0].events[-1].value is True
    only = not any([event.value for event in _returns(run) if event.call.is_leaf][:-1])
    return only and isinstance(last, list | dict) and len(last) > 1 and last == run.result


def _counted(run: Run, partial: Partial | None) -> Solutions:
    """Return the partial answer at each leaf that returns 1, if those add up to the result."""
    ones = [event for event in _returns(run) if event.call.is_leaf and event.value == 1]
    if not run.result or not partial or len(ones) != run.result:
        return Solutions(complete=not run.result)
    found = {event.index: event.variables.get(partial.name) for event in ones}
    first, last = (run.nodes[0].events[at].variables.get(partial.name) for at in (0, -1))
    # A partial answer changes on the way down and is put back. An input or a memo does not.
    is_built = first == last and first not in found.values()
    if partial.board.knows_rules:
        is_built = None not in map(partial.board.read, found.values())
    all_differ = len(set(map(_text, found.values()))) == run.result
    return Solutions(found, complete=True) if is_built and all_differ else Solutions()


def _all_of_them(run: Run, partial: Partial | None, contract: Contract | None) -> Solutions | None:
    is_sure = isinstance(contract, FindAll)
    lists = [run.result] if isinstance(run.result, list | tuple | set) else []
    if isinstance(run.result, tuple) and not is_sure:  # such as solutions and statistics
        lists = [part for part in run.result if isinstance(part, list)] + lists
    for answers in (list(in_order(each)) for each in lists):
        if not answers:
            return Solutions(complete=is_sure or isinstance(run.result, list))
        found = _saved(run, partial, answers) or _on_the_board(run, partial, answers)
        if found and (is_sure or not _are_steps(run, found)):
            return Solutions(found, complete=not run.cut)
        if is_sure:
            return Solutions(handed_back=_handed_back(run, answers))
    return None


def _are_steps(run: Run, found: Found) -> bool:
    """Are these only the parts of one answer, collected on the way to it?"""
    are_numbers = any(isinstance(item, int | float) for item in found.values())
    if are_numbers or not run.profile:
        return are_numbers
    calls = [run.events[index].call for index in found]
    if not any(call.is_leaf for call in calls) and len(set(calls)) == 1 < len(calls):
        return True
    return _finds_one(run, None) and not all(call.is_leaf for call in calls)


def _saved(run: Run, partial: Partial | None, answers: list[Any]) -> Found:
    """Return where each answer was put away, if that accounts for all of them."""
    spellings: list[Callable[[Any], str]] = [_text, _content]
    for spell in spellings[:1] if run.cut else spellings:
        found = collected(run, partial, answers, spell)
        seen, wanted = Counter(map(spell, found.values())), Counter(map(spell, answers))
        if seen == wanted or (run.cut and found and seen <= wanted):
            returned = {spell(answer): answer for answer in answers}
            if spell is _text or len(returned) == len(answers):
                return {index: returned[spell(item)] for index, item in found.items()}
        elif len(found) == len(answers) and len(wanted) == 1 and _is_working_list(run, answers[0]):
            return found  # saved without a copy: each is shown as it was then
    return {}


def _is_working_list(run: Run, answer: Any) -> bool:
    root = (run.nodes or run.calls)[0]
    return answer in root.events[-1].variables.values()


def _on_the_board(run: Run, partial: Partial | None, answers: list[Any]) -> Found:
    """Return the leaf at which each answer stands on the board, if every one does."""
    if not partial or not partial.board.knows_rules:
        return {}
    leaves: dict[frozenset[tuple[str, str]], Event] = {}
    for call in filter(lambda call: call.is_leaf, run.calls):
        for event in (call.events[0], call.events[-1]):
            if (marks := partial.marks(event.variables)) is not None:
                leaves.setdefault(frozenset(marks.items()), event)
    found = {}
    for answer in answers:
        if (marks := partial.board.read(answer)) is None:
            return {}
        whole = frozenset(marks.items())
        # A base case may make the last choice by itself.
        nearly = (leaves.get(whole - {mark}) for mark in sorted(whole))
        handing = (event for event in nearly if event and event.call.events[-1].value)
        if not (leaf := leaves.get(whole) or next(handing, None)) or leaf.index in found:
            return {}
        found[leaf.index] = answer
    return found


def _handed_back(run: Run, answers: list[Any]) -> dict[int, list[Any]]:
    """Return the answers by the first return of a node that holds them, or the last event."""
    if run.cut:
        return {}
    first: dict[str, int] = {}
    for event in _returns(run):
        for item in event.value if isinstance(event.value, list | set) else ():
            first.setdefault(_text(item), event.index)
    moments: dict[int, list[Any]] = {}
    for answer in answers:
        moments.setdefault(first.get(_text(answer), run.events[-1].index), []).append(answer)
    return moments


def _the_one(run: Run, partial: Partial | None, contract: Contract | None) -> Solutions:
    if run.cut:
        return Solutions()
    ruled = partial if partial and partial.board.knows_rules else None
    is_sure = isinstance(contract, FindOne)
    success = _success(run, is_sure or _finds_one(run, ruled))
    answer = run.result
    if answer is True:  # the answer itself is left in an argument, or on the board
        left = _changed_arguments(run.calls[0]) if ruled or contract else []
        held = [success.variables.get(ruled.name)] if success and ruled else []
        answer = next(filter(None, [*left, *held]), True)
    if answer is True and not partial:
        return Solutions()
    moment = success or _first_held(run, answer, is_sure)
    if found := {moment.index: answer} if moment else _on_the_board(run, partial, [answer]):
        has_others = isinstance(contract, BestAnswer)  # a worse answer is no dead end
        return Solutions(found, complete=(is_sure or bool(success)) and not has_others)
    return Solutions(handed_back={run.events[-1].index: [answer]} if is_sure else {})


def _changed_arguments(call: Call) -> list[Any]:
    last = call.events[-1].variables
    return [last[name] for name, value in call.arguments.items() if last.get(name, value) != value]


def _success(run: Run, seeks_one: bool) -> Event | None:
    """Return the first node to hand back something other than failure, if that ends the search."""
    last_begun = max((node.events[0].index for node in run.nodes), default=0)
    failures = [event.value for event in _returns(run) if event.index < last_begun]
    if any(failures) or not (seeks_one or any(v is None or v is False for v in failures)):
        return None
    ending = [event for event in _returns(run) if event.index > last_begun]
    failed = {_text(value) for value in (None, False, *failures)}
    good = [event for event in ending if _text(event.value) not in failed]
    return good[0] if good and good[-1] is ending[-1] else None


def _first_held(run: Run, answer: Any, is_sure: bool) -> Event | None:
    """Return when the search first has the answer in a variable, or yields it."""
    if not isinstance(answer, list | tuple | dict | set | str) or not answer:
        return None
    if not is_sure and (collected(run, None, list(answer), _content) or len(run.profile) < 2):
        return None  # it may be a list of answers
    for event in run.events[1:]:
        may_find = event.call.is_leaf if run.profile else event.kind != "call"
        if may_find and answer in (event.value, *event.changes.values()):
            return None if answer in run.calls[0].arguments.values() else event
    return None
