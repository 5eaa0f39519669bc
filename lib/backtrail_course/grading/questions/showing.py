"""An answer to a question with points: in words, and with its slips on the board."""

import base64
from collections import defaultdict
from dataclasses import replace
from string import ascii_uppercase as LETTERS

from markupsafe import Markup

from backtrail.hand_search.moves import HandPuzzle
from backtrail.hand_search.retelling import retold
from backtrail.tracing.recording import Recording, Step
from backtrail.views.player.embedding import Embedding
from backtrail.views.report_layout import Row
from backtrail_course.building.exam_keys import ChoiceKey
from backtrail_course.by_hand.slips import THE_RULE, Slip, StepCount
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.asked import AskedQuestion
from backtrail_course.wording import counted

MOST_LISTED = 12  # slips
MOST_REPLAYED = 250  # moves


def answer_rows(answer: GivenAnswer) -> list[Row]:
    if answer.is_blank:
        return [Row("", "No answer was given.")]
    if answer.choice is not None:
        verdict = "which is right" if answer.share else "which is not right"
        return [Row("", f"You chose {LETTERS[answer.choice]}, {verdict}.")]
    if not (count := answer.count):
        return []
    if not count.slips:
        return [Row("", f"All {count.right} steps are right.")]
    rows = [Row("Steps", _sum_of(count)), Row("The rule", THE_RULE)]
    rows += [Row(_label(slip), slip.say) for slip in count.slips[:MOST_LISTED]]
    if more := len(count.slips[MOST_LISTED:]):
        rows.append(Row("", f"And {counted(more, 'more slip')}."))
    return rows


def _sum_of(count: StepCount) -> str:
    less = f", less {count.wrong} wrong, leaves {count.net}" * bool(count.wrong)
    said = f"{count.right} right{less}, out of {count.out_of}."
    if count.share < count.net / count.out_of:
        said += " Your search never returns from a finished branch, so it earns half of the points."
    if count.repeated:
        said += f" Searching a branch again ({counted(count.repeated, 'step')}) earns nothing."
    return said


def _label(slip: Slip) -> str:
    return f"Move {slip.number + 1}" if slip.made else f"After move {slip.number}"


def choice_made(asked: AskedQuestion, answer: GivenAnswer) -> tuple[str, str]:
    """Return the choice that was made and its explanation, as Markdown, and no other's."""
    if not isinstance(asked.key, ChoiceKey) or answer.choice is None:
        return "", ""
    return asked.key.choices[answer.choice], asked.key.explanations[answer.choice]


def board_at(slip: Slip, count: StepCount, puzzle: HandPuzzle, title: str) -> Markup:
    """Return the player over the student's moves, open at a slip. With no script, a picture."""
    return Markup(_player_at(slip, count, puzzle, title).element())


def first_slip_picture(asked: AskedQuestion, answer: GivenAnswer) -> str:
    """Return a PNG of the board in base64, for where no script of ours runs. With no slip, ""."""
    if not (count := answer.count) or not count.slips:
        return ""
    player = _player_at(count.slips[0], count, asked.pool.puzzle(answer.puzzle), "The first slip")
    return base64.b64encode(player.poster).decode()


def _player_at(slip: Slip, count: StepCount, puzzle: HandPuzzle, title: str) -> Embedding:
    recording, places = _with_slips(count, puzzle, title)
    return Embedding(recording, next((at for at, each in places.items() if each is slip), 0))


def _with_slips(
    count: StepCount, puzzle: HandPuzzle, title: str
) -> tuple[Recording, dict[int, Slip]]:
    """Return the moves with a step added before each slip, and the slips by their steps."""
    recording, slips = retold(title, puzzle, count.played[:MOST_REPLAYED]), defaultdict(list)
    for slip in count.slips[:MOST_REPLAYED]:
        slips[slip.played].append(slip)
    steps, places = list[Step](), {}
    for played, step in enumerate(recording.steps):
        is_supplied = played - 1 in count.supplied
        steps.append(replace(step, say=f"Left out: {step.say}") if is_supplied else step)
        for slip in slips[played]:
            places[len(steps)] = slip
            steps.append(_step_for(slip, step.node))
    return replace(recording, steps=steps), places


def _step_for(slip: Slip, node: int) -> Step:
    """Show the wrong move where it was made. One with no spot leaves the eye on the move due."""
    say = f"{_label(slip)}. {slip.say}"
    step = Step("conflict" if slip.against else "step", say, node, against=slip.against)
    shown = slip.made if slip.made and slip.made.spot and not slip.left_out else slip.due
    step.at = [shown.spot] if shown.spot else []
    if shown.value and shown.verb != "cross":
        step.trying = {shown.spot: shown.value}
    return step
