"""Find the calls on the judge in a master's test cells, and the exercises that they mean."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from backtrail import catalog
from backtrail.core.tasks import Unknown
from backtrail.running.beginning import find_beginning
from backtrail.running.statements import Statement, names_in, split
from backtrail_course.authoring.locations import suggestion
from backtrail_course.errors import UserError


class Check(NamedTuple):
    """A test cell's call on the judge."""

    chapter: str  # the exercise's home
    name: str
    part: str
    hidden: bool


class CheckReader:
    """Reads the test cells of one notebook, knowing what its `check` would find."""

    def __init__(self, code: list[str]) -> None:
        beginning = find_beginning(code)
        try:
            begun = [catalog.chapter_of(*beginning)] if beginning else []
        except Unknown as error:
            raise UserError(str(error)) from None
        self._chapters = [*begun, *map(catalog.chapter, catalog.chapter_ids())]
        self._has_bare_check = _last_check_is_the_kits(e for each in code for e in split(each))

    def read(self, source: str) -> tuple[list[Check], str]:
        """Return the checks that a test cell calls for, and the rest of its code."""
        found: dict[tuple[str, str], Check] = {}
        rest = []
        for statement in split(source):
            tree = statement.tree
            if isinstance(tree, ast.Expr) and (check := self._as_check(tree.value)):
                found[check.name, check.part] = check  # the hidden call comes last
            elif "import check_hidden" not in statement.text:
                rest.append(statement.text)
                self._refuse_unknown_within(statement)
        return list(found.values()), "\n".join(rest) if found else source

    def _refuse_unknown_within(self, statement: Statement) -> None:
        """Raise a UserError for a check of no exercise inside a statement: all would fail it."""
        variables = names_in(statement, ast.Store)
        for node in ast.walk(statement.tree) if isinstance(statement.tree, ast.stmt) else []:
            match node:
                case ast.Call(called, [ast.Name(name), *_]) if name not in variables:
                    self._as_check(ast.Call(called, [ast.Name(name)], []))

    def _as_check(self, node: ast.AST) -> Check | None:
        match node:
            case ast.Call(ast.Name("check_hidden"), [chapter, name, part, _]):
                return Check(_word(chapter), _word(name), _word(part), hidden=True)
            case ast.Call(called, [ast.Name(name), *words], keywords) if self._is_check(called):
                owners = [each.tasks[name] for each in self._chapters if name in each.tasks]
                if not owners:
                    advice = suggestion(name, self._chapters[0].tasks)
                    advice = advice if advice.endswith("?") else ": see backtrail new"
                    raise UserError(f"a test cell checks {name}, which is no exercise{advice}")
                words = [*words, *(keyword.value for keyword in keywords)]
                return Check(owners[0].chapter, name, _word(words[0]) if words else "check", False)
        return None

    def _is_check(self, called: ast.expr) -> bool:
        return ast.unparse(called) in ["backtrail.check", *["check"] * self._has_bare_check]


def _last_check_is_the_kits(statements: Iterable[Statement]) -> bool:
    is_the_kits = False
    for statement in statements:
        match statement.tree:
            case ast.ImportFrom(module, aliases) if any(each.name == "check" for each in aliases):
                is_the_kits = module == "backtrail"
            case ast.FunctionDef("check"):
                is_the_kits = False
    return is_the_kits


def _word(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    raise UserError(f"a test cell needs plain text for {ast.unparse(node)}")
