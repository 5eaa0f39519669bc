"""Run an instructor's own test cells as nbgrader would, top to bottom, but in a worker."""

from collections.abc import Mapping
from typing import Any

from backtrail.checking.statements import split
from backtrail_course.grading.cleaning import clean_output, error_output
from backtrail_course.grading.sandbox import Sandbox
from backtrail_course.grading.supervision import Stopped

MOST_STOPPED = 12
MOST_OUTPUTS = 200

Outputs = list[dict[str, Any]]


def without(demonstrations: frozenset[str], source: str) -> str:
    statements = [statement.text for statement in split(source)] if demonstrations else []
    if demonstrations.isdisjoint(statements):
        return source
    return "\n".join(text for text in statements if text not in demonstrations)


def run_cells(
    sandbox: Sandbox, sources: Mapping[int, str], files: Mapping[str, bytes], seconds: float
) -> dict[int, Outputs]:
    """Each cell's outputs. A cell that ends the process fails alone: the rest start again."""
    fatal: dict[int, Outputs] = {}
    while len(fatal) < MOST_STOPPED:
        outputs = dict(fatal)
        with sandbox.worker(files) as worker:
            for index in (index for index in sources if index not in fatal):
                try:
                    worker.ask("run_cell", sources[index], seconds, most_seconds=2 * seconds + 10)
                    said = worker.reply(seconds, [(str, object)])[:MOST_OUTPUTS]
                except Stopped as stopped:
                    fatal[index] = [error_output("Stopped", f"this cell {stopped.what}")]
                    break
                outputs[index] = [clean_output(*output) for output in said]
                if any(output.get("ename") == "MemoryError" for output in outputs[index]):
                    fatal[index] = outputs[index]
                    break
            else:
                return outputs
    raise RuntimeError(f"{MOST_STOPPED} of its cells ended the Python process")
