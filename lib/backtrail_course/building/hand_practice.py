"""The data behind a lesson's by-hand questions that carry no points."""

from typing import Any

from backtrail.views.by_hand import DATA_NAME
from backtrail_course.authoring.hand_questions import for_question
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.by_hand.practice import practice_data


def practice_of(lesson: Lesson, name: str) -> dict[str, Any]:
    """Return a question's data, under the name by which the kit looks for it."""
    data = for_question(practice_data, lesson.by_hand[name])
    if data["leads_to"] not in lesson.placed:  # a borrowed question may come without its exercise
        data = {**data, "leads_to": ""}
    return {DATA_NAME.format(name): data}
