"""Tell a run as a recording: one step and one sentence for each thing worth seeing."""

import ast
import functools

from backtrail.core.contracts import Case, Contract
from backtrail.core.values import show
from backtrail.core.word_contracts import BestAnswer
from backtrail.puzzles.boards import DrawnBoard, Marks
from backtrail.puzzles.boards.drawing import shorten
from backtrail.puzzles.boards.partial_answers import new_marks
from backtrail.tracing.answer_moments import WIDTH
from backtrail.tracing.board_choice import choose_board
from backtrail.tracing.inspected_spots import find_looks
from backtrail.tracing.node_labels import find_labels, label_on_board
from backtrail.tracing.recording import Step
from backtrail.tracing.run import Call, Event, Run
from backtrail.tracing.sentences import (
    assignments,
    listed,
    signature,
    value_text,
    what_the_line_did,
    why_it_stopped,
)
from backtrail.tracing.skipped_candidates import find_skips
from backtrail.tracing.solutions import Solutions, broken_rule, not_before_it_exists
from backtrail.tracing.source_listing import MayList
from backtrail.tracing.step_writer import Script

MAX_STEPS = 9_000  # room for eight queens or an easy Sudoku, told briefly
MAX_LOOP_STEPS = 1_500
MAX_DETAILED_NODES = 200


def narrate(
    run: Run,
    title: str,
    board: DrawnBoard | None = None,
    pause: int | None = None,
    contract: Contract | None = None,
    state: str = "",
    case: Case | None = None,
    may_list: MayList = lambda _: True,
) -> Script:
    """Tell `run` on `board`, or by its variables alone if none of them fits the board.

    With no board, a list is drawn as it is. `state` names the variable to draw, and `contract`
    says whether the result is one answer or many and, given the `case`, which break a rule. The
    event with the index `pause` is sure of a step, which is the script's `paused_at`. Code that
    `may_list` refuses is neither listed nor spoken of.
    """
    partial, solutions = choose_board(run, board, contract, state)
    solutions = not_before_it_exists(run, partial, solutions)
    solutions.complete &= not isinstance(contract, BestAnswer)  # a lesser answer is no dead end
    if run.ending == "returned":  # until then, what is put away may not have an answer's form
        board = partial.board if partial else None
        solutions.objection = functools.partial(broken_rule, contract, case, board)
    narrator = _Narrator(run, Script(run, title, partial, may_list), solutions, pause)
    narrator.tell()
    return narrator.script


