"""Write the steps of a recording, keeping track of what the viewer has been shown so far."""

from backtrail.puzzles.boards import Marks
from backtrail.puzzles.boards.partial_answers import new_marks
from backtrail.tracing.function_source import uses_a_pop
from backtrail.tracing.partial_variable import Partial, holds_choices
from backtrail.tracing.recording import Kind, Node, Recording, Step
from backtrail.tracing.run import Call, Event, Run
from backtrail.tracing.sentences import assignments, move, value_text
from backtrail.tracing.skipped_candidates import Skip
from backtrail.tracing.source_listing import Listing, MayList
from backtrail.tracing.variables import Variables


class Script:
    """A recording, and the way into it from the events of its run."""

    def __init__(self, run: Run, title: str, partial: Partial | None, may_list: MayList) -> None:
        self.partial = partial
        self.listing = Listing(run.functions, may_list)
        self.shows_code = bool(self.listing.lines)  # or else no sentence may point at it
        self._doer = "Your code" if self.shows_code else "The search"
        self.recording = Recording(
            title,
            scene=partial.board.scene() if partial else None,
            code=self.listing.lines,
            nodes=[Node(None, 0)] if run.profile else [],
        )
        self.spots = {spot["id"]: spot for spot in (self.recording.scene or {}).get("spots", [])}
        self.paused_at: int | None = None
        self.marks: Marks = {}
        self.variables: Variables = {}
        self.keeps_answer = False  # set once the search only has its last answer to hand up
        self.first_false_answer: int | None = None  # a step
        self._call: Call | None = None  # whose variables are on show
        self._written_in: dict[str, Call | None] = {}  # the node that wrote each mark
        self._objections: dict[int, tuple[Kind, str]] = {}  # by id: a step, less the broken rule
        self._has_choices = partial is not None and holds_choices(run, partial)
        self._node_ids: dict[Call | None, int] = {}
        # A wrapper may use the same name for something else, unless it is part of the search.
        self._reads_wrappers = not any(call.depth == 0 for call in run.calls)

    def marks_at(self, event: Event) -> Marks:
        """The board at `event`. It stays as it is while the partial answer is out of sight."""
        if not self.partial or not (self._reads_wrappers or event.call.node):
            return self.marks
        if self.keeps_answer and self.partial.name not in event.changes:
            return self.marks  # a caller's own copy never held the answer, so takes nothing back
        call, name = event.call, self.partial.name
        if call.is_helper and call.entry.get(name) != self.variables.get(name):
            return self.marks  # a helper may use the name for something else
        if name in event.variables:
            return self.partial.fitting_part(event.variables)
        is_root = self.recording.nodes and not call.node
        return {} if is_root else self.marks

    def fits_board(self, event: Event) -> bool:
        return self.partial is not None and self.partial.marks(event.variables) is not None

    def unseen(self, event: Event) -> Variables:
        """What changed at `event`, less what an earlier step has shown."""
        seen = self.variables
        return {k: v for k, v in event.changes.items() if k not in seen or seen[k] != v}

    def node_of(self, call: Call | None) -> int:
        return self._node_ids.get(call.node if call else None, 0)

    def add_node(self, call: Call, label: str) -> None:
        nodes = self.recording.nodes
        self._node_ids[call] = len(nodes)
        nodes.append(Node(self.node_of(call.parent), call.depth or 0, label))

    def mark_missed(self, call: Call, labels: list[str]) -> None:
        """Draw the choices that should have followed `call`, one below another, from the pause."""
        if not self.recording.nodes or (call.node not in self._node_ids and call.depth):
            return
        steps = self.recording.steps[: None if self.paused_at is None else self.paused_at + 1]
        if step := next((s for s in reversed(steps) if s.node == self.node_of(call)), None):
            step.missed = labels

    def add(self, kind: Kind, say: str, event: Event) -> Step:
        """Add a step that shows the state at `event`."""
        call, variables, marks = event.call, event.variables, self.marks_at(event)
        step = Step(kind, say, self.node_of(call), self.listing.index(call.function, event.line))
        step.marks = {spot: None for spot in self.marks if spot not in marks}
        step.marks |= new_marks(self.marks, marks)
        self._written_in |= dict.fromkeys(step.marks, call.node)
        self.keeps_answer = self.keeps_answer and not step.marks
        old = self.variables
        step.variables = {name: None for name in old if name not in variables}
        for name, value in variables.items():
            if name not in old or (
                old[name] is not value and value_text(old[name]) != value_text(value)
            ):
                step.variables[name] = value_text(value)
        if self._call is not call and any(step.variables[n] for n in old if n in step.variables):
            step.in_other_call = True
        self.marks, self.variables, self._call = marks, variables, call
        self.recording.steps.append(step)
        return step

    def add_change(self, event: Event, first: str = "", then: str = "") -> Step:
        """Add a step for a change of the board. `first` is given on coming back from a call.

        It is called a choice or an undo only where it surely is one. Else the variable is quoted.
        """
        assert self.partial
        board, name, before, shown = (
            self.partial.board,
            self.partial.name,
            self.marks,
            self.variables,
        )
        step = self.add("back" if first else "step", "", event)
        new = {spot: text for spot, text in step.marks.items() if text is not None}
        gone = {spot: before[spot] for spot in step.marks if spot not in new}
        step.at = list(new or gone)
        are_choices = self._has_choices and self.fits_board(event)
        writes = not (gone or first) and (name in event.changes or board.choices_span_cells)
        if are_choices and new and (writes or event.kind == "call"):
            step.kind, what = "place", move("Place", board, new, self.marks)
        elif are_choices and not new and self._undoes(event, gone):
            step.kind, what = "undo", move("Take back", board, gone, before)
        elif self._has_choices and first and not new and gone:
            what = move("The caller goes on without", board, gone, before)
        elif name in event.variables and not (then and name in event.call.arguments):
            what = assignments({name: event.variables[name]}, shown)
            if event.variables[name] is not None and not self.fits_board(event):
                what += " That does not fit on the board."
        else:
            what = ""
        step.say = " ".join(filter(None, [first, what, then]))
        if not first and (conflict := board.first_conflict(self._standing(event), new)):
            self._objections[id(step)] = step.kind, step.say
            step.kind, step.against = "conflict", conflict.spots
            step.say = " ".join(
                filter(None, [what, f"That breaks a rule: {conflict.reason}.", then])
            )
        return step

    def _undoes(self, event: Event, gone: Marks) -> bool:
        """Did this line erase them from the call's own variable, and not take them out to use?"""
        assert self.partial
        earlier = (each.variables for each in event.call.events if each.index < event.index)
        held = any(gone.items() <= (self.partial.marks(each) or {}).items() for each in earlier)
        return bool(gone) and held and not uses_a_pop(event.statement)

    def _standing(self, event: Event) -> Marks:
        """Return the marks, less any that a finished branch left behind to be overwritten."""
        path: set[Call | None] = {None}
        call: Call | None = event.call
        while call:
            path.add(call)
            call = call.parent
        return {spot: text for spot, text in self.marks.items() if self._written_in[spot] in path}

    def add_solution(self, say: str, text: str, event: Event) -> None:
        """Add a solution, and withdraw what was said against marks that have stood until now."""
        self.add("save", say, event).saved = text
        if not self.partial or not self._objections:
            return
        board, objections = self.partial.board, self._objections
        untouched = {spot for spot in self.marks if not board.conflict(self.marks, spot)}
        for step in reversed(self.recording.steps):
            if not untouched:
                break
            if id(step) in objections and untouched.issuperset(step.at):
                (step.kind, step.say), step.against = objections[id(step)], []
            untouched -= step.marks.keys()
        self._objections.clear()

    def add_false_answer(self, why: str, event: Event) -> None:
        if self.first_false_answer is None:
            self.first_false_answer = len(self.recording.steps)
        self.add("conflict", f"{self._doer} takes this for an answer. But {why}", event)

    def add_skip(self, event: Event, skip: Skip) -> None:
        step = self.add("try", f"Try {skip.choice}. {self._doer} passes over it.", event)
        step.line = self.listing.index(event.call.function, skip.line)
        if not self.partial or not skip.mark or not self.fits_board(event):
            return
        board, (spot, text) = self.partial.board, skip.mark
        standing = self._standing(event)
        is_free = spot in self.spots and spot not in standing and "clue" not in self.spots[spot]
        if not is_free or text not in board.candidates(spot):
            return
        step.at, step.trying = [spot], {spot: text}
        self.list_candidates(step)
        step.say = f"Try {board.phrase(spot, text)}. {self._doer} passes over it."
        conflicts = (board.conflict(marks | step.trying, spot) for marks in (standing, self.marks))
        if conflict := next(filter(None, conflicts), None):
            step.kind, step.against = "conflict", conflict.spots
            step.say = f"Try {board.phrase(spot, text)}: {conflict.reason}. {self._doer} skips it."

    def list_candidates(self, step: Step) -> None:
        """Give a step the values for its one spot, and those that are taken elsewhere."""
        if self.partial and len(step.at) == 1:
            step.candidates, step.in_use = self.partial.board.offer(self.marks, step.at[0])
