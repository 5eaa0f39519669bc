"""The theme on a page of an instructor's own. test_site.py tries it on the whole book."""

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from backtrail_course.building.writing import files_under, write_folder
from backtrail_course.publishing import site

MATHS = r"""# Maths

There are $n^2$ cells, and $\nosuchcommand{<b>}$ costs $5 or $10.

$$\sum_{k=0}^n \binom{n}{k} = 2^n$$
"""


def test_maths_is_drawn_and_prices_are_not(page, tmp_path):
    lesson = nbformat.writes(new_notebook(cells=[new_markdown_cell(MATHS)])).encode()
    write_folder(tmp_path, site._sphinx(files_under(site.HERE / "theme") | {"index.ipynb": lesson}))
    page.goto((tmp_path / "index.html").as_uri())
    assert page.locator("math").count() == 2
    base, power = (part.bounding_box() for part in page.locator("p math msup > *").all())
    assert power["y"] < base["y"]
    assert r"and \nosuchcommand{<b>} costs $5 or $10." in page.inner_text("article")
    assert all(url.startswith("file:") for url in page.requested)
