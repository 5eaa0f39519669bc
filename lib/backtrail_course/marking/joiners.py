"""Work that has joined a marked group, and goes out with its automatic mark until it is marked."""

from backtrail_course.course import Course
from backtrail_course.marking.graded_class import GradedClass
from backtrail_course.marking.log import HELD, AnswerState, has_log
from backtrail_course.marking.question_marks import QuestionMarks


def unmarked_joiners(course: Course, chapter: str) -> list[str]:
    """Return a line on each such answer."""
    with course.gradebook() as gradebook:
        if not has_log(gradebook.db, chapter):
            return []
    (graded := GradedClass(course, chapter)).refresh()
    lines = []
    with course.gradebook() as gradebook:
        for question in graded.plan.exercises:
            marks = QuestionMarks(graded, gradebook, question)
            states = [each.state for each in marks.answers.values()]
            held = marks.log.lines(question=marks.key, what=HELD)  # who may have left the group
            states += [AnswerState.model_validate_json(line.state) for line in held]
            marked = {each.group for each in states if each.entered.scores or each.entered.comment}
            lines += [
                f"{each.hand_in.student.title}: {question.name}, “{each.group}”"
                for each in marks.answers.values()
                if each.group in marked - {"", each.state.group}
                and not (each.is_done or each.waits)
            ]
    return lines
