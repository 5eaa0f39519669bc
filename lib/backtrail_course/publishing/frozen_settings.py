"""Put the controls of `explore` on a page, and what their settings show in files beside it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from nbformat import NotebookNode

from backtrail_course.building.kernel_run import error_in
from backtrail_course.building.writing import Files, digest, files_under
from backtrail_course.publishing.book_kernel import CHOICES, FROZEN
from backtrail_course.publishing.cell_needs import Needs
from backtrail_course.publishing.prose import HERE

_FREEZING = """\
# Store each setting of the controls in the cell that begins {opening}.
__import__("backtrail_course.publishing.book_kernel").publishing.book_kernel.freeze_settings({live})
"""
_READ_ONLY = b"""
html_css_files += ["read_only.css"]
html_js_files += [("read_only.js", {"defer": "defer"})]
"""


@dataclass
class Freezer:
    """Stores the settings of one notebook's controls."""

    cells: Sequence[NotebookNode]
    needs: Mapping[int, Needs]  # of the cells whose settings may be published
    files: Files = field(default_factory=dict)  # by address

    def code_after(self, cell: NotebookNode, is_live: bool) -> str:
        """Return the code to run after the cell, or "" if there is nothing to store."""
        needs = next((each for at, each in self.needs.items() if self.cells[at] is cell), None)
        if not needs or (needs.answers and not needs.is_solved):
            return ""
        run = [cell, *(self.cells[at] for at in needs.cells)]
        may_explore = any("explore" in each.source for each in run)
        return _FREEZING.format(opening=_opening(cell), live=is_live) if may_explore else ""

    def store(self, cell: NotebookNode, outputs: Sequence[NotebookNode]) -> str:
        """Keep the `outputs` of that code, and return what the author should be told, or ""."""
        controls, results = list(_forms(cell.outputs, CHOICES)), list(_forms(outputs, FROZEN))
        if not (controls and outputs):
            return ""
        which = f"the cell that begins {_opening(cell)}"
        if not len(controls) == len(results) == len(outputs):
            cause = error_in(outputs) or "it displays something by other means than the kit's"
            return f"no setting is stored for {which}: {cause}"
        for choices, result in zip(controls, results, strict=True):
            # A script, since a page that is opened from disk may load nothing else.
            settings = json.dumps(result["settings"], separators=(",", ":"))
            script = f"document.currentScript.settings = {settings};\n".encode()
            choices["frozen"] = f"settings/{digest(script)}.js"
            self.files[choices["frozen"]] = script
        kept, every = sum(len(r["settings"]) for r in results), sum(r["of"] for r in results)
        return f"only {kept:,} of {every:,} settings are stored for {which}" if kept < every else ""

    @property
    def has_left_out(self) -> bool:
        """Return whether a cell has shown controls whose settings were not even tried."""
        shown = (cell for cell in self.cells if any(_forms(cell.get("outputs", []), CHOICES)))
        return not all(self.code_after(cell, is_live=True) for cell in shown)


def with_controls(output: NotebookNode, is_solved: bool) -> str:
    """Return an output's HTML, in the element that tells a page's script of any controls."""
    fragment = str(output.data["text/html"])
    if CHOICES not in output.data:
        return fragment
    choices = escape(json.dumps(output.data[CHOICES]))
    solved = " data-solved" if is_solved else ""
    return f'<div class="book-setting" data-choices="{choices}"{solved}>{fragment}</div>'


def with_read_only_controls(theme: Files) -> Files:
    """Return Sphinx's theme, with the committed bundles that a book without npm needs."""
    added = files_under(HERE / "bundles", "static/")
    return {**theme, **added, "conf.py": theme["conf.py"] + _READ_ONLY}


def _forms(outputs: Sequence[NotebookNode], kind: str) -> Iterator[NotebookNode]:
    return (each.data[kind] for each in outputs if kind in each.get("data", {}))


def _opening(cell: NotebookNode) -> str:
    return repr(cell.source.strip().partition("\n")[0][:60])
