"""How often is the line found, when a fresh fault is put into a right answer?

    python benchmarks/seeded_faults.py --seed 1 --count 100

The faults are those of mutation testing. Many are the exact reverse of an edit that the diagnosis
tries, which flatters it, so the others are scored apart.
"""

import argparse
import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from diagnosis import Answer, Finding, result_of, summarise

from backtrail.diagnosis.edits.candidates import edits_of
from backtrail.diagnosis.edits.syntax import changed, definitions_of
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.mutants import mutants
from backtrail_course.authoring.tasks import task_of


def faulty_answers(rng: Random) -> Iterator[tuple[Answer, str]]:
    """Yield answers with one fault each, without end, and the right code behind each."""
    exercises = [exercise for lesson in lessons() for exercise in lesson.exercises]
    while True:
        exercise = rng.choice(exercises)
        right = ast.unparse(ast.parse(source_of(exercise, rng.choice([None, *exercise.right]))))
        mutant = rng.choice(list(mutants(right)) or [None])
        with suppress(Exception):  # a fault outside any function may stop the cell itself
            if mutant:
                key, fn = f"{exercise.name}: {mutant.change}", load(exercise, mutant.source)
                yield Answer(key, fn, task_of(exercise), lines=[mutant.line]), right


def is_reversed_by_an_edit(answer: Answer, right: str) -> bool:
    functions = {ast.dump(n) for n in ast.walk(ast.parse(right)) if isinstance(n, ast.FunctionDef)}
    for definition in definitions_of(answer.fn):
        for edit in edits_of(definition):
            if edit.lines[0] in answer.lines and ast.dump(definition.tree) not in functions:
                with suppress(SyntaxError), changed(edit.changes, edit.lines[0]):
                    if ast.dump(definition.tree) in functions:
                        return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--cases", type=int, help="keep only this many visible cases")
    parser.add_argument("--each", action="store_true", help="list every diagnosis")
    options = parser.parse_args()
    reversible: list[Finding] = []
    others: list[Finding] = []
    for answer, right in faulty_answers(Random(options.seed)):
        if options.cases:  # as in an exam
            cases = answer.task.visible_cases("check")
            few = [
                cases[len(cases) * i // (options.cases + 2)] for i in range(1, options.cases + 1)
            ]
            answer = answer._replace(
                task=replace(answer.task, load_cases={"check": few}.__getitem__)
            )
        if result := result_of(answer):
            is_reversed = is_reversed_by_an_edit(answer, right)
            (reversible if is_reversed else others).append(result)
            if options.each:
                print(result.listed, "reversible" * is_reversed, sep=" | ")
        if len(reversible) + len(others) == options.count:
            break
    for title, results in [("An edit reverses the fault", reversible), ("None does", others)]:
        if results:
            print(f"{title}: ", end="")
            summarise(results)


if __name__ == "__main__":
    main()
