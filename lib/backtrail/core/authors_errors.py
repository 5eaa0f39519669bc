"""What the judge makes of an error in an instructor's own test of a result.

An answer that `valid`, `rules` or `same` cannot read is wrong. The mark is in doubt only after an
error in `cost`, which is given valid answers alone, or in a contract that is the author's class.
"""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from backtrail.core.contracts import Case, Contract, Fault
from backtrail.core.outcomes import Outcome
from backtrail.core.values import Args, show

Origins = Mapping[int | str, str]
"""The author's file and line, in words, for each line of a contract's code and for each field."""

_IN_DOUBT = (
    "The exercise's own test stopped on this call. Give your result in just the form that the "
    "task and its examples show. If it has that form, tell your instructor."
)
_noted: ContextVar[list[tuple[str, BaseException]] | None] = ContextVar("errors", default=None)


def note_error(field: str, error: BaseException) -> None:
    """Tell the judge, if it is the caller, that this field's "no" came of an error."""
    if (noted := _noted.get()) is not None:
        noted.append((field, error))


@contextmanager
def errors_noted() -> Iterator[list[tuple[str, BaseException]]]:
    """Collect the errors of a block, by field. An outer block does not hear of them."""
    noted: list[tuple[str, BaseException]] = []
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)


def faults_with_errors(
    contract: Contract, origins: Origins, case: Case, value: object, after: Args
) -> Iterator[Fault]:
    """Yield the contract's faults. One that rests on an error has that as its `authors_error`."""
    faults = (fault for each in [contract] for fault in each.faults(case, value, after))
    while True:
        with errors_noted() as noted:
            try:
                fault = next(faults, None)
            except Exception as error:
                noted.append(("contract", error))
                fault = Fault("value", "")
        if not fault:
            return
        is_explained = not noted or fault.kind == "shape"
        yield fault if is_explained else _with_error(fault, value, origins, *noted[-1])


def fault_of_invoke(outcome: Outcome, origins: Origins) -> Fault | None:
    """Return the fault of a call that the author's `invoke` ended, and not the function."""
    if outcome.ending != "raised" or type(outcome.value) is not int:
        return None
    where = origins.get(outcome.value) or origins["contract"]
    what = f"invoke raises {outcome.error}: {outcome.message}"[:200].removesuffix(": ")
    return Fault("value", _IN_DOUBT, doubt=True, authors_error=(where, what))


def last_line_of_contract(error: BaseException) -> int | None:
    """Return the last line of a contract's code that the error passed through."""
    return [None, *_lines_of_contract(error)][-1]


def origin_of(error: BaseException, origins: Origins) -> str:
    """Return the last of the author's lines that the error passed through, or ""."""
    return ["", *filter(None, map(origins.get, _lines_of_contract(error)))][-1]


def _lines_of_contract(error: BaseException) -> list[int]:
    stack = traceback.walk_tb(error.__traceback__)
    return [line for frame, line in stack if "OPTIONS" in frame.f_globals]


def _with_error(
    fault: Fault, value: object, origins: Origins, field: str, error: BaseException
) -> Fault:
    where = origin_of(error, origins) or origins[field]
    what = f"raises {type(error).__name__}: {error}"[:200].removesuffix(": ")
    what = what if isinstance(error, Exception) else "never ends"
    given = show(value if fault.answer is None else fault.answer)
    fault = fault._replace(authors_error=(where, f"{field} {what}, when given {given}"))
    is_in_doubt = field in ("cost", "contract")
    return fault._replace(say=_IN_DOUBT, rule="", doubt=True) if is_in_doubt else fault
