"""Where no switch brings an answer back, as when a move has no line: how near the run came."""

from difflib import SequenceMatcher
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import in_order, show
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.named_answers import (
    lacking_items,
    lost_answer_of,
    parts_of,
)
from backtrail.diagnosis.went_wrong.answers.partial_answers import (
    Stage,
    layouts_for,
    way_taken,
    ways_to,
)
from backtrail.diagnosis.went_wrong.answers.provenance import makers, writer_of
from backtrail.diagnosis.went_wrong.finders.no_step_back import answer_names
from backtrail.diagnosis.went_wrong.quoting import listed, short, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns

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
    ways = [way for way in ways if not way.is_preset and len(way.depths(checkpoints)) > 1]
    if len(ways) != 1 or (depth := max(ways[0].depths(checkpoints))) == len(answer):
        return None
    [way] = ways
    *_, last = (s for s in way.stages(checkpoints) if s.is_on_way and len(s.made) == depth)
    made = dict(list(way.goal.items())[: depth + 1])
    onward = Stage(last.checkpoint, answer[: depth + 1], made, is_on_way=True)
    nexts = [
        s
        for s in way.stages(checkpoints)
        if len(s.made) == depth + 1 and last.made.keys() < s.made.keys()
    ]
    tried = list(dict.fromkeys(wording.choices(way, last, each) for each in nexts))
    then = "The run got that far, and went no further."
    if tried:
        then = f"From there, line {writer_of(nexts[0]).site.line} only ever took {listed(tried)}."
        lines = {
            writer_of(next(s for s in nexts if s.made == each.made)).site.line for each in nexts
        }
        then = then if len(lines) == 1 else f"From there, the run only ever took {listed(tried)}."
    say = (
        f"{wording.state(way, last)}, {wording.the_answer(answer)} goes on with "
        f"{wording.choices(way, last, onward)}. {then}"
    )
    return runs.finding(last.checkpoint, say, tuple(wording.labels(last, onward)))


def made_and_dropped(runs: Reruns) -> WrongStep | None:
    """Return the step that made the lost answer, and what its call did next."""
    _, answer = lost_answer_of(runs.evidence)
    if not answer or not short(answer) or answer in parts_of(runs.evidence.case.args):
        return None
    steps = makers(runs.noted, lambda value: type(value) is type(answer) and value == answer)
    if not steps or steps[-1].call.name not in runs.searching | {runs.first.calls[0].name}:
        return None
    step, caller = steps[-1], steps[-1].call.parent
    verb = "returned" if step.site.kind == "return" else "made"
    say = f"Line {step.site.line} {verb} {short(answer)}"
    if step.site.kind == "return" and caller and (call := step.call.start.before):
        say += f" to line {call.site.line}"
    return runs.finding(
        step, f"{say}, which is right. It got no further, and is not in the result."
    )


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
