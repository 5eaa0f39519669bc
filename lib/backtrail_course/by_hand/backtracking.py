"""What the board says of each move, right or wrong, in a backtracking search."""

from collections.abc import Callable, Iterator
from typing import Any

from backtrail.hand_search.moves import BACK, DONE, RECALL, SAVE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards.partial_answers import spot_id
from backtrail_course.by_hand.declaration import Reply, Turn
from backtrail_course.by_hand.next_moves import Backtracker, NodeStage
from backtrail_course.by_hand.setting import Setting, reason


def turn_at(setting: Setting, sheet: SearchSheet) -> Turn:
    """Return the right moves on a sheet, by the question's own `turn` or else by backtracking."""
    own: Turn | None = setting.ask(setting.question.turn, sheet)
    return own or _Explainer(setting, sheet).turn()


def _sentence(words: str) -> str:
    """Return the words with a stop. They may start with a name, so their case is left alone."""
    return words if words.endswith((".", "!", "?")) else f"{words}."


def _to_blame(says: Callable[[dict[Any, Any]], Any], chosen: dict[Any, Any]) -> list[str]:
    """Return the spots of the choices without which an author's rule would not say the same."""
    said, needed = says(chosen), chosen
    for decision in chosen:
        fewer = {other: value for other, value in needed.items() if other != decision}
        try:
            needed = fewer if says(fewer) == said else needed
        except Exception:  # the rule reads that choice
            continue
    return [spot_id(decision) for decision in needed]


