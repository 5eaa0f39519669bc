"""`backtrail build` in a course folder: a lesson becomes a master."""

from collections.abc import Iterator, Sequence

import nbformat

from backtrail_course.atomic import write_whole
from backtrail_course.authoring.answer_cell import answer_cell
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson, own_lessons, require_usable_name
from backtrail_course.authoring.locations import LESSONS, OWN, ExerciseFile, suggestion
from backtrail_course.authoring.preparing import describe, for_each_exercise, require_steady
from backtrail_course.authoring.strength import Strength, Unmeasured, strength_of
from backtrail_course.building.master import master, require_unedited
from backtrail_course.building.release import notebook_path, notebook_text
from backtrail_course.building.release_files import gone_from_source
from backtrail_course.course import Course
from backtrail_course.errors import UserError

MOST_SURVIVORS_SHOWN = 12


def chosen_lessons(course: Course, names: Sequence[str]) -> list[Lesson]:
    """By default the course's own. A built-in chapter is built only when it is named."""
    own = own_lessons(course.root)
    if not names and not own:
        raise UserError(f"there is nothing in {LESSONS}/ to build: start with backtrail new NAME")
    known = {each.id: each for each in [*lessons(), *own]}
    wanted = [name.removeprefix(f"{LESSONS}/").removesuffix(".md").rstrip("/") for name in names]
    for name in wanted:
        if name not in known:
            raise UserError(f"there is no lesson {name!r}{suggestion(name, known)}")
    return [known[name] for name in wanted] or own


def is_stale(course: Course, lesson: Lesson) -> bool:
    path = notebook_path(course.folder("source", "."), lesson.id)
    stored = nbformat.read(path, 4).metadata.get("backtrail") if path.exists() else None
    return stored != master(lesson).metadata.backtrail or bool(gone_from_source(course, lesson.id))


def build_master(course: Course, lesson: Lesson, force: bool) -> Iterator[str]:
    """Yields what the author is told. Nothing is written unless every check has passed."""
    require_usable_name(lesson.id)
    source = notebook_path(course.folder("source", "."), lesson.id)
    if not force:
        require_unedited(source)
    notebook = master(lesson)
    own = [file for file in lesson.placed.values() if file.home == OWN]
    require_steady(own, course.seed)
    for file in own:
        yield from _on_tests_of(file, course.seed)
    write_whole(source, notebook_text(notebook).encode())


def _on_tests_of(file: ExerciseFile, seed: str) -> Iterator[str]:
    try:
        [strength] = for_each_exercise(strength_of, [file], seed)
        yield from _in_words(file, strength)
    except Unmeasured as error:
        yield f"{file.name}: its tests were not measured, since {error}."
    cell = answer_cell(file.path, file.name, describe([file])[0].given)
    if kept_back := sorted(name for each in cell.kept_back for name in each.binds):
        yield f"  Kept from students, as part of the solution: {', '.join(kept_back)}."


def _in_words(file: ExerciseFile, strength: Strength) -> Iterator[str]:
    made, tried, survivors, equivalent, visible, hidden = strength
    caught = tried - len(survivors) - equivalent
    untried = f" ({made - tried} more were not tried, for lack of time)" if made > tried else ""
    inputs = f"{visible} visible and {hidden} hidden inputs"
    yield f"{file.name}: {inputs} catch {caught} of {tried} mutants of the solver{untried}."
    if survivors:
        yield "  These changes pass every input. Add one that shows each, unless it is harmless:"
    for mutant in survivors[:MOST_SURVIVORS_SHOWN]:
        yield f"    {OWN}/{file.path.name}, line {mutant.line}: {mutant.change}"
    if more := survivors[MOST_SURVIVORS_SHOWN:]:
        yield f"    and {len(more)} more"
    if not hidden:
        yield (
            "  Warning: no hidden input differs from the visible ones, so a table of answers "
            "would earn the points. Draw some inputs from rng."
        )
