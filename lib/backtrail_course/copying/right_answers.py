"""The right answers that exercises keep. The fresh Python imports this, so it imports little."""

from collections.abc import Sequence
from contextlib import suppress

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.locations import ExerciseFile
from backtrail_course.authoring.preparing import for_each_exercise
from backtrail_course.exercise import Exercise


def right_answers(files: Sequence[ExerciseFile]) -> dict[ExerciseFile, list[str]]:
    """Return each exercise's solver and kept right answers, as answer cells would hold them."""
    return dict(zip(files, for_each_exercise(_sources, files), strict=True))


def _sources(exercise: Exercise) -> list[str]:
    sources = [source_of(exercise)]
    for variant in exercise.right:
        with suppress(ValueError):  # edits that no longer fit must not cost the class its report
            sources.append(source_of(exercise, variant))
    return sources
