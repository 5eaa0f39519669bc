"""`backtrail build` in a course folder: a lesson becomes a master."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat

from backtrail_course.atomic import write_whole
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.files_read import with_files_read
from backtrail_course.authoring.fresh_python import in_fresh_python
from backtrail_course.authoring.lessons import Lesson, own_lessons, require_usable_name
from backtrail_course.authoring.locations import LESSONS, OWN, ExerciseFile, suggestion
from backtrail_course.authoring.preparing import on_each, require_steady
from backtrail_course.authoring.remembering import Memory
from backtrail_course.authoring.strength import Strength, Unmeasured, strength_of
from backtrail_course.authoring.unpruned import Pruning
from backtrail_course.building.exam_cells import on_pools
from backtrail_course.building.master import master, require_unedited
from backtrail_course.building.release import notebook_path, notebook_text
from backtrail_course.building.release_files import data_copies, gone_from_source
from backtrail_course.course import Course
from backtrail_course.errors import UserError

MOST_SURVIVORS_SHOWN = 4
_WITHOUT_A_STEP_BACK = {
    "visible": "so students' own checks will pass it. Add a small input on which the first choice "
    "must be taken back.",
    "hidden": "so they cannot tell it from a search. An input that is the same for every seed is "
    "not hidden: draw from rng some on which the first choice must be taken back.",
}

Say = Callable[[list[str]], None]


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


@contextmanager
def master_on_trial(course: Course, lesson: Lesson, force: bool, say: Say) -> Iterator[None]:
    """Check the lesson and write its master. The earlier one comes back if the block fails."""
    require_usable_name(lesson.id)
    source = notebook_path(course.folder("source", "."), lesson.id)
    if not force:
        require_unedited(source)
    notebook = master(lesson)
    own = [file for file in lesson.placed.values() if file.home == OWN]
    known = {file: memory_of(course, file).recall() for file in own}
    require_steady([file for file in own if known[file] is None], course.seed)
    for file in own:
        say(_in_brief(lines) if (lines := known[file]) else _on_tests_of(course, file))
    say(list(on_pools(lesson)))
    files = data_copies(course, lesson.id, notebook.metadata.backtrail.get("data", {}))
    files[source] = notebook_text(notebook).encode()
    earlier = {path: path.read_bytes() if path.exists() else None for path in files}
    _put(files)
    try:
        yield
    except BaseException:
        _put(earlier)
        raise


def _put(files: dict[Path, bytes | None]) -> None:
    for path, content in files.items():
        if content is None:
            path.unlink(missing_ok=True)
            with suppress(OSError):  # it may hold other files
                path.parent.rmdir()
        else:
            write_whole(path, content)


def memory_of(course: Course, file: ExerciseFile) -> Memory:
    """Return where the lines on an exercise's mutants are kept."""
    return Memory(course, f"{OWN}/{file.name}", [file.path.name, course.seed])


def _on_tests_of(course: Course, file: ExerciseFile) -> list[str]:
    measuring = on_each, strength_of, [file], [course.seed]
    try:
        [strength], files = in_fresh_python(with_files_read, *measuring)
    except Unmeasured as error:
        return [f"{file.name}: its tests were not measured, since {error}."]
    memory_of(course, file).keep(lines := list(_in_words(file, strength)), files)
    return lines


def _in_brief(lines: list[str]) -> list[str]:
    """Return what is worth saying again of an exercise that has not changed."""
    return [f"{lines[0]} Unchanged.", *(line for line in lines if line.startswith("  Warning"))]


def _on_pruning(pruning: Pruning) -> str:
    needless, needed = (" or ".join(f"line {line}" for line in each) for each in pruning)
    if needed:
        said = f"The pruning mark is lost without {needed}, but not without {needless}."
        return f"  {said} If it should be, make pruning_inputs larger."
    return (
        f"  Warning: the pruning mark can be earned without the pruning on {needless}. The solver "
        "then does far more work, and still finishes in time. Make pruning_inputs larger."
    )


def _in_words(file: ExerciseFile, strength: Strength) -> Iterator[str]:
    made, tried, survivors, equivalent, visible, hidden, kept_back, greed, pruning = strength
    caught = tried - len(survivors) - equivalent
    untried = f" ({made - tried} more were not tried, for lack of time)" if made > tried else ""
    inputs = f"{visible} visible and {hidden} hidden inputs"
    yield f"{file.name}: {inputs} catch {caught} of {tried} mutants of the solver{untried}."
    if survivors:
        yield "  These changes pass every input. Add one that shows each, unless it is harmless:"
    one_a_line = [m for m in survivors if m is next(n for n in survivors if n.line == m.line)]
    for mutant in (shown := one_a_line[:MOST_SURVIVORS_SHOWN]):
        yield f"    {OWN}/{file.path.name}, line {mutant.line}: {mutant.change}"
    if more := len(survivors) - len(shown):
        yield f"    and {more} more, on the same lines or less likely to matter"
    for sort in greed:
        passes = f"your search, changed so that it never steps back, passes every {sort} case"
        yield f"  Warning: {passes}, {_WITHOUT_A_STEP_BACK[sort]}"
    if pruning.needless:
        yield _on_pruning(pruning)
    if not hidden:
        yield (
            "  Warning: no hidden input differs from the visible ones, so a table of answers "
            "would earn the points. Draw some inputs from rng."
        )
    if kept_back:
        yield f"  Kept from students, as part of the solution: {', '.join(kept_back)}."