class _Narrator:
    def __init__(self, run: Run, script: Script, solutions: Solutions, pause: int | None) -> None:
        self.run, self.pause = run, pause
        self.script = script
        # A large tree is told by its calls and returns alone, so that all of it fits.
        self.brief = sum(run.profile) > MAX_DETAILED_NODES
        self.skips = find_skips(run, script.partial) if run.profile and not self.brief else {}
        self.solutions, self.saves = solutions, solutions.found
        self.has_rules = bool(script.partial and script.partial.board.knows_rules)
        self.board_moves = any(map(script.marks_at, run.events[:MAX_STEPS]))
        self.labels = {} if self.has_rules else find_labels(run, script.partial, MAX_STEPS)
        self.last_try = max([0, *self.skips, *(node.events[0].index for node in run.nodes)])
        self.looked_at: list[str] = []
        self.looks = _looks(run, script)
        self.entry_marks: dict[int, Marks] = {0: {}}
        self.latest_child: dict[Call | None, Call] = {}
        self.solved: list[Marks] = []
        self.saved_in: set[Call | None] = set()
        self.sites = {
            (call.parent.function, call.called_at)
            for call in run.calls
            if call.parent and not call.is_helper
        }

    def tell(self) -> None:
        run, script, pause = self.run, self.script, self.pause
        if run.events:
            brief = " It is a large search, so the candidates that it skips are not shown."
            warning = brief if self.brief and run.ending != "too deep" else ""
            script.add("start", f"Start {script.recording.title}.{warning}", run.events[0])
            self.entry_marks[0] = script.marks
            self._show_solutions(run.events[0])
        limit = MAX_STEPS if run.profile else MAX_LOOP_STEPS
        for event in run.events[1:]:
            if len(script.recording.steps) >= limit:
                return self._finish(cut=True)
            told = len(script.recording.steps)
            if event.index == pause and event.kind == "return" and event.index not in self.saves:
                self._pause(event, told)  # while the call that returns is still on show
            if event.kind != "raise" and not event.call.is_helper:
                self._tell(event)
            else:
                self._show_solutions(event)
            if event.index == pause and script.paused_at is None:
                self._pause(event, told)
        self._finish(run.cut)

    def _tell(self, event: Event) -> None:
        if self.run.profile and event.kind == "call" and event.call.is_node:
            self._enter(event)
        self._show_solutions(event)
        if self.run.profile:
            self._tell_search(event)
        elif event.index not in self.saves:
            self._tell_loop(event)

    def _pause(self, event: Event, told: int) -> None:
        if len(self.script.recording.steps) == told:
            self.script.add("step", "", event)
        self.script.paused_at = told

    def _board_changed(self, event: Event) -> bool:
        return self.script.marks_at(event) != self.script.marks

    def _tell_loop(self, event: Event) -> None:
        call, script = event.call, self.script
        if self._board_changed(event):
            script.add_change(event)
        elif event.kind == "call":
            script.add("step", f"Call {signature(call)}.", event)
        elif event.kind == "line":
            self._tell_line(event)
        elif event.kind == "yield" or (event.kind == "return" and call.parent):
            say = f"{call.function.name} {event.kind}s {value_text(event.value)}."
            script.add("step", say, event)

    def _tell_line(self, event: Event) -> None:
        """Without the code, a line has a step only for what it changes, reads or decides."""
        script, looks = self.script, self.looks.get(event.index, [])
        self.looked_at = looks or self.looked_at
        say = assignments(script.unseen(event), script.variables)
        if script.shows_code:
            say = say or what_the_line_did(event)
        elif looks and script.partial:
            say = say or f"Read {listed(list(map(script.partial.board.name, looks)))}."
        [following] = event.call.events_after(event, 1) or [event]
        is_false = following.kind == "return" and following.value is False is self.run.result
        refuses = is_false and isinstance(event.statement, ast.If)
        if say or refuses:
            step = script.add("step", say, event)
            step.at = looks
            if refuses:
                self._explain_refusal(step, event.call.function.name)

    def _explain_refusal(self, step: Step, name: str) -> None:
        """At the test after which a checker returns False, name the rule broken where it looks."""
        opening = f"{step.say} That settles it:" if step.say else "Here"
        step.say = f"{opening} {name} returns False."
        board = self.script.partial and self.script.partial.board
        for spot in self.looked_at:
            if board and (conflict := board.conflict(self.script.marks, spot)):
                step.kind, step.at, step.against = "conflict", [spot], conflict.spots
                step.say += f" Look at {board.name(spot)}: {conflict.reason}."
                return

    def _tell_search(self, event: Event) -> None:
        call, script = event.call, self.script
        if event.kind == "return" and call.is_node:
            if not (self.brief and call.depth) and self._board_changed(event):
                script.add_change(event)
            if call.depth:
                self._leave(event)
        elif self.brief or event.kind != "line" or event.index in self.saves:
            return
        elif self._is_relaying(event) or self._is_half_written(event):
            return
        elif event.index in self.skips:
            script.add_skip(event, self.skips[event.index])
        elif self._board_changed(event):
            script.list_candidates(script.add_change(event))
        elif script.partial and self.board_moves:
            name = script.partial.name
            if call.node and name in script.unseen(event) and not script.fits_board(event):
                script.add_change(event)
        elif event.line not in call.function.loops and (news := script.unseen(event)):
            script.add("step", assignments(news, script.variables), event)

    def _is_half_written(self, event: Event) -> bool:
        """Is this inside a loop that writes or erases one choice, such as a word, cell by cell?"""
        partial, function = self.script.partial, event.call.function
        if not partial or not partial.board.choices_span_cells or not self._board_changed(event):
            return False
        for following in event.call.events_after(event, 1):
            for head, body in function.bodies.items():
                goes_on = following.line in body or (following.line == head and event.line in body)
                if goes_on and not any((function, line) in self.sites for line in body):
                    return following.kind == "line"
        return False

    def _is_relaying(self, event: Event) -> bool:
        """Is it only handing on an answer from a generator that has not finished?"""
        child = self.latest_child.get(event.call)
        last = child.events[-1] if child else event
        return last.index > event.index and last.kind != "raise"

    def _enter(self, event: Event) -> None:
        call, script = event.call, self.script
        marks = script.marks_at(event)
        self.latest_child[call.parent] = call
        if call.depth:
            label = self.labels.get(call, "")
            if self.has_rules and script.partial:
                new = new_marks(self.entry_marks[script.node_of(call.parent)], marks)
                label = label_on_board(call, script.partial, new)
            script.add_node(call, shorten(label, 40))
        self.entry_marks[script.node_of(call)] = marks
        if not call.depth:
            script.add("step", f"The search begins: call {signature(call)}.", event)
        elif not self._board_changed(event):
            onward = "Go one level deeper" if call.above else "Start a search"
            step = script.add("step", f"{onward}: call {signature(call)}.", event)
            square = self.labels.get(call, "")
            step.at = [square] if "," in square and square in script.spots else []
        elif self.brief:
            script.add_change(event)
        else:
            script.list_candidates(script.add_change(event, then=f"Call {signature(call)}."))

    def _leave(self, event: Event) -> None:
        call, script = event.call, self.script
        assert call.parent
        if event.value is not None:
            say = f"Return {show(event.value, 40)}."
        elif call in self.saved_in:
            say = "Go back." if script.keeps_answer else "Go back to look for more."
        elif call.is_leaf and self._is_dead_end(event):
            say = "This branch goes no further. Go back."
        elif not call.is_leaf and self._ran_out_of_choices(call):
            say = "Every choice here has been tried. Go back."
        else:
            say = "Go back."
        # The step stands at the caller, just after the call, where a branch's own copy is gone.
        resumed = self._caller_after(event) or event
        if self._board_changed(resumed):
            script.add_change(resumed, first=say)
        else:
            script.add("back", say, resumed)

    def _ran_out_of_choices(self, call: Call) -> bool:
        """Is the last thing that it did to reach the end of the loop that makes its calls?"""
        function, last = call.function, call.events[-1]
        for event in call.events[-2:]:
            body = function.bodies.get(event.line, ())
            if last.line not in body and any((function, line) in self.sites for line in body):
                return True
        return False

    def _is_dead_end(self, event: Event) -> bool:
        """Is it sure that this leaf neither repeats a solution nor completes one for its caller?"""
        assert event.call.parent
        if any(each.index in self.saves for each in event.call.parent.events_after(event, 3)):
            return False
        repeats = any(value in self.saves.values() for value in event.call.arguments.values())
        return self.solutions.complete and not repeats and self.script.marks not in self.solved

    def _caller_after(self, event: Event) -> Event | None:
        """Return the caller as a return leaves it or, told briefly, once it has undone its choice.

        This never looks past anything else that has a step, or it would show the future.
        """
        call, script, own = event.call, self.script, []
        if call.interval:
            return call.interval
        for later in self.run.events[event.index + 1 : event.index + (60 if self.brief else 2)]:
            if later.call is call.parent and later.kind != "raise":
                own.append(later)
                if later.kind != "line" or later.line in later.call.function.loops:
                    break
                if len(script.marks_at(later)) < len(script.marks):
                    return later
            elif not later.call.is_helper:
                break
            if later.index in self.saves or later.index == self.pause:
                break
        return next(iter(own), None)

    def _show_solutions(self, event: Event) -> None:
        script, index = self.script, event.index
        for answer in self.solutions.handed_back.get(index, []):
            text = show(answer, WIDTH)
            if why := self.solutions.objection(answer):
                script.add_false_answer(why, event)
            else:
                script.add_solution(f"An answer is handed back: {text}.", text, event)
        if index not in self.saves:
            return
        text = show(self.saves[index], WIDTH)
        while event.call.node and self._is_relaying(event):  # show the leaf that it comes from
            event = self.latest_child[event.call].event_before(event)
        if not self.run.profile and self._board_changed(event):
            script.add_change(event)
        self.saved_in.add(event.call.node)
        say = "Success." if self.saves[index] is True else f"An answer: {text}."
        if why := self.solutions.objection(self.saves[index]):
            script.add_false_answer(why, event)
        else:
            script.add_solution(say, text, event)
        self.solved += [script.marks] if self.has_rules else []
        is_last = index >= self.last_try and index == max(self.saves) and not self.run.cut
        script.keeps_answer = is_last and bool(self.run.profile)

    def _finish(self, cut: bool) -> None:
        run, script, recording = self.run, self.script, self.script.recording
        stopped = why_it_stopped(run, script.shows_code)
        say = stopped or f"Finished. The result is {value_text(run.result)}."
        if not stopped and run.events and not run.cut and run.events[-1].kind == "raise":
            say = "The call ends with an exception."  # which the contract caught
        shown = len(recording.steps)
        if run.events and not cut:
            step = script.add("end", say, _last_event(run))
        else:
            node = recording.steps[-1].node if shown else 0
            step = Step("end", f"The rest is not shown. {say}" if cut else say, node)
            recording.steps.append(step)
        if run.ended_at:
            step.line = script.listing.index(*run.ended_at)
        note = f"Only the first {shown:,} steps are shown" if cut else ""
        if sum(run.profile) > len(recording.nodes):
            note += f": {len(recording.nodes):,} of {sum(run.profile):,} nodes"
            recording.counts = run.profile
        recording.note = f"{stopped} {note and note + '.'}".strip()


def _looks(run: Run, script: Script) -> dict[int, list[str]]:
    """Where a loop reads an input that is drawn on the board."""
    if run.profile or not script.partial or not script.partial.board.shows_input:
        return {}
    drawn = {
        name for name, spot in script.spots.items() if "style" in spot and not spot.get("places")
    }
    looks = find_looks(run, 2 * MAX_LOOP_STEPS)
    return {index: [spot for spot in some if spot in drawn] for index, some in looks.items()}


def _last_event(run: Run) -> Event:
    """The last event or, after a crash, the one in the deepest call."""
    at = len(run.events) - 1
    while at > 0 and run.events[at].kind == run.events[at - 1].kind == "raise":
        at -= 1
    return run.events[at]
