"""What pip installs in the image: Backtrail's dependencies, and whatever the assignment imports."""

import ast
import sys
from collections.abc import Iterator
from importlib.metadata import distribution, packages_distributions, requires

import nbformat

from backtrail.running.statements import as_python, split, without_magics
from backtrail_course.building.release_files import source_files
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan


def own_requirements() -> list[str]:
    return [line for line in requires("backtrail") or [] if "extra ==" not in line]


def imported_requirements(course: Course, plan: Plan) -> list[str]:
    """Return the installed packages that the assignment imports, each held to its version here."""
    modules = {name for source in _sources(course, plan) for name in _imported_by(source)}
    beside = {name.partition("/")[0].removesuffix(".py") for name in plan.files}
    modules -= {*beside, *sys.stdlib_module_names, "backtrail", "backtrail_course"}
    owners = packages_distributions()
    return sorted({_pinned(name) for module in modules for name in owners.get(module, [])})


def _sources(course: Course, plan: Plan) -> Iterator[str]:
    """Yield the code of the masters, solutions included, of the modules and of the contracts."""
    for path in source_files(course, plan.assignment).values():
        if path.suffix == ".ipynb":
            cells = nbformat.read(path, 4).cells
            yield from (cell.source for cell in cells if cell.cell_type == "code")
        elif path.suffix == ".py":
            yield path.read_text("utf-8-sig", errors="replace")
    yield from (source for each in plan.questions.values() for source in each.sources)
    tasks = (task for master in plan.masters for task in master.chapter.tasks.values())
    yield from (t.contract_terms["code"] for t in tasks if isinstance(t.contract_terms, dict))


def _imported_by(source: str) -> Iterator[str]:
    trees = (statement.tree for statement in split(as_python(source, without_magics)))
    for node in (node for tree in trees if isinstance(tree, ast.stmt) for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _pinned(name: str) -> str:
    package = distribution(name)
    is_from_conda = (package.read_text("INSTALLER") or "").strip() == "conda"
    # Under the name of a private package, a registry may have a stranger's.
    if package.read_text("direct_url.json") and not is_from_conda:
        raise UserError(
            f"the assignment imports {name}, which was not installed from a registry, so "
            "Gradescope cannot install it: put a copy beside the master"
        )
    return f"{name}=={package.version.partition('+')[0]}"
