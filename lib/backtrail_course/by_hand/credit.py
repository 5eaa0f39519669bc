"""Mark a student's moves on their best reading, and put its slips into words."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil

from backtrail.hand_search.moves import BACK, DONE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.declaration import Reply
from backtrail_course.by_hand.readings import Correction, MovesReader, MovesReading
from backtrail_course.by_hand.runs import checked_turn, right_moves
from backtrail_course.by_hand.setting import Setting
from backtrail_course.by_hand.slips import Slip, StepCount


def count_steps(setting: Setting, moves: Sequence[Move]) -> StepCount:
    reader = MovesReader(setting, moves)
    plain = reader.followed_through()
    agreed = plain.corrections[0].sheet if plain.corrections else plain.sheet
    search = [*agreed.moves, *right_moves(setting, agreed)]  # that begins as the student's does
    counts = (_counted(setting, moves, each, search) for each in [*reader.least_corrected(), plain])
    return max(counts, key=lambda count: count.share)


def _counted(
    setting: Setting, moves: Sequence[Move], reading: MovesReading, search: list[Move]
) -> StepCount:
    count = StepCount(right=reading.right, repeated=reading.repeated)
    count.played, count.supplied = list(reading.sheet.moves), list(reading.supplied)
    count.never_steps_back = BACK in search and not reading.has_backtracked
    boards = list(accumulate(moves, _seen_after, initial=SearchSheet.blank(setting.puzzle)))
    count.slips = [
        _SlipTeller(setting, each, boards[each.number]).slip(moves[each.number])
        for each in reading.corrections
    ]
    to_go = right_moves(setting, reading.sheet, len(search))
    own = count.out_of + len(to_go)
    least = len(search) if count.never_steps_back else ceil(len(search) / 2)
    count.length = max(least, min(own, len(search)))
    if to_go and DONE not in moves:
        stop = Correction(len(moves), reading.sheet, (to_go[0],), is_wrong=False)
        count.slips.append(_SlipTeller(setting, stop, boards[-1]).slip(None))
    return count


def _seen_after(sheet: SearchSheet, move: Move) -> SearchSheet:
    return sheet if move == DONE else sheet.after(move)


class _SlipTeller:
    def __init__(self, setting: Setting, correction: Correction, seen: SearchSheet) -> None:
        self.setting, self.puzzle, self.correction = setting, setting.puzzle, correction
        self.sheet, here = correction.sheet, correction.sheet.here
        read, saw = ((each.marks, each.notes, each.moves) for each in (here, seen.here))
        self.is_as_seen = read == saw

    def slip(self, made: Move | None) -> Slip:
        number, sheet, left_out, is_wrong, _ = self.correction
        if made is None or left_out:
            due = left_out[0]
            reply = checked_turn(self.setting, sheet).right.get(due, Reply(""))
            heading, say = self._left_out(made, self._with_reason(due, reply))
        else:
            due, reply, heading, say = self._wrong(made)
        blamed, played = list(map(str, reply.against)), len(sheet.moves)
        return Slip(heading, made, due, say, len(left_out), is_wrong, number, played, blamed)

    def _left_out(self, made: Move | None, first: str) -> tuple[str, str]:
        steps = self.correction.left_out
        if made is None:
            say = self._on_board(f"the next move was {first}")
            return "Stopped before the end", f"You stopped. {say}"
        several = f"{len(steps)} steps, starting with " * (len(steps) > 1)
        say = self._on_board(f"before “{self.puzzle.told(made)}” you left out {several}{first}")
        if self.correction.is_wrong:
            say += " That counts as a wrong step."
        if self.correction.is_wrong and self.correction.is_put_right:
            say += f" Your later moves are marked as if you had made {'them' if several else 'it'}."
        named = next((each for each in steps if each.verb == "place"), steps[0])
        return f"Left out “{self.puzzle.verbs[named.verb]}”", say

    def _wrong(self, made: Move) -> tuple[Move, Reply, str, str]:
        """Return the move that was due, the board's reply, a heading and the whole sentence."""
        chose = f"You chose “{self.puzzle.told(made)}”."
        if self.sheet.moves[-1:] == (DONE,):
            return DONE, Reply(""), "Went on after the end", f"{chose} The search was over."
        turn = checked_turn(self.setting, self.sheet)
        due = max(turn.right, key=lambda each: (each.spot == made.spot, each.value == made.value))
        heading, offer = self._heading(made, due), f"The move due was “{self.puzzle.told(due)}”."
        if not self.is_as_seen:  # a reply would speak of moves that they did not see
            reply = turn.right[due]
            say = self._on_board(f"the move due was {self._with_reason(due, reply)}")
        elif obstacle := self.sheet.obstacle(made):
            heading, reply = "Made a move that the board does not allow", Reply("")
            say = f"That cannot be done: {obstacle}. {offer}"
        else:
            reply = turn.reply_to(made)
            say = f"{reply.say} {offer}"
        if self.correction.is_put_right:
            say += " Your later moves are marked as if this one had not happened."
        return due, reply, heading, f"{chose} {say}"

    def _on_board(self, words: str) -> str:
        """Return the words as a sentence, which says so if the board is a corrected one."""
        if self.is_as_seen:
            return words[0].upper() + words[1:]
        return f"On the board as corrected so far, {words}"

    def _heading(self, made: Move, due: Move) -> str:
        button, other = (f"“{self.puzzle.verbs[each.verb]}”" for each in (made, due))
        match (made.verb, due.verb) if not self.setting.question.turn else None:
            case "back", "place" | "reject":
                return "Stepped back with a value untried"
            case "place", _ if not self.sheet.obstacle(made) and self.setting.objection(
                self.sheet.here, made.spot, made.value
            ):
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

    def _with_reason(self, move: Move, reply: Reply) -> str:
        told, why = self.puzzle.told(move), str(reply.say)
        rest = why.removeprefix(told) if why.startswith((f"{told}:", f"{told}.")) else f". {why}"
        return f"“{told}”{rest}".strip()
