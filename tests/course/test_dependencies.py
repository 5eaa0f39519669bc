"""What the code imports is declared, with a floor."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from backtrail_course.building.kit import DEPENDENCIES

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = {
    canonicalize_name(each.name): each
    for each in map(
        Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]
    )
}


def distributions_imported_in(folder):
    modules = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "backtrail", "backtrail_course"}
    owners = packages_distributions()
    return {canonicalize_name(owners.get(name, [name])[0]) for name in modules}


@pytest.mark.parametrize(
    ("package", "declared"), [("backtrail", DEPENDENCIES), ("backtrail_course", DECLARED)]
)
def test_every_import_is_declared(package, declared):
    imported = distributions_imported_in(ROOT / "lib" / package)
    assert "ipython" in imported
    assert imported - set(declared) == set()
    assert set(declared) <= set(DECLARED)


def test_every_dependency_has_a_floor():
    assert [name for name, each in DECLARED.items() if ">=" not in str(each.specifier)] == []


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.13", True),
        ("linux", "armv7l", "3.11", False),
        ("linux", "ppc64le", "3.12", False),
        ("linux", "x86_64", "3.15", False),
        ("win32", "AMD64", "3.12", False),
        ("freebsd14", "amd64", "3.11", False),
    ],
)
def test_nono_is_asked_for_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    place = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    assert DECLARED["nono-py"].marker.evaluate(place) == has_wheel
