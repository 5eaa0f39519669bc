"""Contracts for a Sudoku solver that explains itself: reading a grid, singles, and propagation."""

from collections.abc import Iterator, Mapping, MutableSet, Sequence, Set
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from backtrail.core.contracts import Broken, Case, Contract, Fault, FindOne, Table
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, Opaque, comparable, has_shape, show
from backtrail.puzzles.pencil import UNITS, Grid, Log, Marks, Pass, write
from backtrail.puzzles.sudoku import blanks
from backtrail.puzzles.sudoku_log import HIDDEN, NAKED, Follower, Untrue

HONEST_CHANGE = "a pass returns True only if it wrote a digit"
LOG_MATCHES = "the grid and the marks are as the log says"


def spell_call(name: str, grid: Grid, *rest: str) -> str:
    """A call with the grid laid out as a grid."""
    rows = ",\n     ".join(map(str, grid))
    return f"{name}(\n    [{rows}]," + "".join(f"\n    {text}," for text in rest) + "\n)"


def step_fault(number: int, entry: Any, untrue: Untrue) -> Fault:
    say = f"Step {number} of the log, {show(entry)}, does not hold: {untrue}."
    return Fault("rule", say, untrue.rule, entry)


def difference(follower: Follower, grid: Any, marks: Any) -> str:
    """The first way in which a state is not the one that its log leads to."""
    if grid == follower.grid and marks == follower.marks:
        return ""
    if not has_shape(grid, ((int,) * 9,) * 9) or not isinstance(marks, dict):
        return "they are no longer a grid and a dictionary"
    for r in range(9):
        for c in range(9):
            if grid[r][c] != follower.grid[r][c]:
                return f"{r, c} holds {grid[r][c]}, and should hold {follower.grid[r][c]}"
    return _marks_difference(marks, follower.marks)


def _marks_difference(marks: dict[Any, Any], wanted: Marks) -> str:
    for cell, digits in wanted.items():
        if cell not in marks:
            return f"{cell} is empty, and should have the marks {show(digits)}"
        if _members(marks[cell]) != digits:
            return f"{cell} has the marks {show(marks[cell])}, and should have {show(digits)}"
    extra = next((f"{show(key)} is not an empty cell" for key in marks if key not in wanted), "")
    return extra and f"{extra}, so it should have no entry in the marks"


def _members(value: Any) -> set[Any] | None:
    """A set, or a list without repeats, as a set."""
    if not isinstance(value, set | list | tuple):
        return None
    members = set(map(comparable, value))
    return members if len(members) == len(value) else None


class _Parsed(Table):
    def spell(self, name: str, args: Args) -> str:
        text = args[0]
        is_readable = "\n" in text and "\r" not in text
        return f'{name}("""\\\n{text}""")' if is_readable else super().spell(name, args)

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if not has_shape(value, ((int,) * 9,) * 9):
            yield Fault("shape", "It should return nine lists of nine whole numbers.")
            return
        for number, (row, wanted) in enumerate(zip(value, case.expected, strict=True)):
            if list(row) != wanted:
                yield Fault("value", f"Row {number} should be {wanted}. {case.why}".strip())


class _Peers(Table):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        peers = _members(value)
        if peers is None:
            yield Fault("shape", "It should return a set of cells, each cell once.")
            return
        [cell] = case.args
        for extra in sorted(peers - case.expected, key=show):
            say = f"{show(extra)} shares no unit with it."
            yield Fault("value", "A cell is not its own peer." if extra == cell else say)
        for missing in sorted(case.expected - peers):
            unit = next(name for name, cells in UNITS.items() if {cell, missing} <= set(cells))
            rule = f"the cells of a {unit.split()[0]} are peers"
            yield Fault("value", f"{missing} is missing: both are in {unit}.", rule)


def _conflict_rules(answer: tuple[str, int], grid: Grid) -> Iterator[Broken]:
    name, digit = answer
    if name not in UNITS:
        yield Broken("a unit goes by its name in UNITS", "such as 'row 0' or 'box 8'")
    elif digit == 0:
        yield Broken("only digits can conflict", "0 is an empty cell")
    elif sum(grid[row][col] == digit for row, col in UNITS[name]) < 2:
        yield Broken("the unit holds the digit twice", f"{digit} is not repeated in {name}")


class _Conflict(FindOne):
    def spell(self, name: str, args: Args) -> str:
        return spell_call(name, args[0])

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if value is None and case.expected is not None:
            name, digit = case.expected
            yield Fault("value", f"It misses a conflict: {digit} repeats in {name}.", case.rule)
        else:
            yield from super().faults(case, value, after)


def _is_read_only(digits: object) -> bool:
    return isinstance(digits, Set) and not isinstance(digits, MutableSet)


class _Candidates(Table):
    def invoke(self, fn: Function, args: Args) -> object:
        """As plain data, a set that cannot be changed would pass for one that can."""
        marks = fn(*args)
        if not isinstance(marks, Mapping):
            return marks
        return {
            cell: Opaque(type(digits).__name__) if _is_read_only(digits) else digits
            for cell, digits in marks.items()
        }

    def spell(self, name: str, args: Args) -> str:
        return spell_call(name, args[0])

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if not isinstance(value, dict):
            yield Fault("shape", "It should return a dictionary from each empty cell to a set.")
        elif any(isinstance(digits, Opaque) for digits in value.values()):
            say = "Each cell's candidates should be in an ordinary set."
            advice = "Marks get rubbed out later, and only a `set` can lose a member."
            yield Fault("shape", say, mistake=Mistake.WRONG_SHAPE, advice=advice)
        elif how := _marks_difference(value, case.expected):
            yield Fault("value", f"{how}. {case.why}".strip(), case.rule)
        elif not all(isinstance(digits, set) for digits in value.values()):
            yield Fault("shape", "The digits are right, but write needs them in sets.")


