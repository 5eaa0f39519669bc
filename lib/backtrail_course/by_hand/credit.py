"""Mark a student's moves, each from the position that their own earlier moves had led to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from backtrail.hand_search.moves import BACK, DONE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.declaration import Reply
from backtrail_course.by_hand.runs import MOST_MOVES, checked_turn, right_at, right_moves
from backtrail_course.by_hand.setting import Setting
from backtrail_course.by_hand.slips import Slip, StepCount


def count_steps(setting: Setting, moves: Sequence[Move]) -> StepCount:
    marker = _StepMarker(setting)
    for move in moves:
        marker.take(move)
    return marker.finish(has_finished=DONE in moves)


def views_of(setting: Setting) -> list[Setting]:
    """Return the question as it is, and then as it looks to one who sees no further deduction."""
    found = [setting]
    for hook in ("ruled_out", "forced"):
        if getattr(question := found[-1].question, hook):
            changes: dict[str, Any] = {hook: None, "verbs": setting.puzzle.verbs}
            found.append(Setting(replace(question, **changes), setting.args))
    return found


class _StepMarker:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.puzzle, self.views = setting, setting.puzzle, views_of(setting)
        self.sheet, self.count, self.number = SearchSheet.blank(self.puzzle), StepCount(), 0
        self.charged: set[tuple[int, Move]] = set()  # the steps left out, each with its node
        self.has_met_dead_end = self.has_stepped_back = False

    @property
    def is_over(self) -> bool:
        return self.sheet.moves[-1:] == (DONE,)

    def take(self, move: Move) -> None:
        if self.is_over:
            self._note("Went on after the end", move, DONE, Reply("The search was over."))
        elif (passed := self._passed_over(move)) is None:
            self._note_wrong(move)
            if move != DONE:  # a typed answer may go on
                self.sheet = self.sheet.after(move)
        else:
            self._note_left_out(move, passed)
            is_repeated = bool(self.count.slips) and self._is_in_a_searched_branch()
            self.count.repeated += is_repeated
            self.count.right += not is_repeated
            for step in [*(each for each in passed if each == BACK), move]:
                self.has_stepped_back |= step == BACK
                self.sheet = self.sheet.after(step)
        self.number += 1

    def finish(self, has_finished: bool) -> StepCount:
        if not has_finished:
            due, reply = next(iter(checked_turn(self.setting, self.sheet).right.items()))
            say = f"You stopped. The next move was {self._with_reason(due, reply)}"
            self._add(Slip("Stopped before the end", None, due, say, left_out=1), reply)
        count = self.count
        count.length, count.played = count.length or self.number, list(self.sheet.moves)
        count.never_steps_back = self.has_met_dead_end and not self.has_stepped_back
        return count

    def _passed_over(self, move: Move) -> list[Move] | None:
        """Return the steps, such as rejections, after which the move is right, or else None.

        They are all at this node, unless the move was typed and needs a step back to be made.
        """
        barred = ["place", "done"] + ["back"] * (not self.sheet.obstacle(move))
        barred += ["write", "cross", "skip"] * (move == DONE)
        overlooked: list[Move] = []
        for view in self.views:
            sheet, passed = self.sheet, list[Move]()
            while move not in (right := right_at(view, sheet)):
                self.has_met_dead_end |= BACK in right
                if right[0].verb in barred or len(passed) > MOST_MOVES:
                    break
                passed.append(right[0])
                sheet = sheet.after(right[0])
            else:
                return overlooked + passed
            overlooked += filter(self._is_deduction, right_at(view, self.sheet))
        return None

    def _is_deduction(self, move: Move) -> bool:
        """A search of the author's own may write what it merely looks at, as alpha-beta does."""
        return move.verb == "cross" or (move.verb == "write" and not self.setting.question.turn)

    def _is_in_a_searched_branch(self) -> bool:
        return any(below.choice in above.moves[:-1] for above, below in pairwise(self.sheet.path))

    def _note_left_out(self, move: Move, passed: list[Move]) -> None:
        """A step that is left out stays due further down the branch, but counts once."""
        nodes = [level.node for level in self.sheet.path]
        new = [m for m in passed if not any((node, m) in self.charged for node in nodes)]
        self.charged |= {(nodes[-1], each) for each in new}
        if not new:
            return
        reply = checked_turn(self.setting, self.sheet).right.get(new[0], Reply(""))
        steps = f"{len(new)} steps, starting with " * (len(new) > 1)
        say = f"Before “{self.puzzle.told(move)}” you left out {steps}"
        heading = f"Left out “{self.puzzle.verbs[new[0].verb]}”"
        slip = Slip(heading, move, new[0], say + self._with_reason(new[0], reply), len(new))
        if self._is_deduction(new[0]):  # unlike a rejection, it would have changed the search
            slip.say, slip.is_wrong = f"{slip.say} That counts as a wrong step.", True
        self._add(slip, reply)

    def _note_wrong(self, move: Move) -> None:
        turn = checked_turn(self.setting, self.sheet)
        due = max(turn.right, key=lambda each: (each.spot == move.spot, each.value == move.value))
        if obstacle := self.sheet.obstacle(move):
            reply = Reply(f"That cannot be done: {obstacle}.")
            self._note("Made a move that the board does not allow", move, due, reply)
        else:
            self._note(self._heading(move, due), move, due, turn.reply_to(move))

    def _heading(self, made: Move, due: Move) -> str:
        button, other = (f"“{self.puzzle.verbs[each.verb]}”" for each in (made, due))
        match (made.verb, due.verb) if not self.setting.question.turn else None:
            case "back", "place" | "reject":
                return "Stepped back with a value untried"
            case "place", _ if self.setting.objection(self.sheet.here, made.spot, made.value):
                return "Placed a value where the rule forbids it"
            case "reject", "place" if made[1:] == due[1:]:
                return "Rejected a value that breaks no rule"
            case "place" | "reject", "place" | "reject":
                return f"Tried a {'value' if made.spot == due.spot else 'decision'} out of order"
        if made == DONE:
            return "Finished too soon"
        if made.verb != due.verb:
            return f"Chose {button} where {other} was due"
        how = "with the wrong value" if made.spot == due.spot else "in the wrong place"
        return f"Chose {button} {how}"

    def _note(self, heading: str, made: Move, due: Move, reply: Reply) -> None:
        offer = f" The move due was “{self.puzzle.told(due)}”." * (not self.is_over)
        say = f"You chose “{self.puzzle.told(made)}”. {reply.say}{offer}"
        self._add(Slip(heading, made, due, say, is_wrong=True), reply)

    def _with_reason(self, move: Move, reply: Reply) -> str:
        told, why = self.puzzle.told(move), str(reply.say)
        rest = why.removeprefix(told) if why.startswith((f"{told}:", f"{told}.")) else f". {why}"
        return f"“{told}”{rest}".strip()

    def _add(self, slip: Slip, reply: Reply) -> None:
        count = self.count
        count.length = count.length or self.number + len(right_moves(self.setting, self.sheet))
        slip.number, slip.played = self.number, len(self.sheet.moves)
        slip.against = list(map(str, reply.against))
        count.slips.append(slip)
