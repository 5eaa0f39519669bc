"""Where no switch brings an answer back, as when a move has no line: how near the run came."""

from difflib import SequenceMatcher
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import in_order, show
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.answer_variables import answer_names
from backtrail.diagnosis.went_wrong.answers.named_answers import (
    lacking_items,
    lost_answer_of,
)
from backtrail.diagnosis.went_wrong.answers.partial_answers import (
    Stage,
    layouts_for,
    way_taken,
    ways_to,
)
from backtrail.diagnosis.went_wrong.answers.provenance import makers
from backtrail.diagnosis.went_wrong.gates import MOST_QUOTED, passed
from backtrail.diagnosis.went_wrong.quoting import MOST_VALUES, decision, listed, short, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall

LEAST_LIKENESS, MOST_COMPARED = 0.6, 200


def never_went_on(runs: Reruns) -> WrongStep | None:
    """Return the last step with the longest start of an answer whose choices have one order."""
    _, answer = lost_answer_of(runs.evidence)
    if not isinstance(answer, list | tuple | str) or lacking_items(runs.evidence):
        return None
    if "bag" in layouts_for(answer, runs.evidence.first):
        return None
    checkpoints, saved = runs.noted.checkpoints, answer_names(runs)
    ways = [way for way in ways_to(answer, checkpoints, ["items"]) if way.name in saved]
    ways = [way for way in ways if not way.is_preset and max(way.depths(checkpoints), default=0)]
    if len(ways) != 1 or (depth := max(ways[0].depths(checkpoints))) == len(answer):
        return None
    [way] = ways
    *_, last = (s for s in way.stages(checkpoints) if s.is_on_way and len(s.made) == depth)
    made = dict(list(way.goal.items())[: depth + 1])
    onward = Stage(last.checkpoint, answer[: depth + 1], made, is_on_way=True)
    beyond = [s for s in way.stages(checkpoints) if last.made.keys() < s.made.keys()]
    tried = dict.fromkeys(wording.choices(way, last, s) for s in beyond if len(s.made) == depth + 1)
    then = f"From there, the run only ever took {listed([*tried])}."
    if not tried:
        there = (s.checkpoint for s in way.stages(checkpoints) if s.made == last.made)
        refusals = {step.site: step for step in there if step.is_refusal}
        quotes = passed(runs, [*refusals.values()][-MOST_QUOTED:], is_placed=True)
        then = f"The run got that far, and took nothing more. {quotes}"
    say = (
        f"{wording.state(way, last)}, {wording.the_answer(answer)} goes on with "
        f"{wording.choices(way, last, onward)}. {then}"
    ).strip()
    return runs.finding(last.checkpoint, say, tuple(wording.labels(last, onward)))


def nearest_answer(runs: Reruns) -> WrongStep | None:
    """Return the step that made the answer most like the lost one, if no choices led to it."""
    (_, answer), result = lost_answer_of(runs.evidence), runs.first.outcome.value
    if not runs.evidence.finds_all or not isinstance(answer, list | tuple | str) or not result:
        return None

    def likeness(other: Any) -> float:
        return SequenceMatcher(None, [*map(show, answer)], [*map(show, other)]).ratio()

    given = [each for each in in_order(result)[:MOST_COMPARED] if type(each) is type(answer)]
    nearest = max(given, key=likeness, default=None)
    if nearest is None or likeness(nearest) < LEAST_LIKENESS or way_taken(nearest, runs.noted):
        return None
    for step in makers(runs.noted, lambda value: type(value) is type(nearest) and value == nearest)[
        :1
    ]:
        if (values := with_values(wording.ingredients(step, nearest))) and short(answer):
            say = f"Line {step.site.line} made answers such as {short(nearest)}{values}."
            return runs.finding(step, f"{say} None that it made was {short(answer)}.")
    return None


def dead_end(runs: Reruns) -> WrongStep | None:
    """Return the test that turned down every item of a loop, in a run that refused nothing else.

    Up to that loop every choice was taken, so no answer can have been lost by another test.
    """
    if not lost_answer_of(runs.evidence)[0] or runs.first.outcome.value or not runs.sees_all:
        return None
    steps = runs.first.checkpoints
    refusals = [step for step in steps if step.is_refusal and step.site.loop]
    if len({step.site for step in refusals}) != 1 or any(s.site.kind == "leave" for s in steps):
        return None
    site, dead, refused = refusals[0].site, [], dict[WatchedCall, list[WatchedStep]]()
    for step in steps:
        if step.site is site and step.is_refusal:
            refused.setdefault(step.call, []).append(step)
        elif step.site.kind == "end" and site.loop and step.site.node is site.loop.node:
            if own := refused.pop(step.call, []):
                if len(own) != len(step.value):
                    return None
                dead.append((own[-1], step))
    if not dead:
        return None
    last, end = dead[0]
    items = [*map(short, runs.noted.steps[end.index].value)]
    offered = listed(items) if all(items) and len(items) <= MOST_VALUES else f"{len(items)} choices"
    say = (
        f"{wording.in_call(runs.noted.steps[last.index])}, line {site.line} turned down all that "
        f"its loop offered: {offered}. {'For the last' if items[1:] else 'There'}, "
        f"{decision(runs, last)}."
    )
    return runs.finding(last, say)
