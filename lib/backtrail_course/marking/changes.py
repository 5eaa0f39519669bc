"""What a marker can do: mark answers, change the rubric, and undo either."""

from collections.abc import Mapping
from typing import Any

from backtrail_course.errors import UserError
from backtrail_course.marking.answers import AnswerToMark
from backtrail_course.marking.log import RUBRIC, AnswerState, MarkersAction, Reach
from backtrail_course.marking.question_marks import Changes, QuestionMarks
from backtrail_course.marking.rubrics import MOST_ITEMS, Judgement, Rubric, RubricItem, Start
from backtrail_course.wording import figure

STARTS = {"automatic": "the automatic mark", "zero": "0", "full": "full marks"}
_WIDEST_FIRST: list[Reach] = ["group", "answer", "member"]


def give(
    marks: QuestionMarks,
    action: MarkersAction,
    bases: Mapping[str, str],
    seen: int,
    judgement: Judgement,
    reach: Reach,
    rejoins: bool = False,
) -> bool:
    """Give each student in `bases` the judgement, or refuse if the marker's page was behind.

    `bases` and `seen` say what it showed: each answer's digest, and the log's last line.
    """
    rubric = marks.rubric
    for line in marks.log.since(marks.key, seen):
        if line.student in bases and line.tab != action.tab:
            how = f"{line.who} has changed it" if line.who else "it has changed"
            raise UserError(f"{how} since you saw it ({line.what})")
    if len(rubric.chosen(judgement)) != len(judgement.items):
        raise UserError("one of its rubric items has been deleted")
    changes: Changes = {}
    for student, basis in bases.items():
        answer = marks.answers[student]
        old = answer.state
        if not answer.is_ready:
            raise UserError(
                f"the hand-in is not graded: run backtrail grade {marks.graded.chapter}"
            )
        if answer.basis != basis:
            raise UserError("the answer has been graded again since you saw it")
        if _WIDEST_FIRST.index(old.reach) > _WIDEST_FIRST.index(reach) and not rejoins:
            raise UserError("one of these answers has been marked separately")
        entered = answer.entered_by(judgement, rubric)
        if old.is_outside and judgement == old.judgement and answer.is_done:
            entered = old.entered
        others = [each for each in (old.marker, old.commenter) if each not in ("", action.who)]
        is_anothers = (old.is_outside or others) and (answer.is_done or old.entered.is_stale)
        if is_anothers and entered.given != old.entered.given and not action.why:
            raise UserError(f"say why you are changing what {[*others, 'somebody'][0]} gave")
        is_same_mark = entered.scores == old.entered.scores and entered.scores
        is_same_note = judgement.note == old.judgement.note
        is_kept = entered == old.entered and answer.is_done
        state = AnswerState(
            judgement=judgement,
            entered=entered,
            reach=reach,
            group=answer.group if reach == "group" else "",
            marker=old.marker if is_kept or is_same_mark else action.who,
            commenter=old.commenter if is_same_note else action.who if judgement.note else "",
            is_outside=is_kept and old.is_outside,
            basis=basis,
            scale=answer.scale,
        )
        changes[student] = state, _described(marks, answer, state)
    return marks.save(action, changes)


def _described(marks: QuestionMarks, answer: AnswerToMark, state: AnswerState) -> str:
    old, new, rubric = answer.carried_over(marks.rubric), state.judgement, marks.rubric
    said = [f"applied “{each.in_words}”" for each in rubric.chosen(new) if each.id not in old.items]
    said += [f"removed “{e.in_words}”" for e in rubric.chosen(old) if e.id not in new.items]
    if new.start not in (None, old.start):
        said.append(f"set the mark to {figure(answer.total(state.entered.scores))}")
    if new.note != old.note:
        said.append("changed the comment" if old.note else "wrote a comment")
    if new == Judgement():
        said = ["cleared"]
    whom = {"group": f" for the group “{state.group}”", "member": " for this member alone"}
    is_team = answer.student in marks.graded.teams
    text = ", ".join(said or ["confirmed"]) + whom.get(state.reach, " for the team" * is_team)
    if answer.state.entered.is_stale and answer.state.entered.scores:
        then, now = answer.state.scale, figure(answer.total(state.entered.scores)) or "none"
        was = (figure(answer.mark) or "none") + (f" / {figure(then.worth)}" if then else "")
        text += f": it was {was}, and is {now} / {figure(marks.question.worth)}"
    return text[0].upper() + text[1:]


