"""What a worker does for the grader. Each request and each reply is one line of plain data."""

import __future__

import ast
import gc
import os
import socket
import sys
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import Any

import backtrail
from backtrail.catalog import task_from
from backtrail.core.contracts import Case, Fault
from backtrail.core.reports import Report
from backtrail.core.tasks import Chapter, Terms
from backtrail.core.values import Args, dumps, loads, plain
from backtrail.diagnosis import Examination, examine
from backtrail.running.calling import call_each
from backtrail.running.chance import entropy, repeatable, with_fixed_chance
from backtrail.running.program import Position, Program
from backtrail.running.reachable import forget_cached_results
from backtrail_course.grading.worker.annotations import forgive_annotations
from backtrail_course.grading.worker.equality import EqualityScreen
from backtrail_course.grading.worker.scratch_files import adapt_modules, settle_in
from backtrail_course.grading.worker.shell import Shell, is_students
from backtrail_course.grading.worker.sightings import Sightings

RECURSION_LIMIT = 3000  # as in a Jupyter kernel


class Server(ast.NodeTransformer):
    def __init__(self) -> None:
        self.shell = Shell.instance()
        self.shell.user_ns["backtrail"] = backtrail
        sys.setrecursionlimit(RECURSION_LIMIT)
        self.screen = EqualityScreen([])
        self.mended = ExitStack()  # never closed: the worker is discarded

    def serve(self, channel: socket.socket) -> None:
        self.channel = channel
        settle_in(os.getcwd())
        adapt_modules(os.getcwd(), self._adapt_module)
        vars(os)["urandom"] = entropy
        with repeatable():
            for line in channel.makefile("rb"):
                request, *arguments = loads(line)
                getattr(self, request)(*arguments)

    def reply(self, value: Any) -> None:
        self.channel.sendall(dumps(value).encode() + b"\n")

    def load(self, chapter: Args, sources: list[str], fatal: dict[Position, str]) -> None:
        """Reply with each statement's position as it starts, then with what went wrong."""
        name, tasks, provided, demonstrations = chapter
        named = {key: task_from(Terms(*task)) for key, task in tasks.items()}
        program = Program(Chapter(name, named, provided, demonstrations), self.shell.user_module)
        self.program = program
        program.run(sources, self.shell.transform_cell, fatal, self.reply)
        self.reply([program.accidents[:20], program.undefined, program.runaways])

    def choose(self, name: str, reading: int) -> None:
        """Reply with whether this reading of the function differs from those before it, if any."""
        self.task = self.program.chapter.tasks[name]
        if chosen := next(islice(self.program.readings(name), reading, None)):
            self.fn = chosen
        if reading:
            self.reply(chosen is not None)

    def choose_fixed(self, name: str, answer: object) -> None:
        """Put a function that always gives this answer in the student's place."""
        self.task = self.program.chapter.tasks[name]
        self.fn = lambda *args, **options: plain(answer)

    def call(self, inputs: list[Args], seconds: float = 0) -> None:
        """Reply with each outcome, then None."""
        invoke, seconds = with_fixed_chance(self.task.contract.invoke), seconds or self.task.seconds
        call_each(self.fn, inputs, seconds, invoke, lambda end: self.reply(list(end)))
        self.reply(None)

    def explain(self, part: str, case: Args, fault: Args, visible: list[Args]) -> None:
        """Reply with the diagnosis of a failure, given the task's small visible cases."""
        gc.set_threshold(50_000)  # it makes many syntax trees, and no mark rests on its memory
        report, (found, _) = self._examined(part, case, fault, visible)
        step = report.went_wrong
        self.reply([found and [found.mistake.name, found.advice, found.place], step and step[:2]])

    def mend(self, skipped: int, case: Args, fault: Args, visible: list[Args]) -> None:
        """Put one of the ways to mend a failure in force, and reply with its edits: 0 for none."""
        _, findings = self._examined("check", case, fault, visible)
        if mend := next(islice(findings.mends(), skipped, None), None):
            self.mended.enter_context(mend.in_force())
            forget_cached_results(self.fn)
        self.reply(mend.edits if mend else 0)

    def _examined(
        self, part: str, case: Args, fault: Args, visible: list[Args]
    ) -> tuple[Report, Examination]:
        task = replace(self.task, load_cases=lambda part: [Case(*each) for each in visible])
        report = Report(self.task.name, part, self.task.optional)
        report.case, report.fault = Case(*case), Fault(*fault)
        return report, examine(self.fn, task, report, self.program.chapter.tasks.values())

    def watch(self) -> None:
        self.sightings = Sightings(self.shell.user_ns)

    def tell_sightings(self) -> None:
        self.reply(sorted(self.sightings.found))
        self.sightings.found.clear()

    def begin_cells(self, given_files: list[str], is_watched: bool) -> None:
        self.screen = EqualityScreen(given_files)
        self.shell.ast_transformers.append(self)
        if is_watched:
            self.watch()

    def visit_Module(self, tree: ast.Module) -> ast.Module:
        """Adapt a cell that the shell is about to run."""
        if self.shell.role != "student":
            self.screen.add_to(tree, is_test=self.shell.role == "test")
        if not self.shell.compile.flags & __future__.annotations.compiler_flag:
            forgive_annotations(tree)
        return tree

    def _adapt_module(self, tree: ast.Module, file: str) -> None:
        is_students[os.path.abspath(file)] = file not in self.screen.given_files
        if file in self.screen.given_files:
            self.screen.add_to(tree, is_test=False)
        forgive_annotations(tree)

    def run_cell(self, source: str, seconds: float, role: str) -> None:
        self.shell.role = role
        self.shell.user_ns["__name__"] = "__main__"
        sys.modules["__main__"] = self.shell.user_module
        self.reply(self.shell.outputs_of(source, seconds))
