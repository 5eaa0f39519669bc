"""Write grading/newer/names.txt: what each Python's standard library has gained since 3.11.

    python tools/newer_names.py python3.11 python3.12 python3.13 pyodide

Name the interpreters, oldest first. "pyodide" is the live book's, which runs under Node.
"""

import importlib
import inspect
import json
import pkgutil
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType

# These act when imported, need a screen, or are Python's own tests.
SKIPPED = {"antigravity", "this", "idlelib", "tkinter", "turtle", "turtledemo", "test", "lib2to3"}
# Python 3.11 takes these keywords, though it has no signature to say so.
OLD = {"zip(strict=)", "product(repeat=)"}
IN_PYODIDE = """
const pyodide = await (await import(process.argv[1])).loadPyodide();
pyodide.runPython(`import sys; sys.argv = [""]`);
pyodide.runPython(process.argv[2]);
"""

Names = dict[str, str]
"""By a name's full spelling, the short one that an error gives away."""


def modules(names: list[str]) -> Iterator[tuple[str, ModuleType | None]]:
    """Yield each public module and submodule, or None for one that this build cannot import."""
    for name in names:
        last = name.rpartition(".")[2]
        if last not in SKIPPED and not last.startswith("_"):
            module = None
            with suppress(Exception):
                module = importlib.import_module(name)
            yield name, module
            inner = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
            yield from modules([each.name for each in inner])


def keywords(full: str, function: object) -> Names:
    try:
        found = inspect.signature(function).parameters.values()  # type: ignore[arg-type]
        names = [p.name for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    except Exception:  # as for `reduce`, whose default cannot be written as Python
        text = getattr(function, "__text_signature__", None)
        by_keyword = text.rpartition("/")[2] if isinstance(text, str) else ""
        names = re.findall(r"[(,]\s*(\w+)(?=[=,)])", by_keyword)
    short = full.rpartition(".")[2]
    return {f"{full}({name}=)": f"{short}({name}=)" for name in names if name != "self"}


def library() -> tuple[Names, list[str]]:
    """Return this Python's names, and the modules that it should have but cannot import."""
    names: Names = {}
    absent = []
    for home, module in modules([*sorted(sys.stdlib_module_names), "os.path"]):
        names[home] = home
        absent += [] if module else [home]
        for name in {*getattr(module, "__all__", []), *dir(module)}:
            value = getattr(module, name, None)
            if name.startswith("_") or inspect.ismodule(value):  # one that it merely imports
                continue
            full = f"{home}.{name}"
            names |= {full: full, **keywords(full, value)}
            if inspect.isclass(value):
                public = [each for each in dir(value) if not each.startswith("_")]
                for member in [*public, *vars(value).keys() & {"__format__"}]:
                    names[f"{full}.{member}"] = f"{value.__name__}.{member}"
                    names |= keywords(f"{full}.{member}", getattr(value, member, None))
    return names, absent


def owner(full: str) -> str:
    return full.rpartition("(" if "(" in full else ".")[0]


def main(pythons: list[str]) -> None:
    staff = Path(__file__).resolve().parents[1] / "lib/backtrail_course"
    pyodide = staff / "publishing/live/node_modules/pyodide/pyodide.mjs"
    under_node = ["node", "--input-type=module", "--eval", IN_PYODIDE, pyodide.as_uri()]
    known: set[str] = set()
    unseen: list[str] = []
    lines = set()
    for python in pythons:
        command = under_node if python == "pyodide" else [python, "-I", "-c"]
        said = subprocess.check_output([*command, Path(__file__).read_text()])
        version, names, absent = json.loads(said)
        for full in names.keys() - known if known else []:
            if names[full] in OLD:
                continue
            # What belongs to something new needs no line: that is missed first.
            if not owner(full) or (owner(full) in known and owner(full) not in unseen):
                lines.add(f"{version} {names[full]}\n")
        known, unseen = known | names.keys(), absent
    (staff / "grading/newer/names.txt").write_text("".join(sorted(lines)))


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        warnings.simplefilter("ignore")
        print(json.dumps(["{}.{}".format(*sys.version_info), *library()]))
