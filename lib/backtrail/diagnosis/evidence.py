"""What is known of a function that failed: its results on small inputs, and their traces."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from backtrail.core.contracts import Case, Contract, Fault, FindAll, Search, Table
from backtrail.core.judge import faults
from backtrail.core.mistakes import Diagnosis, Mistake, Moment
from backtrail.core.outcomes import Function, Outcome, Place
from backtrail.core.tasks import Task
from backtrail.core.values import Args, comparable, show
from backtrail.core.word_contracts import SolversAnswers
from backtrail.diagnosis.counted_reruns import STEPS, Probe, attempt
from backtrail.diagnosis.edits.syntax import FunctionTree, definitions_of
from backtrail.puzzles import boards
from backtrail.running.chance import with_fixed_chance
from backtrail.running.reachable import reachable_code
from backtrail.tracing.partial_variable import Partial, likely_partials
from backtrail.tracing.run import Event, Run
from backtrail.tracing.sentences import title_of
from backtrail.tracing.tracer import TraceLimits, capture

TRACED = TraceLimits(
    events=6000, copied_items=300_000, calls=8000, lines=12_000, depth=120, silent_seconds=1
)
NEAREST, SPREAD = 60, 60  # cases tried: those next after the failure, and some of the rest
LADDER_STEPS = 30_000
EXHIBITS = 4
TINY = 6  # the first few cases of a check are too small to be slow
LONGEST_CALL = 400
MOST_FAULTS = 50
RUNAWAYS = ("too slow", "too big")
_REACHING_OUT = {"open", "os", "shutil", "subprocess", "pathlib", "Path", "socket", "requests"}


def traced(fn: Function, task: Task, args: Args) -> Run:
    return capture(fn, args, TRACED, invoke=with_fixed_chance(task.contract.invoke))


def _spellings(value: Any) -> Iterator[Any]:
    """A working variable as it is, and as it might be written out for an answer."""
    yield value
    if isinstance(value, dict):
        yield (value := [value[key] for key in sorted(value, key=show)])
    if isinstance(value, list | tuple):
        if all(isinstance(row, list) for row in value):
            yield ["".join(map(str, row)) for row in value]
        yield "".join(map(str, value))


class Trial:
    """One input, and what the function does with it."""

    def __init__(self, fn: Function, task: Task, case: Case, outcome: Outcome) -> None:
        self.fn, self.task, self.case, self.outcome = fn, task, case, outcome
        self.value = outcome.value
        self.is_reported = False

    @cached_property
    def contract(self) -> Contract:
        usual = self.task.contract
        if isinstance(usual, SolversAnswers) and self.case.expected:
            return usual.for_case(self.case)
        return usual

    @cached_property
    def faults(self) -> list[Fault]:
        return list(islice(faults(self.task, self.case, self.outcome), MOST_FAULTS))

    @property
    def kinds(self) -> set[str]:
        return {fault.kind for fault in self.faults}

    @cached_property
    def run(self) -> Run:
        return traced(self.fn, self.task, self.case.args)

    @cached_property
    def partial(self) -> Partial | None:
        board = boards.make(self.task.board, self.case.args)
        return next(iter(likely_partials(self.run, board)), None) if board else None

    @property
    def last_event(self) -> Event | None:
        """The return of the function that was checked, if the trace goes that far."""
        run = self.run
        return run.calls[0].events[-1] if run.calls and not run.cut else None

    @property
    def crash(self) -> Event | None:
        """Where the error that ended the run was first raised."""
        raised = list(takewhile(lambda event: event.kind == "raise", reversed(self.run.events)))
        return raised[-1] if raised and not self.run.cut else None

    def is_answer(self, value: Any) -> bool:
        """Is this one complete answer that obeys the rules?"""
        contract, args = self.contract, self.case.args
        if value is None or isinstance(value, bool) or isinstance(contract, Table):
            return False
        try:
            if isinstance(contract, Search):
                return not any(contract.faults_of_answer(value, self.case))
            if contract.in_place:
                return not any(contract.faults(self.case, True, (value, *args[1:])))
            return not any(contract.faults(self.case, value, args))
        except Exception:  # a traced value may be anything, unlike a result
            return False

    def answer_in(self, event: Event) -> str:
        """The name of a variable that holds a complete answer, other than by being empty."""
        given = [] if self.task.contract.in_place else self.case.args
        for name, value in event.variables.items():
            if isinstance(value, list | tuple | dict | str) and value and value not in given:
                if any(map(self.is_answer, _spellings(value))):
                    return name
        return ""

    @cached_property
    def answers(self) -> set[Any]:
        """The different right answers in a find-all result."""
        contract = self.contract
        if not isinstance(contract, FindAll) or not isinstance(self.value, list | tuple | set):
            return set()
        return {contract.same(item) for item in self.value if self.is_answer(item)}

    @property
    def wanted(self) -> int:
        """How many answers there are to find."""
        if isinstance(self.task.contract, FindAll) and self.case.expected:
            return int(self.case.expected[0])
        return int(bool(self.case.expected))

    def returns(self, value: Any) -> bool:
        return comparable(self.value) == comparable(value)

    def blame(
        self,
        mistake: Mistake,
        advice: str,
        event: Event | None = None,
        say: str = "",
        place: Place | None = None,
    ) -> Diagnosis:
        """A diagnosis that points to `event`, or to `place`. With `say`, it has a replay."""
        if not self.is_reported:
            call = title_of(self.task, self.case.args, LONGEST_CALL)
            advice += f" This shows better on another of the check's inputs: {call}."
        if place := place or (event.place if event else None):
            advice = advice.replace("This line", f"Line {place.line}")
            advice = advice.replace("this line", f"line {place.line}")
        moment = Moment(self.case.args, event.index, say) if event and say else None
        return Diagnosis(mistake, advice, place, moment)

    def observe(
        self, mistake: Mistake, advice: str, event: Event | None = None, say: str = ""
    ) -> Diagnosis:
        """Return a diagnosis with no line: `event` is where the mistake shows, not where it is."""
        return self.blame(mistake, advice, event, say)._replace(place=None)

    def event_at(self, place: Place | None) -> Event | None:
        """The first time that a line has run."""
        events = (e for e in self.run.events if e.kind != "call")
        return next((e for e in events if e.place == place), None)


class Evidence:
    """Each piece is gathered when it is first asked for."""

    def __init__(self, fn: Function, task: Task, case: Case, fault: Fault) -> None:
        self.fn, self.task, self.case, self.fault = fn, task, case, fault
        self.finds_all = isinstance(task.contract, FindAll)
        cases = task.visible_cases("check")
        at = next((i for i, each in enumerate(cases) if each.args == case.args), len(cases))
        self.earlier, later = cases[:at], cases[at + 1 :]
        self.cases, rest = [*self.earlier, case, *later], later[NEAREST:]
        self.later = later[:NEAREST] + rest[:: len(rest) // SPREAD + 1]

    def tried(
        self, cases: Sequence[Case], probe: Probe | None = None, steps: int = STEPS
    ) -> list[Trial]:
        outcomes = attempt(self.fn, self.task, cases, probe, steps)
        trials = [Trial(self.fn, self.task, *pair) for pair in zip(cases, outcomes, strict=False)]
        for trial in trials:  # a check may hold one input twice
            trial.is_reported = trial.case.args == self.case.args
        return trials

    @cached_property
    def definitions(self) -> list[FunctionTree]:
        return definitions_of(self.fn)

    @cached_property
    def reaches_out(self) -> bool:
        """Might it touch files or the network? Altered, it could do what its author never would."""
        return any(_REACHING_OUT & {*code.co_names} for code in reachable_code(self.fn))

    @cached_property
    def first(self) -> Trial:
        """The failure that the student is shown."""
        trials = [] if self.fault.kind in RUNAWAYS else self.tried([self.case])
        trial = trials[0] if trials else Trial(self.fn, self.task, self.case, Outcome("too slow"))
        trial.is_reported = True
        return trial

    @cached_property
    def ladder(self) -> list[Trial]:
        """That failure, then the small cases that come after it."""
        return [self.first, *self.tried(self.later, steps=LADDER_STEPS)]

    @cached_property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.ladder if trial.faults]

    @property
    def passes(self) -> list[Case]:
        """The check stops blaming at the first failure, so every case before it passed."""
        return self.earlier + [trial.case for trial in self.ladder if not trial.faults]

    @property
    def sample(self) -> list[Case]:
        """Small cases on both sides of the failure, for an experiment that must hold on all."""
        return [self.case, *self.earlier[-NEAREST:], *self.later[:NEAREST]]

    @property
    def exhibits(self) -> Iterator[Trial]:
        """The failures worth tracing. The simplest may be too small for a mistake to show."""
        yield self.first
        others = [trial for trial in self.failures[1:] if trial.outcome.ending != "too big"]
        solvable = [trial for trial in others if trial.wanted]
        richer = [trial for trial in solvable if trial.wanted > 1]
        yield from list(dict.fromkeys([*solvable[:2], *richer[:1], *others]))[: EXHIBITS - 1]

    @property
    def finds_nothing(self) -> bool:
        """Is every result empty, False or None, also where there is something to find?"""
        if self.finds_all:
            results = [case.expected[1] for case in self.passes if case.expected]
            results += [trial.value for trial in self.ladder]
            return not any(result and result not in ([[]], [""], [()]) for result in results)
        found = any(case.expected for case in self.passes)
        return not found and not any(trial.value for trial in self.ladder)
