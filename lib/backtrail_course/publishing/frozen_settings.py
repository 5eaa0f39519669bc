"""Put the controls of `explore` on a page, and what their settings show in files beside it."""

import json
from collections.abc import Iterator, Sequence
from html import escape

from nbformat import NotebookNode

from backtrail_course.building.writing import Files, digest, files_under
from backtrail_course.publishing.book_kernel import CHOICES, FROZEN
from backtrail_course.publishing.prose import HERE

FREEZING = """\
# Store each setting of the controls in the cell that begins: {opening}
__import__("backtrail_course.publishing.book_kernel").publishing.book_kernel.freeze_settings({live})
"""
_READ_ONLY = b"""
html_css_files += ["read_only.css"]
html_js_files += [("read_only.js", {"defer": "defer"})]
"""


def freeze(shown: Sequence[NotebookNode], frozen: Sequence[NotebookNode], files: Files) -> str:
    """Add a file for each set of controls that a cell has `shown`, and note its address there.

    `frozen` are the outputs of `freeze_settings`. Return what the author should be told, or "".
    """
    controls, results = list(_forms(shown, CHOICES)), list(_forms(frozen, FROZEN))
    if not controls:
        return ""
    if not len(controls) == len(results) == len(frozen):
        return "its settings are not stored, since it shows something that the kit did not make"
    for choices, result in zip(controls, results, strict=True):
        # A script, since a page that is opened from disk may load nothing else.
        settings = json.dumps(result["settings"], separators=(",", ":"))
        script = f"document.currentScript.settings = {settings};\n".encode()
        choices["frozen"] = f"settings/{digest(script)}.js"
        files[choices["frozen"]] = script
    stored, wanted = sum(len(r["settings"]) for r in results), sum(r["of"] for r in results)
    return f"only {stored:,} of its {wanted:,} settings are stored" if stored < wanted else ""


def with_controls(output: NotebookNode, is_solved: bool) -> str:
    """Return an output's HTML, in the element that tells a page's script of any controls."""
    fragment = str(output.data["text/html"])
    if CHOICES not in output.data:
        return fragment
    choices = escape(json.dumps(output.data[CHOICES]))
    solved = " data-solved" if is_solved else ""
    return f'<div class="book-setting" data-choices="{choices}"{solved}>{fragment}</div>'


def with_read_only_controls(theme: Files) -> Files:
    """Return Sphinx's theme, with what `npm run bundle` wrote for a book that is built without."""
    added = files_under(HERE / "bundles", "static/")
    return {**theme, **added, "conf.py": theme["conf.py"] + _READ_ONLY}


def _forms(outputs: Sequence[NotebookNode], kind: str) -> Iterator[NotebookNode]:
    return (each.data[kind] for each in outputs if kind in each.get("data", {}))
