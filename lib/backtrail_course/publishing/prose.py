"""The texts under pages/."""

import re
from pathlib import Path
from string import Template

HERE = Path(__file__).parent


def page(name: str | Path, **values: object) -> str:
    """A file of pages/, or one named in full, with each `$key` filled in."""
    return Template((HERE / "pages" / name).read_text(encoding="utf-8")).substitute(values)


def without_notebook_advice(text: str, is_live: bool) -> str:
    """A built-in lesson's prose, less the instructions that do not hold on a page."""
    text = re.sub(r"Double-click\s+the\s+cell\s+below\s+and\s+answer", "Answer", text)
    on_the_page = page("running-cells.md").strip() if is_live else ""
    return re.sub(r"(?m)^Click a code cell and press \*\*Shift\+Enter.*(\n.+)*", on_the_page, text)
