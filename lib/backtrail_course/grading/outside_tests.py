"""Refuse a master whose own tests need what confinement forbids, before they cost any mark."""

import ast
import re

from backtrail.running.mentions import Mentions
from backtrail.running.statements import statements_in
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Master

_FORBIDDEN = re.compile(
    r"subprocess\.(run|call|check_\w+|get\w*output|Popen)|os\.(system|popen|fork|symlink|link)"
    r"|multiprocessing\.(Pool|Process)|concurrent\.futures\.ProcessPoolExecutor"
    r"|socket\.(socket|create_connection)|urllib\.request\.url\w+|requests\.(get|post)"
)
_REMEDY = "Change it, or accept the risk with confine = false in backtrail.toml"


def require_confinable(master: Master, remedy: str = _REMEDY) -> None:
    """Raise a UserError if a test cell names a usual way to start a program or use the network."""
    setup = [cell.source for cell in master.released.cells if cell.cell_type == "code"]
    for cell, source in master.plain_tests.items():
        imports = {
            name: dotted
            for each in _read([*setup, source])
            for name, dotted in each.imports.items()
        }
        for mentions in _read([source]):
            reads = mentions.reads | mentions.reads_later
            used = mentions.modules | {imports[r[0]] + r[1:] for r in reads if r[0] in imports}
            if name := min(filter(_FORBIDDEN.fullmatch, map(".".join, used)), default=""):
                raise UserError(
                    f"the test {cell} of {master.name} uses {name}, which confinement forbids, so "
                    f"it would fail for everyone. {remedy}"
                )


def _read(sources: list[str]) -> list[Mentions]:
    trees = (statement.tree for source in sources for statement in statements_in(source))
    return [Mentions(tree) for tree in trees if isinstance(tree, ast.stmt)]
