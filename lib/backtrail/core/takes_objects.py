"""What the one-word contracts share: the given classes, and the form of the solver's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from backtrail.core.contracts import (
    Contract,
    Fault,
)
from backtrail.core.given_classes import GivenClass, LiveArgs
from backtrail.core.outcomes import Function
from backtrail.core.result_forms import (
    Form,
    advice_on_form,
    form_in_words,
    form_of,
    has_form,
)
from backtrail.core.typed_calls import imports_for, plain_call, typed_call
from backtrail.core.values import Args, show


@dataclass(frozen=True, kw_only=True)
class TakesObjects(Contract):
    """Arguments and results may be objects of these classes. Put this first among the bases."""

    classes: Mapping[str, GivenClass] = field(default_factory=dict, compare=False)
    form: Form | None = field(default=None, compare=False)  # of the solver's answers

    def invoke(self, fn: Function, args: Args) -> object:
        if isinstance(args, LiveArgs):
            args.census.classes = self.classes
        return fn(*args)

    def spell(self, name: str, args: Args) -> str:
        return imports_for(args) + (typed_call(name, args, self.classes) or plain_call(name, args))

    def form_with(self, solvers: list[Any]) -> Form:
        """Return the form of the solver's answers. From these alone, only their kind is sure."""
        form = form_of(solvers, self.form)
        return form if self.form else {path: form[path] for path in form if not path}

    def faults_of_form(self, answer: Any, solvers: list[Any]) -> list[Fault]:
        """Return the fault of an answer in another form than any that the solver gives."""
        form = self.form_with(solvers)
        if has_form(answer, form):
            return []
        words = form_in_words(form, next(filter(None, solvers), None))
        say = f"An answer should be {words}, and {show(answer)} is not."
        return [Fault("shape", say + advice_on_form(answer, form), answer=answer)]
