"""How many mutants of the reference solvers do the hidden cases alone catch?

Usage: python benchmarks/mutation.py [CHAPTER or EXERCISE ...]
Fails if under 95% are caught, or if a survivor is not in its exercise's `equivalent_mutants`.
"""

import sys

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.authoring.mutants import mutants, survives
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise


def survivors_of(exercise: Exercise) -> tuple[int, list[str]]:
    parts = task_of(exercise).points
    cases = [case for part in parts for case in hidden_cases(exercise, part, "mutation")]
    made = list(mutants(source_of(exercise)))
    return len(made), [mutant.change for mutant in made if survives(exercise, mutant, cases)]


def main(wanted: set[str]) -> int:
    total = survived = unexplained = 0
    for lesson in lessons():
        for name in lesson.exercise_names:
            if wanted and not wanted & {lesson.id, name}:
                continue
            exercise = lesson.exercise(name)
            made, survivors = survivors_of(exercise)
            print(f"{lesson.id} {name}: caught {made - len(survivors)} of {made}", flush=True)
            for change in set(survivors) ^ set(exercise.equivalent_mutants):
                problem = "SURVIVED" if change in survivors else "LISTED, BUT NO SURVIVOR"
                print(f"  {problem}: {change}")
                unexplained += 1
            total += made
            survived += len(survivors)
    share = 1 - survived / total
    print(f"Caught {total - survived} of {total} ({share:.1%}); {unexplained} unexplained.")
    return 0 if share >= 0.95 and not unexplained else 1


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
