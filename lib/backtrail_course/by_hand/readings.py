"""Read a student's moves as a consistent search, with the fewest corrections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from backtrail.hand_search.moves import BACK, DONE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.runs import MOST_MOVES, right_at
from backtrail_course.by_hand.setting import Setting

MOST_READINGS = 8  # that are kept from one move to the next
MOST_BEHIND = 2  # wrong steps more than the best reading has
MOST_WRONG = 12  # steps, past which an answer is only followed through

_Steps = tuple[Move, ...]


class Correction(NamedTuple):
    """Steps that were left out before a move, or else the move itself, which was wrong."""

    number: int  # of the move, from 0
    sheet: SearchSheet  # before it
    left_out: _Steps = ()
    is_wrong: bool = True  # and so cancels a right step
    is_put_right: bool = False  # the student went on as if they had not slipped


@dataclass(frozen=True)
class MovesReading:
    sheet: SearchSheet
    corrections: tuple[Correction, ...] = ()
    right: int = 0
    repeated: int = 0
    supplied: tuple[int, ...] = ()  # which of the sheet's moves the student did not make
    overlooked: frozenset[tuple[int, Move]] = frozenset()  # deductions, each with its node
    has_backtracked: bool = False

    @property
    def cost(self) -> tuple[int, int]:
        """Return the wrong steps, and then the lesser corrections."""
        wrong = sum(each.is_wrong for each in self.corrections)
        return wrong, len(self.corrections) - wrong + self.repeated


def views_of(setting: Setting) -> list[Setting]:
    """Return the question as it is, and then as it looks to one who sees no further deduction."""
    found = [setting]
    for hook in ("ruled_out", "forced"):
        if getattr(question := found[-1].question, hook):
            changes: dict[str, Any] = {hook: None, "verbs": setting.puzzle.verbs}
            found.append(Setting(replace(question, **changes), setting.args))
    return found


class MovesReader:
    def __init__(self, setting: Setting, moves: Sequence[Move]) -> None:
        self.setting, self.moves, self.views = setting, moves, views_of(setting)
        self.start = MovesReading(SearchSheet.blank(setting.puzzle))
        self._known: dict[tuple[Setting, _Steps], list[Move]] = {}

    def followed_through(self) -> MovesReading:
        """Return the reading in which every move stands, and no choice is supplied."""
        reading = self.start
        for number in range(len(self.moves)):
            reading = next(self._onward(reading, number))
        return reading

    def least_corrected(self) -> list[MovesReading]:
        """Return the best readings that a beam search finds, or none past its limits."""
        beam = [self.start]
        for number in range(len(self.moves)):
            onward = (after for each in beam for after in self._onward(each, number))
            distinct: dict[_Steps, MovesReading] = {}
            for reading in sorted(onward, key=_preference):
                distinct.setdefault(reading.sheet.moves, reading)
            beam = list(distinct.values())[:MOST_READINGS]
            beam = [each for each in beam if each.cost[0] <= beam[0].cost[0] + MOST_BEHIND]
            if beam[0].cost[0] > MOST_WRONG or number > MOST_MOVES:
                return []
        return [each for each in beam if each.cost == beam[0].cost]

    def _onward(self, reading: MovesReading, number: int) -> Iterator[MovesReading]:
        """Yield each way to read one more move, the plainest first."""
        move, sheet = self.moves[number], reading.sheet
        is_over = sheet.moves[-1:] == (DONE,)
        if not is_over and move in self._right(self.setting, sheet):
            yield self._credited(reading, move)
            return
        gaps = [] if is_over else list(self._after_gaps(reading, number))
        yield from (after for after, has_choice in gaps if not has_choice)
        wrong = Correction(number, sheet)
        if move != DONE and not sheet.obstacle(move):  # a typed answer may go on after Finish
            yield replace(_with(reading, wrong), sheet=sheet.after(move))
            wrong = wrong._replace(is_put_right=True)
        yield _with(reading, wrong)
        yield from (after for after, has_choice in gaps if has_choice)

    def _after_gaps(self, reading: MovesReading, at: int) -> Iterator[tuple[MovesReading, bool]]:
        """Yield the readings in which steps were left out, and whether a choice is among them."""
        unseen: _Steps = ()
        for view in self.views:
            for gap in self._gaps(view, reading.sheet, self.moves[at]):
                has_choice = any(step.verb == "place" for step in gap)
                shown = tuple(step for step in gap if not self._is_deduction(step))
                for made in dict.fromkeys([shown, gap]):
                    yield self._filled(reading, at, unseen + gap, made), has_choice
            unseen += tuple(filter(self._is_deduction, self._right(view, reading.sheet)))

    def _gaps(self, view: Setting, start: SearchSheet, move: Move) -> Iterator[_Steps]:
        """Yield the runs of right steps, with one choice at most, after which the move is right."""
        sheets = [start]
        for sheet in sheets:
            gap, right = sheet.moves[len(start.moves) :], self._right(view, sheet)
            if move in right:
                yield gap
            elif right[0] == DONE or len(sheets) > MOST_MOVES:
                continue
            elif move == DONE and right[0].verb in ("place", "write", "cross", "skip"):
                continue  # nothing shows that they went on as if they had made it
            elif right[0].verb != "place":
                sheets.append(sheet.after(right[0]))
            elif all(step.verb != "place" for step in gap):
                sheets += map(sheet.after, right)

    def _filled(self, reading: MovesReading, at: int, gap: _Steps, made: _Steps) -> MovesReading:
        """Return the reading with `made` supplied. The rest of the gap stays due, at no cost."""
        sheet, move = reading.sheet, self.moves[at]
        nodes = [level.node for level in sheet.path]
        new = tuple(m for m in gap if not any((node, m) in reading.overlooked for node in nodes))
        if new:
            is_wrong = any(step.verb == "place" or self._is_deduction(step) for step in new)
            reading = _with(reading, Correction(at, sheet, new, is_wrong, set(new) <= set(made)))
        supplied = range(len(sheet.moves), len(sheet.moves) + len(made))
        for step in made:
            sheet = sheet.after(step)
        is_higher = len(sheet.path) < len(nodes) and move != DONE  # than where they had got to
        reading = replace(
            reading,
            sheet=sheet,
            supplied=(*reading.supplied, *supplied),
            overlooked=reading.overlooked | {(nodes[-1], m) for m in new if m not in made},
            has_backtracked=reading.has_backtracked or is_higher,
        )
        return self._credited(reading, move)

    def _credited(self, reading: MovesReading, move: Move) -> MovesReading:
        is_repeated = bool(reading.corrections) and any(
            below.choice in above.moves[:-1] for above, below in pairwise(reading.sheet.path)
        )
        return replace(
            reading,
            sheet=reading.sheet.after(move),
            right=reading.right + (not is_repeated),
            repeated=reading.repeated + is_repeated,
            has_backtracked=reading.has_backtracked or move == BACK,
        )

    def _is_deduction(self, move: Move) -> bool:
        """A search of the author's own may write what it merely looks at, as alpha-beta does."""
        return move.verb == "cross" or (move.verb == "write" and not self.setting.question.turn)

    def _right(self, view: Setting, sheet: SearchSheet) -> list[Move]:
        if (key := (view, sheet.moves)) not in self._known:
            self._known[key] = right_at(view, sheet)
        return self._known[key]


def _preference(reading: MovesReading) -> tuple[Any, ...]:
    """Of two that cost and earn alike, the one that starts with the lesser slip reads better."""
    return reading.cost, -reading.right, [each.is_wrong for each in reading.corrections]


def _with(reading: MovesReading, correction: Correction) -> MovesReading:
    return replace(reading, corrections=(*reading.corrections, correction))
