"""Contracts for a Sudoku solver that explains itself: the search, and the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from backtrail.core.contracts import Case, Contract, Fault
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, comparable, has_shape, plain, show
from backtrail.puzzles.pencil import Cell, Grid, Log, Marks, last_empty_cell, simple_settle
from backtrail.puzzles.sudoku import blanks
from backtrail.puzzles.sudoku_log import GUESS, UNDO, UNDO_MATCHES, Follower, Untrue

from .deductions import LOG_MATCHES, difference, spell_call, step_fault

ISOLATED = "a branch leaves nothing behind for the next"
FULL_GRID_CHECKED = "a full grid is checked for conflicts"
SETTLE_FIRST = "settle runs before every guess"
FEWEST = "a guess is made in a cell with the fewest candidates"
EVERY_CANDIDATE = "each candidate of the chosen cell is tried once"
LIMIT = "the search stops at the limit"

_MEANINGS = {
    "guesses": "the number of times that it chose a cell to guess in",
    "branches": "the number of 'guess' steps in the log",
    "depth": "the most guesses that stood at once",
    "rounds": "the sum of the counts returned by the settle that it was given",
}


def _is_refused(marks: Marks) -> bool:
    """Return whether this is a first guess on the empty grid, which the check's settle refuses.

    Nothing else can show that nine candidates are tried: a true sixth takes 1,600 branches first.
    """
    return len(marks) == 80


@dataclass
class _Node:
    cell: Cell | None = None
    untried: set[int] = field(default_factory=set)
    tried: int = 0


class _Audit:
    """Holds a log to the rules of the search, and works out what its statistics must be."""

    def __init__(self, grid: Grid, marks: Marks, limit: int) -> None:
        self.follower, self.limit = Follower(grid, marks), limit
        self.path = [_Node()]
        self.solutions = [] if marks else [grid]
        self.stats = dict.fromkeys(_MEANINGS, 0)

    def follow(self, entry: Any) -> None:
        if has_shape(entry, ((int, int), int, str)):
            if entry[2] == GUESS:
                self._guess((entry[0][0], entry[0][1]), entry[1])
            elif entry[2] == UNDO and len(self.path) > 1:
                self.leave()
        reason = self.follower.follow(entry)[2]
        self.stats["rounds"] += reason not in (GUESS, UNDO)  # simple_settle writes one a round
        if reason != UNDO and not self.follower.marks:
            self.solutions.append(self.follower.grid)

    def _guess(self, cell: Cell, digit: int) -> None:
        node, marks = self.path[-1], self.follower.marks
        if len(self.solutions) >= self.limit:
            raise Untrue(LIMIT, f"it has reached its limit of {self.limit}, and should stop")
        if cell not in marks:
            how = f"{cell} is filled by then, going by the log, which needs every 'undo'"
            raise Untrue(UNDO_MATCHES, how)
        if node.cell is None:
            self._choose(node, cell)
        if cell != node.cell:
            raise Untrue(EVERY_CANDIDATE, f"the choice here is between the digits of {node.cell}")
        if digit in marks[cell] - node.untried:
            raise Untrue(EVERY_CANDIDATE, "that guess has been tried already")
        node.untried.discard(digit)
        node.tried += 1
        self.stats["branches"] += 1
        self.stats["depth"] = max(self.stats["depth"], len(self.path))
        self.path.append(_Node())

    def _choose(self, node: _Node, cell: Cell) -> None:
        marks = self.follower.marks
        self._require_settled()
        for other, digits in marks.items():
            if len(digits) < len(marks[cell]):
                how = f"{cell} has {len(marks[cell])} candidates, and {other} has {len(digits)}"
                raise Untrue(FEWEST, how)
        node.cell, node.untried = cell, set(marks[cell])
        self.stats["guesses"] += 1

    def _require_settled(self) -> None:
        marks = self.follower.marks
        if all(marks.values()) and (cell := last_empty_cell(marks)):
            raise Untrue(SETTLE_FIRST, f"settle would have filled {cell}, and logged it")

    def leave(self) -> None:
        """Go back up from a node, which must have nothing left to offer."""
        node = self.path.pop()
        if len(self.solutions) >= self.limit:
            return
        if node.untried:
            raise Untrue(EVERY_CANDIDATE, f"{min(node.untried)} was never tried in {node.cell}")
        marks = self.follower.marks
        if not node.cell and marks and not (_is_refused(marks) or self.follower.dead_end()):
            self._require_settled()
            raise Untrue(EVERY_CANDIDATE, "the grid is neither full nor at a dead end")


class _Search(Contract):
    """The arguments are the grid, the marks, the log, the limit and a notepad.

    The mark rests on the log and the result. The notepad only explains a failure: on it, settle
    notes the first time that it is handed a state other than the one the log describes.
    """

    def invoke(self, fn: Function, args: Args) -> object:
        grid, marks, log, limit, notepad = args
        follower = Follower(grid, marks)
        followed, watching = 0, True

        def settle(grid: Grid, marks: Marks, own_log: Log) -> tuple[str, int]:
            nonlocal followed, watching
            try:
                while watching and followed < len(log):
                    follower.follow(log[followed])
                    followed += 1
            except Untrue:
                watching = False
            if watching and (how := difference(follower, grid, marks)):
                notepad.append((followed, how))
                watching = False
            if _is_refused(marks):
                return "contradiction", 0
            return simple_settle(grid, marks, own_log)

        return fn(grid, marks, log, limit, settle)

    def spell(self, name: str, args: Args) -> str:
        grid, marks, _, limit, _ = args
        refusing = "lambda g, m, log: ('contradiction', 0) if len(m) == 80 else ('stuck', 0)"
        settle = refusing if len(marks) == 81 else "simple_settle"
        return spell_call(name, grid, show(marks, 3000), f"[], {limit}, {settle}")

    def expect(self, value: Any, after: Args) -> Any:
        return None  # a log that obeys the rules proves that nothing was missed

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if not has_shape(value, ([[[int]]], dict)):
            say = f"It should return a list of grids, and a dictionary of {', '.join(_MEANINGS)}."
            yield Fault("shape", say)
        elif fault := self._first_fault(case, value[0], value[1], after[2]):
            yield _mismatch(after[2], *after[4][0]) if after[4] else fault

    def _first_fault(
        self, case: Case, solutions: Any, stats: dict[str, Any], log: list[Any]
    ) -> Fault | None:
        grid, marks, _, limit, _ = case.args
        audit = _Audit(grid, marks, limit)
        for number, entry in enumerate(log, start=1):
            try:
                audit.follow(entry)
            except Untrue as untrue:
                return step_fault(number, entry, untrue)
        while audit.path:
            node = audit.path[-1]
            try:
                audit.leave()
            except Untrue as untrue:
                fault = Fault("missing", f"The log ends too soon: {untrue}.", untrue.rule)
                # Neither a first solution nor a return after the first branch ended this loop.
                if node.untried and node.tried > 1 and not audit.solutions:
                    advice = "It gives up on a cell that still has a candidate. Try every one."
                    return fault._replace(mistake=Mistake.OVER_PRUNING, advice=advice)
                return fault
        if len(solutions) != len(audit.solutions):
            say = f"Solutions reached in the log: {len(audit.solutions)}."
            return Fault("value", f"{say} Solutions returned: {len(solutions)}.")
        for solution in audit.solutions:
            if comparable(solution) not in map(comparable, solutions):
                say = f"The log reaches {show(solution)}, but that is not among the grids returned."
                return Fault("missing", say, answer=solution)
        for name, count in audit.stats.items():
            if stats.get(name, 0) != count:  # a Counter leaves out its zeros
                return Fault("value", f"{name!r} should be {count}: {_MEANINGS[name]}.")
        return None


def _mismatch(log: list[Any], steps: int, how: str) -> Fault:
    handed = f"After step {steps} of the log, settle is handed a state in which {how}."
    latest = log[max(0, steps - 2) : steps]
    if [step[-1] for step in latest if has_shape(step, (object, int, str))] == [UNDO, GUESS]:
        say = f"{handed} That is left over from the branch that has just been undone."
        advice = "A guess starts from a grid or marks that an abandoned branch has changed."
        return Fault("rule", say, ISOLATED, mistake=Mistake.BRANCH_LEAK, advice=advice)
    return Fault("rule", handed, LOG_MATCHES)


_FULL_GRID_UNCHECKED = Fault(
    "value",
    "",
    FULL_GRID_CHECKED,
    mistake=Mistake.FULL_GRID_UNCHECKED,
    advice="Your code gets to this line with a grid that has no empty cell and repeats a digit. "
    "Being full does not make a grid right, and a search has nothing to try in it, so it "
    "will not notice either.",
)


class _Verdict(Contract):
    """The arguments are the text, then what the three helpers would make of it."""

    def invoke(self, fn: Function, args: Args) -> object:
        text, parsed, conflict, solutions = args

        def parse_grid(text: str) -> Any:
            if parsed is None:
                raise ValueError("this is not 81 cells")
            return plain(parsed)

        def solve(grid: Grid, limit: int) -> Any:
            if conflict and blanks(parsed):
                raise RuntimeError("solve was given clues that conflict, and might never finish")
            return plain([parsed] if conflict else solutions[:limit])

        return fn(text, parse_grid, lambda grid: conflict, solve)

    def spell(self, name: str, args: Args) -> str:
        return f"{name}({args[0]!r}, parse_grid, find_conflict, solutions_of)"

    def expect(self, value: Any, after: Args) -> Any:
        return value[0], len(value[1])

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        word, count = case.expected
        if not has_shape(value, (str, [[[int]]])):
            yield Fault("shape", "It should return a word and a list of grids.")
        elif value[0] != word:
            unchecked = word == "contradictory" and value[0] == "solved"
            say = f"The verdict should be {word!r}. {case.why}".strip()
            yield _FULL_GRID_UNCHECKED._replace(say=say) if unchecked else Fault("value", say)
        else:
            different = set(map(comparable, value[1])) & set(map(comparable, case.args[3]))
            if not len(value[1]) == len(different) == count:
                wanted = ["an empty list", "a list of its one solution", "two of its solutions"]
                yield Fault("value", f"With {word!r} should come {wanted[count]}.")


SEARCH = _Search(in_place=True, size=lambda grid, marks, log, limit, _: (len(marks), limit))
VERDICT = _Verdict(size=lambda text, parsed, *_: blanks(parsed) if parsed else len(text) + 81)
