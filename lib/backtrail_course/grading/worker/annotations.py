"""Forgive an annotation that cannot be evaluated yet, as Python 3.14 does."""

import ast
import builtins
import sys
from collections.abc import Callable


def forgive_annotations(tree: ast.Module) -> None:
    """Make each annotation its value or, failing that, its text."""
    imports = (each for each in tree.body if isinstance(each, ast.ImportFrom))
    futures = {a.name for each in imports if each.module == "__future__" for a in each.names}
    if sys.version_info >= (3, 14) or "annotations" in futures:
        return
    vars(builtins)["__annotation__"] = _value_or_text
    for node in list(ast.walk(tree)):
        for field in ("annotation", "returns"):
            if (old := getattr(node, field, None)) and not isinstance(old, ast.Starred):
                text = ast.unparse(old)
                new = ast.parse(f"__annotation__(lambda: ({text}), {text!r})", mode="eval").body
                for part in ast.walk(new):
                    ast.copy_location(part, old)
                setattr(node, field, new)


def _value_or_text(evaluate: Callable[[], object], text: str) -> object:
    try:
        return evaluate()  # a test may look at `__annotations__`
    except Exception:
        return text
