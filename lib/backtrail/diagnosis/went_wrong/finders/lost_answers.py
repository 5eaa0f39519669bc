"""The step that lost an answer, told from the plain run and the run in which it was switched."""

import ast
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.named_answers import lacking_items, lost_answer_of
from backtrail.diagnosis.went_wrong.answers.partial_answers import Stage, way_taken
from backtrail.diagnosis.went_wrong.answers.provenance import SAVING, writer_of
from backtrail.diagnosis.went_wrong.answers.rescues import Rescue, Rescuer
from backtrail.diagnosis.went_wrong.answers.wording import binding, the_answer
from backtrail.diagnosis.went_wrong.finders.no_step_back import never_without
from backtrail.diagnosis.went_wrong.quoting import code, decision, listed, short
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.sites import JUMPS, called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep, at_each

MOST_OFFERED = 9
LONGEST_BRANCH = 3


def lost_answer(runs: Reruns) -> WrongStep | None:
    """Return the step that kept the run from an answer, or from a better one."""
    is_lost, known = lost_answer_of(runs.evidence)
    if not is_lost or (lacking_items(runs.evidence) and not runs.searching):
        return None
    return next(filter(None, (Loss(runs, r).step() for r in Rescuer(runs, known).rescues())), None)


class Loss:
    """`here` is the partial answer at the step, and `onward` the next one in the switched run."""

    def __init__(self, runs: Reruns, rescue: Rescue) -> None:
        self.runs, self.rescue, self.at = runs, rescue, rescue.checkpoint
        switched = runs.rerun(runs.first, at_each(rescue.switches), notes_from=0)
        self.after = switched.after(self.at.index)
        self.way = way = way_taken(rescue.answer, switched, after=self.at.index)
        self.here = way.stage(self.at) if way and way.is_plain else None
        self.onward = self._after(self.here)
        self.is_whole = bool(way and self.here and way.depth(self.at) == len(way.goal))

    def _after(self, stage: Stage | None) -> Stage | None:
        if not self.way or not stage or not stage.is_on_way:
            return None
        later = (each for each in self.way.stages(self.after) if each.is_on_way)
        return next((each for each in later if each.made.keys() > stage.made.keys()), None)

    def step(self) -> WrongStep | None:
        """Return None where it is not plain that this step is what lost the answer."""
        step = self._in_words()
        return step and step._replace(branch=self._branch())

    def _branch(self) -> tuple[str, ...]:
        """Return the next choices of the switched run, from before this turn's own choice."""
        stage = self.way.stage(self.at.turn or self.at) if self.way and self.here else None
        found: list[str] = []
        while stage and (onward := self._after(stage)):
            found, stage = found + wording.labels(stage, onward), onward
        return tuple(found[:LONGEST_BRANCH])

    def _in_words(self) -> WrongStep | None:
        kind, way = self.at.site.kind, self.way
        if kind == "leave":
            return self._left_the_loop()
        if kind == "exit":
            is_plain = self.onward and self.rescue.keeps_the_rest
            say = f"Line {self.at.site.line} returned without trying that."
            return self._told(say) if is_plain else None
        if kind == "test" and not self._refuses():
            if not way:
                return self._went_one_way()
            return never_without(self.runs, way, self.rescue.answer, self.at)
        # A variable of fixed size may hold what an earlier branch left in it.
        is_astray = way and self.here and not self.here.is_on_way and not way.is_preset
        if is_astray or not self.rescue.keeps_the_rest or not self._acts_directly():
            return None
        return self._never_offered() if kind == "end" else self._turned_down()

    def _refuses(self) -> bool:
        site = self.at.site
        if self._chooses_at_once(self.runs.noted.after(self.at.index)):
            return False
        if site.refuses is not None:
            return self.at.is_refusal
        if not self.way:
            return not self.at.value and getattr(site.statement, "orelse", None) == []
        return self.is_whole or bool(self.onward and self._chooses_at_once(self.after))

    def _chooses_at_once(self, later: list[WatchedStep]) -> bool:
        """Does the partial answer grow before there is another test, or another turn of a loop?"""
        for stage in self.way.stages(later) if self.way and self.here else ():
            if self.here and stage.made != self.here.made:
                return stage.made.keys() > self.here.made.keys()
            if stage.checkpoint.site.kind in ("test", "turn", "end"):
                break
        return False

    def _acts_directly(self) -> bool:
        """A switch may also help by a side effect, as by spoiling a bound or failing a branch."""
        at, statement = self.at, self.at.site.statement
        is_in_helper = self.runs.searching and at.call.name not in self.runs.searching
        if is_in_helper and not (self.onward or self.is_whole):
            return False
        if self._gives_a_head_start():
            return False
        if at.site.kind != "test" or not isinstance(statement, ast.If):
            return True
        last = statement.body[-1]
        if not self.way and not self.runs.evidence.finds_all and at.value:
            return not isinstance(last, ast.Return) or not _is_empty(last.value)
        if not self.onward:
            return True
        own = [each for each in writer_of(self.onward).lineage() if each.call is self.after[0].call]
        if at.turn and isinstance(last, ast.Break | ast.Return):
            # If the answer lies in a later turn, the test was right, and leaving the loop was not.
            return not any(e.site is at.turn.site and e.index > at.index for e in own)
        if isinstance(last, JUMPS) or statement.orelse or called_names(statement) & SAVING:
            return True
        return not own or statement.lineno <= own[0].site.line <= (statement.end_lineno or 0)

    def _gives_a_head_start(self) -> bool:
        """Does the switch come before the search, and hand it more of the answer to start from?"""
        if not self.way or self.way.stage(self.at):
            return False
        plain = next(self.way.stages(self.runs.noted.after(self.at.index)), None)
        switched = next(self.way.stages(self.after), None)
        return bool(plain and switched and len(switched.made) > len(plain.made))

    def _told(self, what: str) -> WrongStep | None:
        """Return the step, with `what` after a sentence on where the search stood."""
        way, here, answer = self.way, self.here, the_answer(self.rescue.answer)
        if way and here and self.onward:
            choice = wording.choices(way, here, self.onward)
            say = f"{wording.state(way, here)}, {answer} goes on with {choice}. {what}"
            return self.runs.finding(self.at, say)
        if way and self.is_whole:
            return self.runs.finding(self.at, f"`{way.name}` held all of {answer}. {what}")
        if here and not here.is_on_way:  # what it holds contradicts the answer
            return None
        if not self.rescue.answer:
            return self.runs.finding(self.at, f"For {answer} there was nothing to choose. {what}")
        say = f"{wording.in_call(self.at)}, the run was on its way to {answer}. {what}"
        return self.runs.finding(self.at, say)

    def _turned_down(self) -> WrongStep | None:
        is_told = self.way and (self.onward or self.is_whole)
        known = self.way.name if self.way and is_told else ""
        test = decision(self.runs, self.at, known)
        site, later = self.at.site, self.runs.noted.after(self.at.index)
        is_a_choice = isinstance(site.statement, ast.Assign) and not site.is_inline
        if is_a_choice and self.way and self.here and self.onward and not self.runs.searching:
            if all(
                s.made != self.here.made
                for s in self.way.stages(later)
                if s.checkpoint.site is site
            ):
                return self._told(
                    f"Line {site.line} chose otherwise: {test}. The run never stepped back."
                )
        return self._told(f"Line {self.at.site.line} cut that off: {test}.")

    def _never_offered(self) -> WrongStep | None:
        site, items = self.at.site, [show(each, 30) for each in self.at.value]
        missing = binding(self.at, self.rescue.switches[self.at.index])
        if not missing or not all(map(short, self.at.value)) or self._chooses_in_a_later_turn():
            return None
        gave = f"only {listed(items)}" if items else "nothing"
        if len(items) > MOST_OFFERED:
            gave = f"only {', '.join(items[:2])}, …, {items[-1]}"
        source = f"{code(site.spell(site.node.iter))} gave {gave}"
        return self._told(f"The loop on line {site.line} never offered {missing}: {source}.")

    def _chooses_in_a_later_turn(self) -> bool:
        """If so, the extra item helped only by spoiling this turn of an outer loop."""
        outer = [turn for turn in self.at.turns() if turn.site is not self.at.site.loop]
        return any(
            turn.index > self.at.index and turn.call.start.index == each.call.start.index
            for turn in (writer_of(self.onward).turns() if self.onward else ())
            for each in outer
            if turn.site is each.site
        )

    def _left_the_loop(self) -> WrongStep | None:
        at, way, following = self.at, self.way, self.after[0]
        leads = f"The rest of that loop leads to {the_answer(self.rescue.answer)}."
        if not at.site.loop:  # a `while`
            return self.runs.finding(at, f"Line {at.site.line} left its loop too soon. {leads}")
        if not at.turn or following.site is not at.site.loop:
            return None
        tried, untried = binding(at.turn, at.turn.value), binding(following, following.value)
        if not tried or not untried:
            return None
        start = way.stage(at.turn) if way and way.is_plain else None
        where = wording.state(way, start) if way and start else wording.in_call(at)
        say = (
            f"{where}, line {at.site.line} left the loop at {tried}, so it never tried "
            f"{untried}. {leads}"
        )
        return self.runs.finding(at, say)

    def _went_one_way(self) -> WrongStep | None:
        """With no partial answer to read: a branch that searched, and returned whatever came."""
        at = self.at
        body: Any = getattr(at.site.statement, "body", None)
        later = self.runs.noted.after(at.index)
        own = [each for each in later if each.call is at.call]
        searched = any(each.call.parent is at.call for each in later)
        if not isinstance(body, list) or not at.value or not own or not searched:
            return None
        last = own[-1].site
        if not isinstance(last.statement, ast.Return) or last.line > body[-1].end_lineno:
            return None
        say = (
            f"{wording.in_call(at)}, {decision(self.runs, at)}. So line "
            f"{at.site.line} went that way, and line {last.line} returned without trying the "
            f"other way, which leads to {the_answer(self.rescue.answer)}."
        )
        return self.runs.finding(at, say)


def _is_empty(value: ast.expr | None) -> bool:
    """With one answer to find, this is what a search returns when it has succeeded."""
    return value is not None and ast.unparse(value) in ("[]", "()", "{}", "''", "set()")
