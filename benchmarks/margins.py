"""How far inside the time limit is the slowest kept right answer, on the slowest input?

Usage: python benchmarks/margins.py [CHAPTER or EXERCISE ...]
Fails if a pruning part leaves a right answer less than a twentyfold margin.
"""

import sys
import time

from backtrail.core.values import plain
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import hidden_cases, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

SEEDS = 10


def margin(exercise: Exercise, part: str) -> tuple[float, str]:
    cases = [case for seed in range(SEEDS) for case in hidden_cases(exercise, part, str(seed))]
    cases += visible_cases(exercise, part)
    inputs = {repr(case.args): case.args for case in cases if not case.raises}
    invoke = task_of(exercise).contract.invoke
    slowest = 0.0, ""
    for variant in [None, *exercise.right]:
        fn = load(exercise, source_of(exercise, variant))
        for args in map(plain, inputs.values()):
            started = time.process_time()
            plain(invoke(fn, args))
            taken = time.process_time() - started
            slowest = max(slowest, (taken, variant.label if variant else "reference"))
    return exercise.seconds / slowest[0], slowest[1]


def main(wanted: set[str]) -> int:
    too_tight = False
    for lesson in lessons():
        for name in lesson.exercise_names:
            if wanted and not wanted & {lesson.id, name}:
                continue
            for part in task_of(lesson.exercise(name)).points:
                times, label = margin(lesson.exercise(name), part)
                print(f"{lesson.id} {name}-{part}: {times:,.0f} times ({label})", flush=True)
                too_tight |= part == "pruning" and times < 20
    return int(too_tight)


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
