"""Lets the reader's edition run a solution that it shows folded."""

from typing import Any

from backtrail_course.authoring.answers import run_source, source_of
from backtrail_course.authoring.built_in import lesson


def use_solution(chapter: str, name: str, variables: dict[str, Any]) -> None:
    """Define the reference solver among `variables`, as if its answer cell had been run."""
    run_source(source_of(lesson(chapter).exercise(name)), f"<solution of {name}>", variables)
