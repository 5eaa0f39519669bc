"""Trace the lines of a contract's code, which is gathered and laid out anew, to their files."""

import ast
from pathlib import Path

from backtrail.core.authors_errors import Origins
from backtrail_course.authoring.contract_code import FIELDS, declaration
from backtrail_course.authoring.definitions import gather, names_used
from backtrail_course.authoring.locations import place


def origins_of(code: str, path: Path) -> Origins:
    fields = (each for each in declaration(path).keywords if each.arg in FIELDS)
    origins: dict[int | str, str] = {str(each.arg): place(path, each.lineno) for each in fields}
    originals = {ast.unparse(each.node): each for each in gather(path, names_used(code))}
    for copy in ast.parse(code).body:
        if original := originals.get(ast.unparse(copy)):
            for new, old in zip(ast.walk(copy), ast.walk(original.node), strict=False):
                if isinstance(new, ast.stmt) and isinstance(old, ast.stmt):
                    origins[new.lineno] = place(original.path, old.lineno)
    return origins
