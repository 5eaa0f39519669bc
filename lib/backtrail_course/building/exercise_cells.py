"""The cells that one exercise becomes: statement, examples, hints, answer and checks."""

from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from backtrail.core.tasks import Points, Terms
from backtrail_course.authoring.answer_cell import without_comments
from backtrail_course.authoring.lesson_settings import LessonSettings
from backtrail_course.authoring.preparing import Description
from backtrail_course.building.cell_roles import graded, with_role
from backtrail_course.building.folds import hints

_TEST = """\
backtrail.check({arguments})
### BEGIN HIDDEN TESTS
from backtrail_course.grading.hidden import check_hidden

check_hidden("{chapter}", "{name}", "{part}", {name})
### END HIDDEN TESTS"""


def points_heading(name: str, points: Points) -> str:
    """Return the line that tells a student what an exercise is worth."""
    main = points.get("check", 0)
    worth = f"{main:g} point{'' if main == 1 else 's'}" if any(points.values()) else "optional"
    if "pruning" in points and any(points.values()):
        worth += f", and {points['pruning']:g} for pruning"
    return f"**`{name}`** ({worth})"


def exercise_cells(
    shown: Description, terms: Terms, answer: str, settings: LessonSettings
) -> Iterator[NotebookNode]:
    name = terms.name
    examples = f"{points_heading(name, terms.points)}\n\n```python\n{shown.worked}\n```"
    yield with_role(new_markdown_cell(shown.statement), name, "statement")
    yield with_role(new_markdown_cell(examples), name, "examples")
    if settings.hints and shown.hints:
        yield with_role(new_markdown_cell(hints(shown.hints)), name, "hints")
    cell = new_code_cell(answer if settings.comments else without_comments(answer))
    yield with_role(graded(cell, name, None, solution=True), name, "answer")
    for part, points in terms.points.items():
        arguments = name if part == "check" else f'{name}, "{part}"'
        source = _TEST.format(arguments=arguments, chapter=terms.chapter, name=name, part=part)
        cell = graded(new_code_cell(source), f"{name}-{part}", points, solution=False)
        yield with_role(cell, name, "check")