class _Explainer(Backtracker):
    def turn(self) -> Turn:
        self.puzzle = self.setting.puzzle
        why = self._standing()
        turn = Turn({move: self._agreeing(move, why) for move in self.right}, why.say)
        turn.wrong = {move: reply for move, reply in self._objecting(why) if move not in turn.right}
        shown = self.setting.ask(self.question.shown, self.chosen) or {}
        if self.question.state:
            shown = {**shown, "memo": ", ".join(map(str, self.memo)) or "empty"}
        turn.variables = {str(name): str(value) for name, value in shown.items()}
        return turn

    def _standing(self) -> Reply:
        """Return how things stand at this node, short of naming the move."""
        match self.stage:
            case NodeStage.ENOUGH:
                wanted = self.question.answers
                found = "a solution" if wanted == 1 else f"{wanted} solutions"
                return Reply(f"You have saved {found}, and no more are asked for.")
            case NodeStage.SAVED:
                return Reply("This solution is saved, and more are wanted.")
            case NodeStage.RECALLED:
                return Reply("The memo has settled this node, so nothing below it is searched.")
            case NodeStage.IN_THE_MEMO:
                return Reply(f"The state is now {self.state}. Look in the memo first.")
            case NodeStage.DEAD_END:
                return self._dead_end()
            case NodeStage.DEDUCING:
                verb, spot, _ = self.right[0]
                what = "can be crossed out" if verb == "cross" else "is forced"
                spots = self.deductions[self.right[0]].against or [spot]
                where = " and ".join(map(self.puzzle.name, spots))
                return Reply(f"Not yet: a value {what}. Look at {where}.", spots)
            case NodeStage.SOLVED:
                return Reply("Nothing is left to decide, and this has not been saved yet.")
        name = self.puzzle.name(self.spots[0])
        if self.stage is NodeStage.DECIDING:
            return Reply(f"The search is deciding {name} now.")
        if self.passed_over:
            return Reply(f"The order of trying has reached its end for {name}.")
        if "reject" in self.puzzle.verbs:
            return Reply(f"Every value has been tried for {name}.")
        if self.tried:
            return Reply(f"Every value that is allowed for {name} has been tried.")
        return Reply(f"A dead end: no value is allowed for {name}.", self.spots[:1])

    def _dead_end(self) -> Reply:
        def says(chosen: dict[Any, Any]) -> Any:
            return self.setting.ask(self.question.dead_end, chosen)

        if why := says(self.chosen):
            blamed = reason(why).against or _to_blame(says, self.chosen)
            return Reply(_sentence(f"A dead end: {reason(why).say}"), blamed)
        spot = self.wiped_out[0]
        return Reply(f"A wipe-out: no value is left for {self.puzzle.name(spot)}.", [spot])

    def _clash(self, move: Move) -> Reply | None:
        """Return why a move's value breaks a rule, with the spots to blame, or None."""
        if not (clash := self.setting.objection(self.here, move.spot, move.value)):
            return None
        blamed = clash.spots
        if not blamed and (rule := self.question.objection):
            choice = self.setting.decisions[move.spot], self.setting.values[move.spot][move.value]
            blamed = _to_blame(lambda chosen: self.setting.ask(rule, *choice, chosen), self.chosen)
        phrase = self.puzzle.phrase(move)
        opening = self.puzzle.told(move) if move.verb == "reject" else f"You cannot have {phrase}"
        return Reply(_sentence(f"{opening}: {clash.reason}"), blamed)

    def _agreeing(self, move: Move, why: Reply) -> Reply:
        told = self.puzzle.told(move)
        if move in self.deductions:
            return Reply(_sentence(f"{told}: {self.deductions[move].say}"))
        if move == SAVE:
            return Reply("Nothing is left to decide. This is a solution.")
        if move == RECALL:
            known = f"The state {self.state} has been searched already."
            return Reply(known, same_as=self.memo[self.state])
        if move == BACK and self.here.choice:
            taken_back = self.puzzle.phrase(self.here.choice)
            written = " and all that followed from it" * self._has_deduced()
            return Reply(f"{why.say} So take back {taken_back}{written}.", why.against)
        if move == DONE:
            over = "" if self.stage is NodeStage.ENOUGH else " No choice is left to take back."
            if over and "save" in self.puzzle.verbs and SAVE not in self.sheet.moves:
                over += " A full search that saves nothing shows that no solution exists."
            return Reply(why.say + over, why.against)
        return (move.verb == "reject" and self._clash(move)) or Reply(f"{told}.")

    def _has_deduced(self) -> bool:
        return any(move.verb in ("write", "cross") for move in self.here.moves)

    def _objecting(self, why: Reply) -> Iterator[tuple[Move, Reply]]:
        """Yield replies to wrong moves. One that gets none is told how things stand."""
        if why.against:
            yield from ((Move(verb), why) for verb in self.puzzle.verbs)
        if self.stage is NodeStage.EXHAUSTED and not why.against:
            stuck = Reply(f"{why.say} The search cannot go on from here.")
            yield from ((Move(verb), stuck) for verb in ("place", "reject"))
        if self.right[0] == BACK:
            yield DONE, Reply(f"{why.say} Only this branch is over, not the whole search.")
        if self.stage is NodeStage.DECIDING:
            untried = Reply(f"Not yet: {self.puzzle.phrase(self.right[0])} is still untried.")
            name = self.puzzle.name(self.spots[0])
            yield from ((BACK, untried), (DONE, untried))
            yield SAVE, Reply(f"It is too soon to save: {name} is still to be decided.")
            if self.question.state:
                yield RECALL, Reply(f"The state {self.state} is not in the memo.")
            yield from self._out_of_turn()
        if self.stage in (NodeStage.DECIDING, NodeStage.EXHAUSTED):
            yield from self._wrong_values()
        if self.stage in (NodeStage.DECIDING, NodeStage.DEDUCING):
            yield from self._wrong_deductions()
        if self.stage is NodeStage.DEDUCING:
            early = (
                f"That does follow, but keep to the order: {self.puzzle.name(self.right[0].spot)}"
            )
            yield from ((move, Reply(f"{early} comes first.")) for move in self.deductions)

    def _out_of_turn(self) -> Iterator[tuple[Move, Reply]]:
        """Yield the question's reason why each other decision does not come next."""
        order = self.question.order
        if self.tried or not order:
            return
        if isinstance(order, str):
            yield from ((Move(verb), Reply(order)) for verb in ("place", "reject"))
            return
        for spot in (spot for spot in self.open if spot not in self.spots):
            why = self.setting.ask(order, self.setting.decisions[spot], self.chosen, self.left)
            for verb in ("place", "reject"):
                moves = (Move(verb, spot, value) for value in self.setting.values[spot])
                yield from ((move, Reply(_sentence(f"Not yet: {why}"))) for move in moves)

    def _wrong_values(self) -> Iterator[tuple[Move, Reply]]:
        due = {move.spot: move for move in reversed(self.right)}
        for spot in self.spots:
            for value in self.setting.values[spot]:
                place, reject = Move("place", spot, value), Move("reject", spot, value)
                phrase, clash = self.puzzle.phrase(place), self._clash(place)
                if place in self.tried:
                    again = f"You have tried {phrase} from here already, and stepped back."
                    yield from ((place, Reply(again)), (reject, Reply(again)))
                elif reject in self.tried:
                    again = f"You have rejected {phrase} here already."
                    yield from ((place, clash or Reply(again)), (reject, Reply(again)))
                elif value not in self.open[spot]:
                    gone = Reply(f"You have crossed out {phrase}.")
                    yield from ((place, gone), (reject, gone))
                elif spot in due and value != due[spot].value:
                    early = Reply(self._early(due[spot]))
                    yield from ((place, clash or early), (reject, early))
                elif clash:
                    yield place, clash
                elif spot in due:
                    fine = f"There is no reason to reject {phrase}: it breaks no rule so far."
                    yield reject, Reply(fine)

    def _early(self, due: Move) -> str:
        words = f"Keep to the order: {self.puzzle.phrase(due)} is still untried."
        each = " Every value gets a move, even one that breaks a rule."
        return words + each * (due.verb == "reject")

    def _wrong_deductions(self) -> Iterator[tuple[Move, Reply]]:
        if self.tried:
            done = Reply(f"Nothing new can be deduced here. {self._standing().say}")
            yield from ((Move(verb), done) for verb in ("cross", "write"))
            return
        for spot, values in self.open.items():
            if self.question.ruled_out:
                for move in (Move("cross", spot, value) for value in values):
                    phrase = self.puzzle.phrase(move)
                    yield move, Reply(f"This question's rule does not cross out {phrase} yet.")
            if self.question.forced and self.right[0].verb != "cross":
                yield from self._wrong_writes(spot, [Move("write", spot, v) for v in values])

    def _wrong_writes(self, spot: str, moves: list[Move]) -> Iterator[tuple[Move, Reply]]:
        clashes = {move: self._clash(move) for move in moves}
        name = self.puzzle.name(spot)
        why = f"This question's rule does not force {name} yet"
        if any(move.spot == spot for move in self.deductions):
            why = f"A value is forced for {name}, but not that one"
        yield from ((move, clashes[move] or Reply(f"{why}.")) for move in moves)
