"""The lessons' still pictures show what the lessons say, and need no drawing library."""

import ast
import re
import sys

import pytest

import backtrail
from backtrail import catalog
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.chapters.ch04_tutorial import pictures as tutorial
from backtrail_course.chapters.ch06_counting import pictures as counting
from backtrail_course.chapters.ch08_general_solvers import pictures as general

SHOWN = [(e.id, name) for e in lessons() for name in re.findall(r'picture\("(.*)"\)', e.text)]


def literal(name):
    text = lesson("08-general-solvers").text
    return ast.literal_eval(re.search(rf"^{name} = (.*?^[]}}])", text, re.M | re.S)[1])


@pytest.mark.parametrize(("chapter", "name"), SHOWN)
def test_it_shows_with_alt_text_and_no_drawing_library(chapter, name, monkeypatch):
    monkeypatch.setattr(catalog, "_current", catalog.chapter(chapter))
    for library in ("PIL", "matplotlib"):
        monkeypatch.setitem(sys.modules, library, None)
    picture = backtrail.picture(name).item
    bundle = picture._repr_mimebundle_()
    assert picture.png.startswith(b"\x89PNG") and len(picture.alt) > 50
    assert bundle["text/html"].startswith(f'<img alt="{picture.alt[:20]}')


def test_the_map_and_the_pieces_are_the_lessons():
    borders, at = [set() for _ in range(20)], general.REGION_AT
    for (row, col), region in at.items():
        around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        borders[region] |= {at.get(cell, region) for cell in around} - {region}
    assert list(map(sorted, borders)) == literal("twenty_regions")
    assert literal("pentominoes") == general.PENTOMINOES


def test_each_walk_avoids_itself_and_has_the_children_of_its_caption():
    for children, walk in counting.WALKS.items():
        points = counting.points_of(*walk)
        onward = {counting.points_of(points[-1], step)[1] for step in counting.STEPS}
        assert len(set(points)) == len(points) and len(onward - set(points)) == children


def test_the_nonogram_is_a_heart():
    rows = ["".join(".#"[cell] for cell in row) for row in tutorial.solve_nonogram(*tutorial.HEART)]
    assert rows == [".#.#.", "#####", "#####", ".###.", "..#.."]
