"""What a backtracking search does next, from wherever the student has got to, and why."""

from typing import Any

from backtrail.hand_search.moves import BACK, DONE, RECALL, SAVE, Move
from backtrail.hand_search.sheet import Level, SearchSheet
from backtrail.puzzles.boards import Conflict
from backtrail.puzzles.boards.partial_answers import spot_id
from backtrail_course.by_hand.declaration import Reply, Turn
from backtrail_course.by_hand.setting import Setting


def turn_at(setting: Setting, sheet: SearchSheet) -> Turn:
    """Return the right moves on a sheet, by the question's own `turn` or else by backtracking."""
    own: Turn | None = setting.ask(setting.question.turn, sheet)
    return own or _Backtracker(setting, sheet).turn()


def _sentence(words: str) -> str:
    """Return the words with a stop. They may start with a name, so their case is left alone."""
    return words if words.endswith((".", "!", "?")) else f"{words}."


class _Backtracker:
    def __init__(self, setting: Setting, sheet: SearchSheet) -> None:
        self.setting, self.question, self.puzzle = setting, setting.question, setting.puzzle
        self.sheet, self.here = sheet, sheet.here
        self.chosen, self.left = setting.chosen(self.here), setting.left(self.here)
        self.open = setting.open_values(self.here)

    def turn(self) -> Turn:
        turn = self._over() or self._seen_before() or self._on_arrival() or self._deciding()
        shown = self.setting.ask(self.question.shown, self.chosen) or {}
        if self.question.state:
            shown = {**shown, "memo": ", ".join(map(str, self._memo())) or "empty"}
        turn.variables = {str(name): str(value) for name, value in shown.items()}
        return turn

    def _leaving(self, why: str, against: tuple[str, ...] = ()) -> Turn:
        """Return the turn in which nothing is left to do at this node."""
        why = _sentence(why)
        if not self.here.choice:
            return Turn({DONE: Reply(f"{why} No choice is left to take back.", against)}, why)
        undone = f"{why} So take back {self.puzzle.phrase(self.here.choice)}."
        too_soon = Reply(f"{why} But that ends only this branch, and not the whole search.")
        return Turn({BACK: Reply(undone, against)}, why, {DONE: too_soon})

    def _over(self) -> Turn | None:
        wanted = self.question.answers
        if wanted and self.sheet.moves.count(SAVE) >= wanted:
            found = "a solution" if wanted == 1 else f"{wanted} solutions"
            enough = f"You have saved {found}, and no more are asked for."
            return Turn({DONE: Reply(enough)}, enough)
        if SAVE in self.here.moves:
            return self._leaving("This solution is saved, and more are wanted")
        if RECALL in self.here.moves:
            return self._leaving("The memo has settled this node")
        return None

    def _memo(self) -> dict[Any, int]:
        """Return each state that has been searched, and the first node that had it."""
        memo: dict[Any, int] = {}
        for level in filter(lambda level: level.tried, self.sheet.left_behind):
            memo.setdefault(self._state(level), level.node)
        return memo

    def _state(self, level: Level) -> Any:
        return self.setting.ask(self.question.state, self.setting.chosen(level))

    def _seen_before(self) -> Turn | None:
        if not self.question.state or self.here.tried:
            return None
        state, memo = self._state(self.here), self._memo()
        if state not in memo:
            return None
        known = Reply(f"The state {state} has been searched already.", same_as=memo[state])
        return Turn({RECALL: known}, f"The state is now {state}. Look in the memo first.")

    def _on_arrival(self) -> Turn | None:
        """Return the turn for a dead end or a deduction, which come before any value is tried."""
        if self.here.tried:
            return None
        due = self._deductions("cross", "ruled_out") or self._deductions("write", "forced")
        empty = [spot for spot, values in self.open.items() if not values]
        why = self.setting.ask(self.question.dead_end, self.chosen)
        if why or empty:
            why = why or f"no value is left for {self.puzzle.name(empty[0])}"
            turn = self._leaving(f"A dead end: {why}", tuple(empty[:1]))
            turn.right |= {move: reply for move, reply in due.items() if move.verb == "cross"}
            return turn
        if not due:
            return None
        first = next(iter(due))
        what = "can be crossed out" if first.verb == "cross" else "is forced"
        turn = Turn(due, f"Before that, a value {what}. Look at {self.puzzle.name(first.spot)}.")
        turn.wrong[Move(first.verb)] = self._not_deduced(first.verb)
        return turn

    def _deductions(self, verb: str, field: str) -> dict[Move, Reply]:
        found = self.setting.ask(getattr(self.question, field), self.chosen, self.left) or {}
        moves = {self.setting.move(verb, *pair): why for pair, why in found.items()}
        return {
            move: Reply(_sentence(f"{self.puzzle.told(move)}: {why}"))
            for move, why in moves.items()
            if move.value in self.open.get(move.spot, ())
        }

    def _not_deduced(self, verb: str) -> Reply:
        does = "rules that value out" if verb == "cross" else "forces that value"
        return Reply(f"Nothing on the board {does} yet.")

    def _spots(self) -> list[str]:
        """Return those that may be decided now. One that the student has begun on stands."""
        if self.here.tried:
            return [self.here.tried[-1].spot]
        if not self.question.next_decision:
            return list(self.open)[:1]
        allowed = self.setting.ask(self.question.next_decision, self.chosen, self.left)
        return [spot_id(decision) for decision in allowed or ()]

    def _untried(self, spot: str) -> list[str]:
        """Return the values that come after the latest one tried, so that a gap counts once."""
        values, tried = list(self.setting.values[spot]), self.here.tried
        later = values[values.index(tried[-1].value) + 1 :] if tried else values
        used = {move.value for move in tried if move.spot == spot}
        return [value for value in later if value in self.open.get(spot, ()) and value not in used]

    def _objection(self, spot: str, value: str) -> Conflict | None:
        if "reject" not in self.puzzle.verbs:
            return None
        if not self.question.objection:
            return self.setting.board.conflict(self.here.marks | {spot: value}, spot)
        choice = self.setting.decisions[spot], self.setting.values[spot][value]
        why = self.setting.ask(self.question.objection, *choice, self.chosen)
        return Conflict(str(why), []) if why else None

    def _deciding(self) -> Turn:
        if not (spots := self._spots()):
            whole = "Nothing is left to decide, and no rule is broken."
            return Turn({SAVE: Reply(f"{whole} This is a solution.")}, whole)
        name = self.puzzle.name(spots[0])
        if not self._untried(spots[0]):
            return self._leaving(f"Every value has been tried for {name}")
        is_settled = self.here.tried or not self.question.order
        turn = Turn({}, f"The search is deciding {name}." if is_settled else self.question.order)
        for spot in spots:
            self._add_values(turn, spot)
        waiting = self.puzzle.phrase(next(iter(turn.right)))
        turn.wrong[BACK] = turn.wrong[DONE] = Reply(f"Not yet: {waiting} is still untried.")
        turn.wrong[SAVE] = Reply(f"This is no solution yet: {name} is still to be decided.")
        turn.wrong |= {Move(verb): self._not_deduced(verb) for verb in ("cross", "write")}
        if self.question.state:
            turn.wrong[RECALL] = Reply(f"The state {self._state(self.here)} is not in the memo.")
        return turn

    def _add_values(self, turn: Turn, spot: str) -> None:
        """Add the one right move on a spot, and a reply to each wrong one."""
        due = self._untried(spot)[0]
        used = {move.value for move in self.here.tried}
        for value in self.setting.values[spot]:
            place, reject = Move("place", spot, value), Move("reject", spot, value)
            phrase, clash = self.puzzle.phrase(place), self._objection(spot, value)
            if value in used:
                again = f"You have tried {phrase} from this position already."
                turn.wrong[place] = turn.wrong[reject] = Reply(again)
            elif value not in self.open[spot]:
                turn.wrong[place] = turn.wrong[reject] = Reply("That value is crossed out.")
            elif value != due:
                early = f"Keep to the order: {self.puzzle.phrase(place._replace(value=due))}"
                turn.wrong[place] = turn.wrong[reject] = Reply(f"{early} is still untried.")
            elif clash:
                why = _sentence(f"{self.puzzle.told(reject)}: {clash.reason}")
                turn.right[reject] = Reply(why, clash.spots)
            else:
                turn.right[place] = Reply(f"{self.puzzle.told(place)}.")
                fine = "That breaks no rule so far. Only going on will show whether it works."
                turn.wrong[reject] = Reply(fine)
            if clash and value not in used:
                turn.wrong[place] = Reply(_sentence(f"No: {clash.reason}"), clash.spots)
