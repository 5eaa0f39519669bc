"""The cell in which an exercise is answered: what students are given, and what is kept back."""

import ast
import io
import re
import tokenize
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from backtrail_course.authoring.definitions import Definition, as_source, gather, names_used
from backtrail_course.authoring.locations import error_at

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_SOLUTION = re.compile(r"^([ \t]*)#.*BEGIN SOLUTION.*\n(?s:.*?)^.*END SOLUTION.*$", re.M)
_MARKER = re.compile(r"^[ \t]*#.*(BEGIN|END) SOLUTION.*\n?", re.M)


def cleared(marked: str) -> str:
    """What nbgrader leaves of a cell with solution markers."""
    return _SOLUTION.sub(r"\1# YOUR CODE HERE\n\1raise NotImplementedError()", marked)


def without_markers(marked: str) -> str:
    return _MARKER.sub("", marked).rstrip()


def without_comments(marked: str) -> str:
    """The cell less its guiding comments. The markers stay."""
    lines: list[str | None] = list(marked.split("\n"))
    for token in tokenize.generate_tokens(io.StringIO(marked).readline):
        if token.type == tokenize.COMMENT and not _MARKER.match(token.string):
            row, column = token.start
            lines[row - 1] = token.line[:column].rstrip() or None
    return "\n".join(line for line in lines if line is not None)


@dataclass(frozen=True)
class AnswerCell:
    shown: list[Definition]  # the solver, with its markers, is the last
    kept_back: list[Definition]  # helpers and constants that only the solution uses

    @property
    def public(self) -> list[Definition]:
        """What students have that is whole: not the solver, nor anything else for them to write."""
        return [each for each in self.shown[:-1] if "BEGIN SOLUTION" not in each.text]

    @property
    def classes(self) -> list[str]:
        return [min(each.binds) for each in self.public if _makes_a_class(each.node)]

    @property
    def marked(self) -> str:
        """The master's cell. What is kept back stands before the last marker."""
        source = as_source(self.shown)
        if not self.kept_back:
            return source
        unclosed = source.rpartition("\n")[0]
        return f"{unclosed}\n\n\n{without_markers(as_source(self.kept_back))}\n{END}"


def answer_cell(
    path: Path, name: str, given: Iterable[str], at_hand: Container[str] = ()
) -> AnswerCell:
    """Students get imports, what is `given`, and what the code outside the markers uses."""
    needed = gather(path, [name, *given], at_hand)
    solver = next(each for each in reversed(needed) if name in each.binds)
    others = [each for each in needed if each is not solver]
    solver = replace(solver, text=_with_markers(solver))
    public = {*given, *names_used(_starter_of(solver))}
    shown = {each for each in others if each.is_import}
    while fresh := {each for each in others if each not in shown and each.binds & public}:
        shown |= fresh
        public = public.union(*(names_used(_starter_of(each)) for each in fresh))
    kept_back = [each for each in others if each not in shown]
    if kept_back and "END SOLUTION" not in solver.text.rpartition("\n")[2]:
        helper = min(kept_back[0].binds)
        cause = f'move {helper} between the markers, or let students have it: given=["{helper}"]'
        raise error_at(kept_back[0].path, kept_back[0].node.lineno, cause)
    return AnswerCell([*filter(shown.__contains__, others), solver], kept_back)


def _makes_a_class(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func).lower().endswith("namedtuple")
    return isinstance(node, ast.ClassDef)


def _starter_of(definition: Definition) -> str:
    starter = cleared(definition.text)
    try:
        ast.parse(starter)
        if not re.search("(BEGIN|END) SOLUTION", starter):
            return starter
    except SyntaxError:
        pass
    cause = f"{BEGIN} and {END} should stand in pairs, around whole statements inside a function"
    raise error_at(definition.path, definition.node.lineno, cause)


def _with_markers(solver: Definition) -> str:
    """Where the author has marked nothing, all that follows the docstring is the solution."""
    if re.search("(BEGIN|END) SOLUTION", solver.text):
        return solver.text
    [function] = ast.parse(solver.text).body
    assert isinstance(function, ast.FunctionDef)
    docstring, *body = function.body
    lines = solver.text.split("\n")
    if ast.get_docstring(function) is None:
        body = function.body
    if not body or lines[body[0].lineno - 1][: body[0].col_offset].strip():
        raise error_at(solver.path, solver.node.lineno, "give the solver's body lines of its own")
    indent = lines[body[0].lineno - 1][: body[0].col_offset]
    start = body[0].lineno - 1 if body[0] is docstring else docstring.end_lineno or 0
    return "\n".join([*lines[:start], indent + BEGIN, *lines[start:], indent + END])
