"""What the judge makes of an error in an instructor's own test of a result.

The error proves nothing: the result may be right, in a form that its author did not foresee.
"""

import traceback
from collections.abc import Iterator, Mapping
from contextvars import ContextVar

from backtrail.core.contracts import Case, Contract, Fault, FindAll, FindOne
from backtrail.core.values import Args, show

Origins = Mapping[int | str, str]
"""The author's file and line, in words, for each line of a contract's code and for each field."""

_noted: ContextVar[list[tuple[str, BaseException]] | None] = ContextVar("errors", default=None)


def note_error(field: str, error: BaseException) -> None:
    """Tell the judge, if it is the caller, that this field's "no" came of an error."""
    if (noted := _noted.get()) is not None:
        noted.append((field, error))


def faults_with_doubts(
    contract: Contract, origins: Origins, case: Case, value: object, after: Args
) -> Iterator[Fault]:
    """Yield the contract's faults. One that rests on an error has that as its `doubt`."""
    faults = (fault for each in [contract] for fault in each.faults(case, value, after))
    while True:
        noted: list[tuple[str, BaseException]] = []
        token = _noted.set(noted)
        try:
            fault = next(faults, None)
            is_sure = not noted or not fault or _is_sure(contract, case, fault, noted[-1][0])
        except Exception as error:
            noted.append(("contract", error))
            fault, is_sure = Fault("shape", ""), False
        finally:
            _noted.reset(token)
        if not fault:
            return
        yield fault if is_sure else _doubted(fault, value, origins, *noted[-1])


def _is_sure(contract: Contract, case: Case, fault: Fault, field: str) -> bool:
    """Return whether the result is wrong whatever that field would have said."""
    if isinstance(contract, FindAll):
        return fault.kind == "shape" or field == "rules"  # they only explain
    return fault.kind == "shape" or (isinstance(contract, FindOne) and case.expected is None)


def origin_of(error: BaseException, origins: Origins) -> str:
    """Return the last of the author's lines that the error passed through, or ""."""
    stack = traceback.walk_tb(error.__traceback__)
    lines = (origins.get(line, "") for frame, line in stack if "OPTIONS" in frame.f_globals)
    return ["", *filter(None, lines)][-1]


def _doubted(
    fault: Fault, value: object, origins: Origins, field: str, error: BaseException
) -> Fault:
    where = origin_of(error, origins) or origins[field]
    what = f"raises {type(error).__name__}: {error}"[:200].removesuffix(": ")
    what = what if isinstance(error, Exception) else "never ends"
    given = show(value if fault.answer is None else fault.answer)
    say = (
        f"The exercise's own test cannot read {given}. Give your result in just the form that the "
        f"task and its examples show. If it has that form, tell your instructor: in {where}, "
        f"{field} {what}."
    )
    return fault._replace(say=say, rule="", doubt=(where, f"{field} {what}, when given {given}"))
