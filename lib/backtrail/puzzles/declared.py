"""Make the contract that an exercise declares: a puzzle's by name, or one in the author's code."""

import inspect
import pkgutil
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from backtrail.core import contracts
from backtrail.core.authors_errors import note_error
from backtrail.core.carried_files import FILE_NAMES
from backtrail.core.contracts import Broken, Contract
from backtrail.core.equality import are_equal
from backtrail.core.given_classes import Census, GivenClass, given_classes
from backtrail.core.live_objects import for_author
from backtrail.core.outcomes import Function
from backtrail.core.result_forms import Form
from backtrail.core.values import comparable, plain, show
from backtrail.core.word_contracts import (
    BestAnswer,
    Completion,
    SolversAnswers,
    SolversValue,
    ValidAnswer,
)
from backtrail.running.trace_hook import OutOfSteps, call_within

T = TypeVar("T")
Classes = Mapping[str, GivenClass]

MOST_STEPS = 2_000_000  # for one call of an author's `valid`, `same` or `rules`
WORDS = ("value", "all", "one", "best")
# What the author's code may use without an import: the staff package is not there to import from.
VOCABULARY = "Args Broken Case Contract Fault FindAll FindOne Function Mistake Table show".split()


def contract_from(terms: str | dict[str, Any]) -> Contract:
    """A name like "graphs:COLOURINGS" is a module of this package and a constant in it.

    Otherwise `terms["code"]` sets OPTIONS to the fields of the Exercise that say what is right.
    """
    if isinstance(terms, str):
        named: Contract = pkgutil.resolve_name(f"{__package__}.{terms}")
        return named
    variables = {"__name__": __name__, **{name: getattr(contracts, name) for name in VOCABULARY}}
    variables |= FILE_NAMES
    exec(compile(terms["code"], "<contract>", "exec"), variables)
    options = variables["OPTIONS"]
    return options["contract"] if isinstance(options["contract"], Contract) else _by_word(**options)


def _by_word(
    contract: str,
    valid: Function | None = None,
    same: Function | None = None,
    rules: Function | None = None,
    cost: Function | None = None,
    goal: str = "",
    tolerance: float = 0,
    in_place: bool | str = False,
    answer_at: int = 0,
    may_change_input: bool = False,
    generator: bool = False,
    classes: Iterable[type] = (),
    form: Form | None = None,
) -> Contract:
    given = given_classes(classes)
    guarded = partial(_guarded, classes=given)
    fields: dict[str, Any] = {"in_place": bool(in_place) or may_change_input, "classes": given}
    fields["form"] = form
    if rules:
        fields["rules"] = _guarded_rules(rules, given)
    if contract in ("one", "best"):
        fields["valid"] = guarded("valid", lambda *values: not valid or bool(valid(*values)), False)
    if cost:
        priced = guarded("cost", lambda *values: plain(cost(*values)), None)
        return BestAnswer(cost=priced, goal=goal, tolerance=tolerance, **fields)
    if contract == "one" and in_place:
        return Completion(
            answers=ValidAnswer(**fields),
            at=answer_at,
            may_change_input=may_change_input,
            in_place=True,
            classes=given,
        )
    if contract == "one":
        return ValidAnswer(**fields)
    fields["has_same"] = bool(same)
    if same and takes_two(same):
        fields["alike"] = guarded("same", lambda a, b: bool(same(a, b)), False, answers=2)
    elif same:
        key = _guarded_key(same, given)
        if contract == "all" and not tolerance:
            fields["same"] = key
        else:
            fields["alike"] = lambda one, other: are_equal(key(one), key(other), tolerance)
    elif tolerance:
        fields["alike"] = partial(are_equal, tolerance=tolerance)
    if contract == "all":
        return SolversAnswers(generator=generator, **fields)
    return SolversValue(judges_input=bool(in_place), tolerance=tolerance, **fields)


def takes_two(fn: Function) -> bool:
    try:
        inspect.signature(fn).bind(None)
    except TypeError:
        return True
    except ValueError:  # a built-in type, such as frozenset
        pass
    return False


def _guarded(
    field: str, fn: Callable[..., T], otherwise: T, classes: Classes, answers: int = 1
) -> Callable[..., T]:
    """An author's test is written for answers of the right form, and a student's may be anything.

    An error or an endless loop gives `otherwise`, and the judge is told.
    It is called with so many `answers`, and then the input.
    """

    def call(*values: Any) -> T:
        try:
            copies = for_author(values[:answers], values[answers:], classes)
            return call_within(MOST_STEPS, lambda: fn(*copies))
        except (Exception, OutOfSteps) as error:
            note_error(field, error)
            return otherwise

    return call


def _guarded_key(same: Function, classes: Classes) -> Callable[[Any], Hashable]:
    key = _guarded(
        "same", lambda answer: (comparable(plain(same(answer), Census(classes))),), None, classes
    )
    return lambda answer: key(answer) or show(answer)


def _guarded_rules(rules: Function, classes: Classes) -> Callable[..., Iterator[Broken]]:
    unreadable = Broken("an answer has the form that the task describes", "this one has not")
    listed = _guarded(
        "rules", lambda *values: [Broken(*each) for each in rules(*values)], [unreadable], classes
    )
    return lambda *values: iter(listed(*values))
