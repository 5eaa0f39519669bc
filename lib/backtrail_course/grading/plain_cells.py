"""Run an instructor's own test cells as nbgrader would, top to bottom, but in a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from backtrail.running.cells import Unreadable
from backtrail.running.statements import as_python, is_definition, split, without_magics
from backtrail_course.grading.cleaning import clean_output, error_output
from backtrail_course.grading.sandbox import Sandbox
from backtrail_course.grading.supervision import Stopped, Worker

MOST_STOPPED = 12
MOST_OUTPUTS = 200
MOST_DEFINITIONS = 500

Outputs = list[dict[str, Any]]


class PlainCell(NamedTuple):
    source: str
    role: Literal["test", "given", "student"]
    is_forgiven: bool = False  # if so, it makes its definitions even when it fails


@dataclass
class CellsRun:
    """What running cells gave, by the index of each."""

    outputs: dict[int, Outputs] = field(default_factory=dict)
    stopped: set[int] = field(default_factory=set)  # these have no output but the grader's words
    sightings: dict[int, list[tuple[int, str]]] = field(default_factory=dict)  # line, and name


class Bench(NamedTuple):
    """Where one hand-in's cells run."""

    sandbox: Sandbox
    files: Mapping[str, bytes]
    given_files: list[str]
    seconds: float  # for each cell

    def run(self, cells: Mapping[int, PlainCell], is_watched: bool = False) -> CellsRun:
        """Run the cells. One that ends the process fails alone: the rest start again."""
        cells = dict(cells)
        fatal: dict[int, Outputs] = {}
        stopped: set[int] = set()
        while len(fatal) < MOST_STOPPED:
            run = CellsRun(dict(fatal), stopped)
            with self.sandbox.worker(self.files) as worker:
                for index, cell in cells.items():
                    try:
                        if index == min(cells):
                            worker.ask("begin_cells", self.given_files, is_watched)
                        if index not in fatal:
                            run.outputs[index] = self._run(worker, cell)
                            if error_in(run.outputs[index])[0] == "MemoryError":
                                fatal[index] = run.outputs[index]
                                break
                        if cell.is_forgiven and any(error_in(run.outputs[index])):
                            for definition in _definitions(cell.source):
                                self._run(worker, cell._replace(source=definition))
                        if is_watched:
                            run.sightings[index] = [each[1:] for each in worker.sightings()]
                    except Stopped as stop:
                        cells[index] = cell._replace(
                            is_forgiven=cell.is_forgiven and index not in fatal
                        )
                        fatal[index] = [error_output("Stopped", f"this cell {stop.what}")]
                        stopped.add(index)
                        break
                else:
                    return run
        raise Unreadable(f"{MOST_STOPPED} of its cells ended the Python process")

    def _run(self, worker: Worker, cell: PlainCell) -> Outputs:
        seconds = self.seconds
        worker.ask("run_cell", cell.source, seconds, cell.role, most_seconds=2 * seconds + 10)
        said = worker.reply(seconds, [(str, object)])
        return [clean_output(*each) for each in said[:MOST_OUTPUTS]]


def error_in(outputs: Outputs) -> tuple[str, str]:
    """Return the name and message of a cell's error, or two empty strings."""
    errors = (each for each in outputs if each["output_type"] == "error")
    return next(((each["ename"] or "Error", each["evalue"]) for each in errors), ("", ""))


def without(demonstrations: frozenset[str], source: str) -> str:
    """Return a cell less those of its statements that are demonstrations."""
    # By line, since statements that share one also share its text.
    statements = {each.line: each.text for each in split(source)}.values() if demonstrations else []
    if demonstrations.isdisjoint(statements):
        return source
    return "\n".join(text for text in statements if text not in demonstrations)


def _definitions(source: str) -> list[str]:
    statements = split(as_python(source, without_magics))
    by_line = {each.line: each.text for each in statements if is_definition(each.tree)}
    return list(by_line.values())[:MOST_DEFINITIONS]