def change_item(
    marks: QuestionMarks,
    action: MarkersAction,
    before: RubricItem | None,
    after: RubricItem | None,
    replaces_outside: bool = False,
) -> bool:
    """Add, edit or delete a rubric item, for everybody who has it."""
    rubric, either = marks.rubric, before or after
    if not either or rubric.item(either.id) == after:  # the page sent it twice
        return False
    if rubric.item(either.id) != before or (after and after.id != either.id):
        raise UserError("another marker has changed that rubric item")
    if after and after.points and not marks.question.worth:
        raise UserError("this question has no points, so its items have none")
    start = rubric.start
    if before:
        items = tuple(filter(None, (after if each == before else each for each in rubric.items)))
        what = f"became “{after.in_words}”" if after else "was deleted"
    elif len(rubric.items) == MOST_ITEMS:
        raise UserError(f"a rubric has at most {MOST_ITEMS} items")
    else:
        items, what = (*rubric.items, either), "was added"
        is_unused = not rubric.items and not any(map(_counts_from_start, marks.answers.values()))
        is_by_hand = not any(each.automatic for each in marks.answers.values())
        if either.points < 0 and is_unused and is_by_hand and not marks.question.functions:
            start = "full"  # there is nothing else to take points from
    what = f"The rubric item “{either.in_words}” {what}"
    changes = _under(marks, Rubric(items=items, start=start), what, replaces_outside)
    _require_reason(marks, action, changes)
    return marks.save(action, changes, what)


def _counts_from_start(answer: AnswerToMark) -> bool:
    return answer.state.judgement.gives_mark and answer.state.judgement.start is None


def change_start(marks: QuestionMarks, action: MarkersAction, start: Start) -> bool:
    if start == marks.rubric.start:
        return False
    what = f"The rubric now starts from {STARTS[start]}"
    changes = _under(marks, Rubric(items=marks.rubric.items, start=start), what)
    _require_reason(marks, action, changes)
    return marks.save(action, changes, what)


def _require_reason(marks: QuestionMarks, action: MarkersAction, changes: Changes) -> None:
    """Refuse a change to the rubric that reaches another marker's work with no reason given."""
    for student, (state, _) in changes.items():
        marker = marks.answers[student].state.marker
        if marker not in ("", action.who) and not (state.is_outside or action.why):
            raise UserError(f"say why you are changing what {marker} gave")


def _under(
    marks: QuestionMarks, rubric: Rubric, what: str, replaces_outside: bool = False
) -> Changes:
    """Put the rubric in force, and return the states that it alters."""
    old, marks.rubric, changes = marks.rubric, rubric, {}
    for student, answer in marks.answers.items():
        state = answer.state
        judgement = state.judgement
        is_touched = old.chosen(judgement) != rubric.chosen(judgement)
        if state.is_outside and is_touched and replaces_outside:
            judgement = judgement.model_copy(update={"start": None})
            state = state.model_copy(update={"judgement": judgement, "is_outside": False})
        elif state.is_outside and is_touched:
            # It stays as it is, so what the changed items said and gave is now its own.
            kept = [each.id for each in old.chosen(judgement) if each in rubric.items]
            judgement = Judgement(items=tuple(kept))
            start = None if answer.mark is None else answer.mark - rubric.points(judgement)
            note = rubric.note_in(state.entered.comment, judgement)
            judgement = Judgement(items=judgement.items, start=start, note=note)
            state = state.model_copy(update={"judgement": judgement})
        if is_touched or (old.start != rubric.start and _counts_from_start(answer)):
            kept_note = ", but this was changed elsewhere and stays" * state.is_outside
            changes[student] = _worked_out(answer, state, rubric), what + kept_note
    return changes


def _worked_out(answer: AnswerToMark, state: AnswerState, rubric: Rubric) -> AnswerState:
    """Return the state with the mark and comment that the rubric now gives it."""
    items = tuple(each.id for each in rubric.chosen(state.judgement))
    judgement = state.judgement.model_copy(update={"items": items})
    is_stale = state.entered.is_stale or state.basis != answer.basis
    is_stale |= bool(state.scale and state.scale.worth != answer.question.worth)
    if state.is_outside or (is_stale and state.entered.scores):  # a held mark waits as it was
        now = {"is_stale": is_stale, "extra": answer.state.entered.extra}
        entered = state.entered.model_copy(update=now)
    else:
        entered = answer.entered_by(judgement, rubric, is_stale)
    return state.model_copy(update={"judgement": judgement, "entered": entered})


def undo(marks: QuestionMarks, action: MarkersAction, undone: str) -> bool:
    """Put back what one of this page's actions changed, unless somebody has changed it since."""
    lines = marks.log.lines(question=marks.key)
    own = {line.student: line for line in lines if (line.action, line.tab) == (undone, action.tab)}
    if not own:
        raise UserError("the log has no such change")
    before: dict[str, Any] = dict.fromkeys(own, "{}")
    for line in (line for line in lines if line.student in own):
        if line.id < own[line.student].id:
            before[line.student] = line.state
        elif line.tab != action.tab:
            raise UserError(f"{line.who or 'something else'} has changed it since ({line.what})")
    changes, what = {}, ""
    if RUBRIC in own:
        rubric = Rubric.model_validate_json(before.pop(RUBRIC))
        gone = {each.id for each in marks.rubric.items if not rubric.item(each.id)}
        if any(gone & set(each.state.judgement.items) for each in marks.answers.values()):
            raise UserError("answers have been given that item since: delete it instead")
        changes = _under(marks, rubric, what := f"Undone: {own[RUBRIC].what}")
    for student in before.keys() & marks.answers:
        state = AnswerState.model_validate_json(before[student])
        state = _worked_out(marks.answers[student], state, marks.rubric)
        changes[student] = state, f"Undone: {own[student].what}"
    return marks.save(action, changes, what)
