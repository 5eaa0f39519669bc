"""Rewrite the syntax of Python 3.12 to 3.14 for 3.11, line for line. No code is run.

As a program, it answers each line of JSON, a cell or file, with another.
"""

import ast
import json
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

import libcst as cst
from libcst.metadata import MetadataWrapper, ScopeProvider

from backtrail.running.statements import parse, without_magics
from backtrail_course.grading.newer.names import T_STRINGS
from backtrail_course.grading.newer.syntax import MAY_BE_NEWER

MOST_SECONDS = 20  # of processor time, for one cell or file
MOST_BYTES = 2 << 30
MOST_PIECES = 50  # in one statement: a long string or list has lines that look like new ones

_PIECE_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)(?=[^\s#)\]}])", re.M)
_code = cst.Module([]).code_for_node


def rewritten(source: str) -> str:
    """Return the code with its newer syntax replaced. A statement that is wrong stays as it is."""
    if (whole := _statements(source)) is not None:
        return whole
    pieces, done = _PIECE_START.split(source), []
    start = 0
    while start < len(pieces):
        ends = range(start + 1, min(start + MOST_PIECES, len(pieces)) + 1)
        if not any(map(MAY_BE_NEWER.search, pieces[start : start + MOST_PIECES])):
            ends = range(0)
        tries = ((_statements("".join(pieces[start:end])), end) for end in ends)
        text, start = next((each for each in tries if each[0]), (pieces[start], start + 1))
        done.append(text or "")
    return "".join(done)


def _statements(source: str) -> str | None:
    """Return whole statements rewritten, or None if no Python could read them."""
    for text in dict.fromkeys([source, without_magics(source)]):
        if not isinstance(parse(text), SyntaxError):
            return source
        with suppress(cst.ParserSyntaxError, cst.CSTValidationError, SyntaxError):
            if MAY_BE_NEWER.search(text):
                new = MetadataWrapper(cst.parse_module(text)).visit(_Rewriter()).code
                return new + _breaks(text, new)
    return None


def _breaks(old: str, new: str = "") -> str:
    """Return the line breaks that `new` needs to be as long as `old`."""
    return "\n" * (old.count("\n") - new.count("\n"))


def _in_place_of(old: cst.BaseExpression, code: str) -> cst.BaseExpression:
    return cst.parse_expression(f"({code}{_breaks(_code(old), code)})")


class _Rewriter(cst.CSTTransformer):
    METADATA_DEPENDENCIES = (ScopeProvider,)

    def __init__(self) -> None:
        self.type_variables: set[cst.CSTNode] = set()  # the places where they are used

    def visit_ConcatenatedString(self, node: cst.ConcatenatedString) -> bool:
        return False  # its parts cannot be replaced one by one

    def leave_ConcatenatedString(
        self, original_node: cst.ConcatenatedString, updated_node: cst.ConcatenatedString
    ) -> cst.BaseExpression:
        return self._string(updated_node)

    def visit_FormattedString(self, node: cst.FormattedString) -> bool:
        return False

    def leave_FormattedString(
        self, original_node: cst.FormattedString, updated_node: cst.FormattedString
    ) -> cst.BaseExpression:
        return self._string(updated_node)

    def _string(self, node: cst.BaseString) -> cst.BaseExpression:
        if not isinstance(parse(f"({_code(node)})"), SyntaxError):
            return node
        return _in_place_of(node, f"''.join([{''.join(self._items(node))}])")

    def _items(self, node: cst.BaseString) -> Iterator[str]:
        """Yield the code of each string to be joined, with its comma and its line breaks."""
        yield from (_breaks(_code(each)) for each in node.lpar)
        if isinstance(node, cst.ConcatenatedString):
            yield from self._items(node.left)
            yield _breaks(_code(node.whitespace_between))
            yield from self._items(node.right)
        elif isinstance(node, cst.FormattedString):
            yield from self._parts(node, node.parts)
        else:
            yield f"{_code(node)}, "

    def _parts(
        self, string: cst.FormattedString, parts: Sequence[cst.BaseFormattedStringContent]
    ) -> Iterator[str]:
        for part in parts:
            if isinstance(part, cst.FormattedStringExpression):
                item = self._field(string, part)
            else:
                opening = string.start.lower().replace("f", "")
                plain = re.sub(r"(\\N\{.*?\}|\\\\)|([{}])\2", r"\1\2", _code(part))
                # The space keeps a last backslash or quotation mark from spoiling the end.
                item = repr(ast.literal_eval(f"{opening}{plain} {string.end}")[:-1])
            yield f"{item}, {_breaks(_code(part), item)}"

    def _field(self, string: cst.FormattedString, field: cst.FormattedStringExpression) -> str:
        before, after = field.whitespace_before_expression, field.whitespace_after_expression
        label, conversion = "", field.conversion
        if field.equal:
            left, right = _code(before), _code(after) + _code(field.equal)
            label = re.sub("#.*", "", left) + _code(field.expression) + re.sub("#.*", "", right)
            conversion = conversion or ("r" if field.format_spec is None else None)
        template = f"{{{'!' + conversion if conversion else ''}:{{}}}}"
        value = field.expression.visit(self)
        assert isinstance(value, cst.CSTNode)
        spec = "".join(self._parts(string, field.format_spec or []))
        arguments = f"({_breaks(_code(before))}{_code(value)}), ''.join([{spec}])"
        return f"{label!r}, {template!r}.format({arguments})"

    def leave_TemplatedString(
        self, original_node: cst.TemplatedString, updated_node: cst.TemplatedString
    ) -> cst.BaseExpression:
        """Return an import that fails as any newer module's does: this Python has no t-strings."""
        return _in_place_of(updated_node, f"__import__({T_STRINGS!r})")

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.FunctionDef | cst.ClassDef) and node.type_parameters:
            for each in node.type_parameters.params:
                scope = self.get_metadata(ScopeProvider, each.param)
                for made in scope[each.param.name.value] if scope else []:
                    uses = (use for use in made.references if not use.is_annotation)
                    self.type_variables |= {use.node for use in uses}
        return super().on_visit(node)

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        is_type = original_node in self.type_variables
        return updated_node.with_changes(value="object") if is_type else updated_node

    def leave_FunctionDef(
        self, original_node: cst.FunctionDef, updated_node: cst.FunctionDef
    ) -> cst.FunctionDef:
        if not (types := updated_node.type_parameters):
            return updated_node
        before = _code(updated_node.whitespace_before_params)
        space = cst.parse_expression(f"({_breaks(_code(types))}{before}0)").lpar[0].whitespace_after
        return updated_node.with_changes(type_parameters=None, whitespace_before_params=space)

    def leave_ClassDef(
        self, original_node: cst.ClassDef, updated_node: cst.ClassDef
    ) -> cst.ClassDef:
        if not (types := updated_node.type_parameters):
            return updated_node
        base = f"(__import__('typing').Generic[{_type_variables(types)}]{_breaks(_code(types))})"
        bases = [*updated_node.bases, cst.Arg(cst.parse_expression(base))]
        return updated_node.with_changes(type_parameters=None, bases=bases)

    def leave_TypeAlias(
        self, original_node: cst.TypeAlias, updated_node: cst.TypeAlias
    ) -> cst.Assign:
        """Return an alias whose value is text, since it may name what is defined only later."""
        name, types = updated_node.name, updated_node.type_parameters
        alias = (
            f"(__import__('typing_extensions').TypeAliasType({name.value!r}, "
            f"{_code(updated_node.value)!r}, type_params=({_type_variables(types)}))"
            f"{_breaks(_code(updated_node))})"
        )
        return cst.Assign([cst.AssignTarget(name)], cst.parse_expression(alias))

    def leave_ExceptHandler(
        self, original_node: cst.ExceptHandler, updated_node: cst.ExceptHandler
    ) -> cst.ExceptHandler:
        return updated_node.with_changes(type=_bracketed(updated_node.type))

    def leave_ExceptStarHandler(
        self, original_node: cst.ExceptStarHandler, updated_node: cst.ExceptStarHandler
    ) -> cst.ExceptStarHandler:
        return updated_node.with_changes(type=_bracketed(updated_node.type))


def _bracketed(errors: cst.BaseExpression | None) -> cst.BaseExpression | None:
    is_bare = isinstance(errors, cst.Tuple) and not errors.lpar
    return _in_place_of(errors, _code(errors)) if errors and is_bare else errors


def _type_variables(types: cst.TypeParameters | None) -> str:
    """Return code that makes them. Those of a list with a default or a star take any number."""
    typing, params = "__import__('typing')", types.params if types else []
    if any(each.default or not isinstance(each.param, cst.TypeVar) for each in params):
        return f"*{typing}.TypeVarTuple('Ts'),"
    return "".join(f"{typing}.TypeVar({each.param.name.value!r})," for each in params)


def main() -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        most = MOST_BYTES if hard == resource.RLIM_INFINITY else min(MOST_BYTES, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # from here on nobody reads it
    print(flush=True)
    for line in sys.stdin:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)  # which ends the process
        print(json.dumps(rewritten(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
