"""The data files in exercises/. Students get those that their notebook names."""

import ast
import base64
import io
import re
import zipfile
from pathlib import Path

from backtrail_course.authoring.locations import OWN

_NOT_DATA = (".py", ".pyc", ".ipynb")


def data_files(folder: Path) -> dict[str, Path]:
    """Return the files of a course's exercises/ that are not code, by their paths within it."""
    paths = sorted(folder.rglob("*")) if folder.name == OWN else []
    found = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    hidden = re.compile(r"(^|/)\.")
    return {n: p for n, p in found.items() if p.suffix not in _NOT_DATA and not hidden.search(n)}


def named_in(text: str, folder: Path) -> dict[str, Path]:
    """Return the data files that some text names. A name with no dot counts only in quotes."""

    def is_named(name: str) -> bool:
        edges = (r"(?<![\w./-])(\./)?", r"(?![\w-]|\.\w)") if "." in name else ("['\"`]",) * 2
        return bool(re.search(re.escape(name).join(edges), text))

    return {name: path for name, path in data_files(folder).items() if is_named(name)}


def carrying_data(code: str, folder: Path) -> str:
    """Return the code with the data files that it opens written in, so that it runs anywhere."""
    files = named_in(code, folder)

    class Carries(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            name = node.value.removeprefix("./") if isinstance(node.value, str) else ""
            if name not in files:
                return node
            return ast.parse(f"carried_file({_zipped(files[name])!r})", mode="eval").body

        def visit_Call(self, node: ast.Call) -> ast.AST:
            is_path = ast.unparse(node.func) in ("Path", "pathlib.Path") and len(node.args) == 1
            if is_path and isinstance(name := node.args[0], ast.Constant):
                return carried if (carried := self.visit_Constant(name)) is not name else node
            return self.generic_visit(node)

    return ast.unparse(Carries().visit(ast.parse(code))) if files else code


def _zipped(path: Path) -> str:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("data"), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return base64.b64encode(buffer.getvalue()).decode()