@dataclass(frozen=True, kw_only=True)
class _Singles(Contract):
    """A pass may write any singles of its kind, in any order, but at least one if one exists."""

    reason: str

    def spell(self, name: str, args: Args) -> str:
        return spell_call(name, args[0], show(args[1], 3000), show(args[2]))

    def expect(self, value: Any, after: Args) -> Any:
        return after[2][-1] if value else None

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        grid, marks, log = after
        earlier = case.args[2]
        if not isinstance(value, int):
            yield Fault("shape", "It should return True or False.")
        elif value and (grid, marks) == case.args[:2]:
            say = (
                "It returned True, but the grid and the marks are as they were. A loop that "
                "waits for False would never end."
            )
            advice = "What a pass returns has to depend on whether it wrote a digit just now."
            yield Fault("rule", say, HONEST_CHANGE, mistake=Mistake.FALSE_CHANGE, advice=advice)
        elif log[: len(earlier)] != earlier:
            yield Fault("value", "The steps that were in the log already should stay. Add to it.")
        else:
            yield from self._new_steps(case, value, grid, marks, log[len(earlier) :])

    def _new_steps(
        self, case: Case, value: int, grid: Any, marks: Any, steps: list[Any]
    ) -> Iterator[Fault]:
        follower = Follower(*case.args[:2])
        for number, entry in enumerate(steps, start=len(case.args[2]) + 1):
            try:
                reason = follower.follow(entry)[2]
            except Untrue as untrue:
                yield step_fault(number, entry, untrue)
                return
            if not reason.startswith(self.reason):
                say = f"{show(entry)} is not this pass's job: its reasons start {self.reason!r}."
                yield Fault("value", say)
        if how := difference(follower, grid, marks):
            yield Fault("rule", f"Going by the log, which is {show(steps)}: {how}.", LOG_MATCHES)
        elif steps and not value:
            yield Fault("value", "It wrote a digit, so it should return True.")
        elif not steps and case.expected:
            yield Fault("value", f"It wrote nothing, but there is a single. {case.why}", case.rule)


class _Propagation(Contract):
    """The arguments are the grid, the marks, the log, the passes' names and a script.

    The script lists rounds, each as a pass's name and its steps. A stand-in pass plays the next
    round if that is its own, so this check needs no working pass, from the student or the kit.
    """

    def invoke(self, fn: Function, args: Args) -> object:
        grid, marks, log, names, script = args
        waiting = list(script)

        def stand_in(name: str) -> Pass:
            def play(grid: Grid, marks: Marks, log: Log) -> bool:
                if not waiting or waiting[0][0] != name:
                    return False
                for step in waiting.pop(0)[1]:
                    write(grid, marks, *step[:2])
                    log.append(step)
                return True

            play.__name__ = name
            return play

        return fn(grid, marks, log, [stand_in(name) for name in names])

    def spell(self, name: str, args: Args) -> str:
        return spell_call(name, args[0], show(args[1], 3000), "[]", f"[{', '.join(args[3])}]")

    def expect(self, value: Any, after: Args) -> Any:
        return value[0]

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if not has_shape(value, (str, int)):
            yield Fault("shape", "It should return an ending and a count, such as ('stuck', 2).")
            return
        ending, rounds = value
        script: Sequence[tuple[str, Log]] = case.args[4]
        logs = list(accumulate((steps for _, steps in script), initial=[]))
        if after[2] not in logs:
            yield Fault("value", "Only the passes that it is given should add to the log.")
            return
        played = logs.index(after[2])
        follower = Follower(*case.args[:2])
        for step in after[2]:
            follower.follow(step)
        dead_end = follower.dead_end()
        if how := difference(follower, *after[:2]):
            yield Fault("rule", f"Hand the passes the grid and marks themselves: {how}.")
        elif played < len(script) and not dead_end:
            name, steps = script[played]
            yield Fault("value", f"It stops too soon: {name} would go on with {steps[0]}.")
        elif ending != case.expected:
            why = "some cells are empty, and nothing has run out"
            why = dead_end.why if dead_end else why if follower.marks else "every cell is filled"
            rule = case.rule if dead_end else ""
            yield Fault("value", f"It should end as {case.expected!r}: {why}.", rule)
        elif rounds != played:
            say = f"The count should be {played}: that many calls of a pass returned True."
            yield Fault("value", say)


PARSED = _Parsed(size=lambda text: (len(text), text))
PEERS = _Peers()
CONFLICT = _Conflict(
    shape=(str, int),
    described="a unit's name and a digit, such as ('row 0', 5)",
    rules=_conflict_rules,
    size=lambda grid: -blanks(grid),
)
CANDIDATES = _Candidates(size=blanks)
NAKED_SINGLES = _Singles(reason=NAKED, in_place=True, size=blanks)
HIDDEN_SINGLES = _Singles(reason=HIDDEN, in_place=True, size=blanks)
PROPAGATION = _Propagation(in_place=True, size=blanks)
