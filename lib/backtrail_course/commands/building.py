"""The author's commands: `backtrail new` and `backtrail build`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from backtrail_course.course import SETTINGS_FILE, open_course


def new(name: str) -> None:
    """Write a small working assignment to edit: lessons/NAME.md and its exercise."""
    course = open_course()
    from backtrail_course.building.sample_assignment import write_sample

    written = [path.relative_to(course.root).as_posix() for path in write_sample(course, name)]
    print(f"Wrote {' and '.join(written)}. Edit them, and then run: backtrail build {name}")


def build(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all of your own.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Only fail if a file is stale.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edited masters.")] = False,
    execute: Annotated[bool, typer.Option(help="In a checkout, make notebooks/ too.")] = True,
) -> None:
    """Make the masters in source/ and the students' notebooks in release/ from the lessons."""
    if Path(SETTINGS_FILE).is_file():
        stale = list(_in_course(names or [], check, force))
    else:
        stale = list(_in_checkout(names or [], check, force, execute))
    for name in stale:
        print(f"Stale: {name}")
    if check:
        print("Run: backtrail build" if stale else "Everything is up to date.")
    raise typer.Exit(1 if stale else 0)


def _in_course(names: list[str], check: bool, force: bool) -> Iterator[str]:
    """Yields what is stale."""
    course = open_course()
    from backtrail_course.building.assignments import chosen_lessons, is_stale, master_on_trial
    from backtrail_course.grading.plan import make_plan
    from backtrail_course.grading.proving import prove
    from backtrail_course.grading.releasing import write_release

    for lesson in chosen_lessons(course, names):
        if not check:
            with master_on_trial(course, lesson, force, _say):
                _say(prove(course, plan := make_plan(course, lesson.id)))
            _say(write_release(course, lesson.id, plan))
        elif is_stale(course, lesson):
            yield lesson.id


def _say(lines: list[str]) -> None:
    for line in lines:
        print(line, flush=True)


def _in_checkout(names: list[str], check: bool, force: bool, execute: bool) -> Iterator[str]:
    """Yields what is stale."""
    from backtrail_course.authoring.built_in import lesson, lessons
    from backtrail_course.building import repository

    root = repository.checkout()
    for each in [lesson(name) for name in names] or lessons():
        if check:
            for path in repository.stale_files(root, each, execute):
                yield str(path.relative_to(root))
        else:
            repository.build(root, each, force, execute)
            print(f"Built {each.id}")
