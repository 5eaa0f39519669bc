"""Which of the choices that built a wrong answer is the one that broke the rule."""

import copy
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import Any

from backtrail.core.contracts import Contract, Fault, FindAll, Search
from backtrail.core.values import comparable, show
from backtrail.core.word_contracts import Completion
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.went_wrong.answers.named_answers import a_right_answer, parts_of
from backtrail.diagnosis.went_wrong.answers.partial_answers import Stage, Way, choices_in, is_blank
from backtrail.diagnosis.went_wrong.answers.provenance import Choice
from backtrail.puzzles import boards

MOST_ALTERNATIVES = 12


def first_to_break(
    evidence: Evidence, way: Way, answer: Any, made: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """Return the choice, and a sentence on what is known to be wrong with it."""
    found = _on_the_board(evidence, made) or _by_changing_one(evidence, way, answer, made)
    find = _by_its_rule if evidence.fault.rule else _by_its_start
    return found or find(evidence, way, answer, made)


def _by_its_rule(
    evidence: Evidence, way: Way, answer: Any, made: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """With rules that can judge a partial answer: the choice from which on this one is broken."""
    rule, found = evidence.fault.rule, None
    for choice in reversed(made) if not way.is_preset else ():
        before, after = (_faults(evidence, stage.value) for stage in choice)
        if before is None or all(each.rule != rule for each in after or ()):
            break
        if all(each.kind == "rule" and each.rule != rule for each in before):
            found = choice, f"From there on it broke the rule that {rule}."
    return found


def _by_its_start(
    evidence: Evidence, way: Way, answer: Any, made: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """With no rule to name: the choice after which it is no longer valid, or no longer can be."""
    contract = evidence.first.contract
    if not _is_prefix(way, answer) or not made:
        return None
    if isinstance(contract, FindAll):
        last, whole = (stage.made.keys() for stage in made[-1])
        starts = [(choices_in(each, "items") or {}).keys() for each in evidence.case.expected[1]]
        if last and any(last < each for each in starts) and not any(whole < s for s in starts):
            return made[-1], "Until then it was the start of a right answer."
    verdicts = [_faults(evidence, answer[: len(earlier.made)]) for earlier, _ in made]
    valid = len(list(takewhile(lambda faults: faults == [], verdicts)))
    if valid and all(verdicts[valid:]):
        return made[valid - 1], "Until then it was valid, and from then on it was not."
    return None


def _on_the_board(evidence: Evidence, made: Sequence[Choice]) -> tuple[Choice, str] | None:
    """A board can judge a partial answer."""
    board = boards.make(evidence.task.board, evidence.case.args)
    if not board:
        return None
    for choice in made:
        before, after = (board.read(stage.value) for stage in choice)
        if before is None or after is None or board.first_conflict(before):
            return None
        if conflict := board.first_conflict(after, after.keys() - before.keys()):
            return choice, f"That broke a rule: {conflict.reason}."
    return None


def _by_changing_one(
    evidence: Evidence, way: Way, answer: Any, made: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """An author's rules may judge only whole answers. Find the last choice that they mind."""
    faults = _faults(evidence, answer)
    if not faults:
        return None
    fault, rules = faults[0], {each.rule for each in faults}
    for earlier, later in reversed(made):
        new = [item for key, item in later.made.items() if key not in earlier.made]
        changes = _changes(evidence, way, answer, earlier, later)
        verdicts = [(other, changed, _faults(evidence, changed)) for other, changed in changes]
        for other, _, now in verdicts:
            if now is not None and {each.rule for each in now} <= rules - {fault.rule}:
                kept = f"it keeps the rule that {fault.rule}" if fault.rule else "it is right"
                mended = f"With {show(other, 40)} there instead, and the rest as it is, {kept}."
                return (earlier, later), mended
        hows = (_how(each, changed) for _, changed, now in verdicts for each in now or ())
        if _how(fault, answer) not in hows:
            # Some rules, such as that all is covered, are broken until the very last choice.
            start = answer[: len(earlier.made)] if _is_prefix(way, answer) else earlier.value
            before = _faults(evidence, start)
            is_known = fault.rule and verdicts and len(new) == 1 and before is not None
            is_known = is_known and all(each.rule != fault.rule for each in before or ())
            why = f"From there on it broke the rule that {fault.rule}."
            return ((earlier, later), why) if is_known else None
    return None


def _is_prefix(way: Way, answer: Any) -> bool:
    return way.layout == "items" and not way.is_preset and isinstance(answer, list | tuple | str)


def is_broken_as_given(evidence: Evidence, answer: Any) -> bool:
    """Is it an input grid filled in, whose fault stays whatever is put in any one blank?"""
    faults, cells = _faults(evidence, answer), choices_in(answer, "cells")
    if not faults or not faults[0].rule or not cells or evidence.first.wanted:
        return False
    if any(is_blank(alike) for _, alike in cells):
        return False
    solved = [
        (case, right) for case in evidence.sample if (right := a_right_answer(case, evidence))
    ]
    for at, given in enumerate(evidence.case.args):
        if solved and _fills(answer, given) and all(_fills(r, c.args[at]) for c, r in solved):
            how = _how(faults[0], answer)
            blanks = [cell for cell, _ in cells.keys() - (choices_in(given, "cells") or {})]
            return all(how in _hows(evidence, answer, cell) for cell in blanks)
    return False


def _fills(answer: Any, given: Any) -> bool:
    cells, clues = choices_in(answer, "cells"), choices_in(given, "cells")
    if not cells or not clues or [at for at, _ in cells] != [at for at, _ in clues]:
        return False
    return all(is_blank(alike) for _, alike in clues.keys() - cells)


def _hows(evidence: Evidence, answer: Any, path: Any) -> Iterator[str]:
    for _, changed in _with_one_changed(evidence, answer, path):
        yield from (_how(each, changed) for each in _faults(evidence, changed) or ())


def _how(fault: Fault, answer: Any) -> str:
    return fault.say.replace(show(answer), "", 1)


def _contract_of_answers(evidence: Evidence) -> Contract:
    contract = evidence.first.contract
    return contract.answers if isinstance(contract, Completion) else contract


def _faults(evidence: Evidence, answer: Any) -> list[Fault] | None:
    contract = _contract_of_answers(evidence)
    if not isinstance(contract, Search):
        return None
    case = evidence.case
    if contract is not evidence.first.contract:
        case = case._replace(expected=case.expected[1])
    try:
        return [f for f in contract.faults_of_answer(answer, case) if f.kind != "value"]
    except Exception:  # an author's rules may not expect such an answer
        return None


def _changes(
    evidence: Evidence, way: Way, answer: Any, earlier: Stage, later: Stage
) -> Iterator[tuple[Any, Any]]:
    for (at, _), item in later.made.items():
        if (at, _) not in earlier.made and not isinstance(answer, set):
            if way.layout == "bag":
                at = [comparable(each) for each in answer].index(comparable(item))
            yield from _with_one_changed(evidence, answer, at if way.layout == "cells" else (at,))


def _with_one_changed(evidence: Evidence, answer: Any, path: Any) -> Iterator[tuple[Any, Any]]:
    """Yield other items of the same type, from the case, each with the answer that it makes."""
    holder = item = answer
    for key in path:
        holder, item = item, item[key]
    seen = parts_of([answer, evidence.case.expected, evidence.case.args])
    if isinstance(holder, str):
        seen = (letter for each in list(seen) if isinstance(each, str) for letter in each)
    seen = chain(seen, [item + 1] if type(item) is int else [])
    others = {show(each): each for each in seen if type(each) is type(item) and each != item}
    for other in list(others.values())[:MOST_ALTERNATIVES]:
        yield other, _replaced(answer, path, other)


def _replaced(value: Any, path: Sequence[Any], item: Any) -> Any:
    if not path:
        return item
    new = copy.copy(value) if isinstance(value, dict) else list(value)
    new[path[0]] = _replaced(value[path[0]], path[1:], item)
    return "".join(new) if isinstance(value, str) else type(value)(new)
