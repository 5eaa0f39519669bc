"""How often does a wrong answer get the right line and a fitting name?

    python benchmarks/diagnosis.py                 # the wrong answers that the chapters keep
    python benchmarks/diagnosis.py answers.jsonl   # labelled answers; --each lists them

A line of such a file has `id`, `chapter`, `name`, `kind` ("wrong" counts), `code`, the faulty
`line`, `also_lines` that serve as well, the names to `accept`, and `pruning_only`.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from backtrail.core.mistakes import Diagnosis
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.diagnosis import investigate
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.tasks import task_of

PATIENCE = 0.5  # seconds; the answers that run out of time would do so at any limit


class Answer(NamedTuple):
    key: str
    fn: Function
    task: Task
    part: str = "check"
    lines: Sequence[int] = ()  # none where they are not known
    names: Sequence[str] = ()


class Finding(NamedTuple):
    answer: Answer
    diagnosis: Diagnosis | None
    crash_line: int | None
    seconds: float

    @property
    def line(self) -> str:
        if not self.diagnosis or not self.diagnosis.place:
            return "none"
        return "right" if self.diagnosis.place.line in self.answer.lines else "another"

    @property
    def name(self) -> str:
        if not self.diagnosis:
            return "none"
        return "accepted" if self.diagnosis.mistake in self.answer.names else "other"

    @property
    def listed(self) -> str:
        mistake, advice, place, _ = self.diagnosis or ("", "", None, None)
        verdicts = self.answer.key, self.line, self.name, f"{self.seconds:.2f}"
        return " | ".join([*verdicts, mistake, place.text if place else "", advice])


def kept_answers() -> Iterator[Answer]:
    for lesson in lessons():
        for exercise in lesson.exercises:
            for wrong in exercise.wrong:
                key = f"{lesson.id} {exercise.name} {wrong.label}"
                fn = load(exercise, source_of(exercise, wrong))
                names = [wrong.mistake] if wrong.mistake else []
                yield Answer(key, fn, task_of(exercise), wrong.part, names=names)


def answers_in(path: Path) -> Iterator[Answer]:
    chapters = {lesson.id: lesson for lesson in lessons()}
    for row in map(json.loads, filter(None, path.read_text(encoding="utf-8").split("\n"))):
        if row["kind"] == "wrong":
            exercise = chapters[row["chapter"]].exercise(row["name"])
            part = "pruning" if row.get("pruning_only") else "check"
            lines = [row.get("line"), *row.get("also_lines", ())]
            fn = load(exercise, row["code"])
            yield Answer(row["id"], fn, task_of(exercise), part, lines, row["accept"])


def result_of(answer: Answer) -> Finding | None:
    """Return None for an answer that passes the visible cases, since it gets no diagnosis."""
    task, part = replace(answer.task, seconds=PATIENCE), answer.part
    checked = try_cases(answer.fn, task, part, task.visible_cases(part))
    if checked.status != "failed":
        return None
    report = Report(task.name, part, task.optional, fault=checked.fault, case=checked.case)
    started = time.process_time()
    diagnosis = checked.diagnosis or investigate(answer.fn, task, report)
    crash = checked.place.line if checked.place and checked.ending == "raised" else None
    return Finding(answer, diagnosis, crash, time.process_time() - started)


def results_of(answers: Iterable[Answer], listing: bool = False) -> list[Finding]:
    results = []
    for answer in answers:
        if not (result := result_of(answer)):
            print(f"{answer.key}: passes the visible cases, and is left out")
            continue
        results.append(result)
        if listing:
            print(result.listed)
    return results


def shares(verdicts: list[str], *kinds: str) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{k} {counts[k]} ({counts[k] / len(verdicts):.1%})" for k in kinds)


def summarise(results: list[Finding]) -> None:
    print(f"{len(results)} wrong answers")
    if any(result.answer.lines for result in results):
        print("Line:", shares([r.line for r in results], "right", "another", "none"))
        crashes = [r for r in results if r.line == "none" and r.crash_line]
        there = sum(r.crash_line in r.answer.lines for r in crashes)
        print(f"  Of those with none, {len(crashes)} show a crash, {there} at the right line.")
    if any(result.answer.names for result in results):
        print("Name:", shares([r.name for r in results], "accepted", "other", "none"))
        there = sum(r.name == "other" and r.line == "right" for r in results)
        print(f"  Of the other names, {there} come with the right line.")
    times = sorted(result.seconds for result in results)
    print(
        f"Processor seconds: median {statistics.median(times):.2f}, "
        f"90% under {times[len(times) * 9 // 10]:.2f}, longest {times[-1]:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--each", action="store_true", help="list every diagnosis")
    options = parser.parse_args()
    answers = answers_in(options.file) if options.file else kept_answers()
    summarise(results_of(answers, options.each))


if __name__ == "__main__":
    main()
