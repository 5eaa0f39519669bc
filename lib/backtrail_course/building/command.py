"""The author's command."""

from typing import Annotated

import typer


def build(
    chapters: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Only fail if a file is stale.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edited masters.")] = False,
    execute: Annotated[bool, typer.Option(help="Run the lessons, for notebooks/.")] = True,
) -> None:
    """Regenerate source/, release/, notebooks/ and the kit's data from the lessons."""
    from backtrail_course.building import build as building
    from backtrail_course.chapters import lesson, lessons

    root = building.repository()
    stale = []
    for each in [lesson(chapter) for chapter in chapters] if chapters else lessons():
        if check:
            stale += list(building.stale_files(root, each, execute))
        else:
            building.build(root, each, force, execute)
            print(f"Built {each.id}")
    for path in stale:
        print(f"Stale: {path.relative_to(root)}")
    if check:
        print("Run: backtrail build" if stale else "Everything is up to date.")
    raise typer.Exit(1 if stale else 0)
