"""How often does a wrong answer get the right line, a fitting name, or the step that went wrong?

    python benchmarks/diagnosis.py                 # the wrong answers that the chapters keep
    python benchmarks/diagnosis.py answers.jsonl   # labelled answers; --each lists them
    python benchmarks/diagnosis.py --reports       # each answer's code and report, to be read

A line of such a file has `id`, `chapter`, `name`, `kind` ("wrong" counts), `code`, the faulty
`line`, `also_lines` that serve as well, the names to `accept`, and `pruning_only`. For an
instructor's exercise, `file` is its path, in a folder `exercises`, in place of `chapter`.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from backtrail.core.mistakes import Diagnosis
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.diagnosis import investigate
from backtrail.running.trial import try_cases
from backtrail.views.report_layout import as_text
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import visible_cases
from backtrail_course.authoring.loading import load_exercise
from backtrail_course.authoring.locations import ExerciseFile
from backtrail_course.authoring.tasks import task_of

PATIENCE = 0.5  # seconds; the answers that run out of time would do so at any limit


class Answer(NamedTuple):
    key: str
    fn: Function
    task: Task
    part: str = "check"
    lines: Sequence[int] = ()  # none where they are not known
    names: Sequence[str] = ()
    code: str = ""


class Finding(NamedTuple):
    answer: Answer
    report: Report
    seconds: float

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self.report.diagnosis

    @property
    def crash_line(self) -> int | None:
        place = self.report.place
        return place.line if place and self.report.ending == "raised" else None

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
        step = self.report.went_wrong.say if self.report.went_wrong else ""
        return " | ".join([*verdicts, mistake, place.text if place else "", advice, step])

    @property
    def in_full(self) -> str:
        lines = enumerate(self.answer.code.splitlines(), start=1)
        code = [f"{'>' if n in self.answer.lines else ' '}{n:3} {text}" for n, text in lines]
        return "\n".join([f"## {self.answer.key}", *code, as_text(self.report), ""])


def kept_answers() -> Iterator[Answer]:
    for lesson in lessons():
        for exercise in lesson.exercises:
            for wrong in exercise.wrong:
                key = f"{lesson.id} {exercise.name} {wrong.label}"
                code = source_of(exercise, wrong)
                names = [wrong.mistake] if wrong.mistake else []
                yield Answer(
                    key, load(exercise, code), task_of(exercise), wrong.part, (), names, code
                )


def answers_in(path: Path) -> Iterator[Answer]:
    chapters = {lesson.id: lesson for lesson in lessons()}
    for row in map(json.loads, filter(None, path.read_text(encoding="utf-8").split("\n"))):
        if row["kind"] == "wrong":
            if "file" in row:
                exercise = load_exercise(ExerciseFile(row["name"], path.parent / row["file"]))
                task = replace(
                    task_of(exercise), load_cases=cache(partial(visible_cases, exercise))
                )
            else:
                exercise = chapters[row["chapter"]].exercise(row["name"])
                task = task_of(exercise)
            part = "pruning" if row.get("pruning_only") else "check"
            lines = [row.get("line"), *row.get("also_lines", ())]
            fn = load(exercise, row["code"])
            names = row.get("accept", ())
            yield Answer(row["id"], fn, task, part, lines, names, row["code"])


def result_of(answer: Answer) -> Finding | None:
    """Return None for an answer that passes the visible cases, since it gets no diagnosis."""
    task, part = replace(answer.task, seconds=PATIENCE), answer.part
    report = try_cases(answer.fn, task, part, task.visible_cases(part))
    if report.status != "failed":
        return None
    started = time.process_time()
    report.diagnosis = report.diagnosis or investigate(answer.fn, task, report)
    return Finding(answer, report, time.process_time() - started)


def results_of(
    answers: Iterable[Answer], listing: bool = False, in_full: bool = False
) -> list[Finding]:
    results = []
    for answer in answers:
        if not (result := result_of(answer)):
            print(f"{answer.key}: passes the visible cases, and is left out")
            continue
        results.append(result)
        if listing or in_full:
            print(result.in_full if in_full else result.listed)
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
    stepped = [r for r in results if r.report.went_wrong]
    print(f"Went wrong: {len(stepped)} show a step. Only reading them tells if they are useful.")
    if any(result.answer.lines for result in results):
        helped = sum(r.line == "right" or r in stepped for r in results)
        print(f"  The right line or a step: {helped} ({helped / len(results):.1%})")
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
    parser.add_argument("--reports", action="store_true", help="print code and whole reports")
    options = parser.parse_args()
    answers = answers_in(options.file) if options.file else kept_answers()
    summarise(results_of(answers, options.each, options.reports))


if __name__ == "__main__":
    main()
