"""The theme on a page of an instructor's own. test_site.py tries it on the whole book."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from backtrail_course.building.writing import files_under, write_folder
from backtrail_course.publishing import site
from paper import Printout

MATHS = r"""# Maths

There are $n^2$ cells, and $\nosuchcommand{<b>}$ costs $5 or $10.

$$\sum_{k=0}^n \binom{n}{k} = 2^n$$
"""
WIDE = [f"word{n}" for n in range(80)]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    table = f"|{'|'.join(WIDE[:20])}|\n{'|-' * 20}|\n{'|1' * 20}|"
    output = new_output("stream", text="_".join(WIDE))
    cells = [
        *map(new_markdown_cell, [MATHS, table]),
        new_code_cell(" + ".join(WIDE), outputs=[output]),
    ]
    lesson = nbformat.writes(
        new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    ).encode()
    folder = tmp_path_factory.mktemp("theme")
    write_folder(folder, site._sphinx(files_under(site.HERE / "theme") | {"index.ipynb": lesson}))
    return (folder / "index.html").as_uri()


def test_wide_code_output_and_tables_are_printed_whole(page, address):
    page.goto(address)
    printed = Printout(page)
    assert [
        sign for sign in ("+", "_", "") if sign.join(WIDE[: 80 if sign else 20]) not in printed
    ] == []
    assert printed.words_in_the_margins() == [] and len(printed.sheets) == 1


def test_maths_is_drawn_and_prices_are_not(page, address):
    page.goto(address)
    assert page.locator("math").count() == 2
    base, power = (part.bounding_box() for part in page.locator("p math msup > *").all())
    assert power["y"] < base["y"]
    assert r"and \nosuchcommand{<b>} costs $5 or $10." in page.inner_text("article")
    assert all(url.startswith("file:") for url in page.requested)
