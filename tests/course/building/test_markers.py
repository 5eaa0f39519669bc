"""What an author meant to hide is hidden, or else the build refuses."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.authoring.answer_cell import answer_cell, cleared
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.cell_roles import graded
from backtrail_course.building.master import master
from backtrail_course.building.release import release
from backtrail_course.errors import UserError


def released(begin, end):
    source = f"shown = 1\n{begin}\nsecret = 2\n{end}"
    is_answer = "sol" in begin.lower()
    cell = graded(new_code_cell(source), "a", None if is_answer else 1, is_answer)
    kernel = {"kernelspec": {"name": "python3", "display_name": "", "language": "python"}}
    return release(new_notebook(cells=[cell], metadata=kernel)).cells[0].source


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"),
        ("#begin_hidden_tests", "### END  HIDEN TESTS ###"),
        ("### START HIDDEN", "### END HIDDEN"),
        ("### HIDDEN TESTS BEGIN", "# End of hidden tests"),
        ("### BEGIN SOLUTOIN", "### END SOLUTION"),
        ("### BEGIN-SOLUTIONS", "### END-SOLUTIONS"),
    ],
)
def test_a_misspelt_marker_is_read_as_meant(begin, end):
    assert "shown" in released(begin, end) and "secret" not in released(begin, end)


@pytest.mark.parametrize("pair", [("### BEGIN HIDDEN TEST", ""), ("# ssh", "### END HIDDEN TESTS")])
def test_a_marker_with_no_partner_is_refused(pair):
    with pytest.raises(ValueError, match="has no partner"):
        released(*pair)


def test_an_exercise_may_misspell_its_markers_too(tmp_path):
    code = "def f():\n    shown = 1\n    # begin solutions\n    return 2\n    # end solutions\n"
    (path := tmp_path / "f.py").write_text(code)
    starter = cleared(answer_cell(path, "f", []).marked)
    assert "shown" in starter and "return 2" not in starter


def exam(tmp_path, text):
    (path := tmp_path / "lessons/final.md").parent.mkdir()
    path.write_text(f"---\nexam: true\n---\n# Final\n\n{text}\n")
    return "\n".join(cell.source for cell in release(master(Lesson("final", path))).cells)


def test_an_exam_loses_its_comments_and_ticks_but_not_its_code(tmp_path):
    comments = "% secret\n\n> % secret\n\n[//]: # (secret)"
    code = "7 % 2\n\n```\n%time f()\n```\n\n~~~\n%who\n~~~"
    question = "```{question}\nWhich?\n- [ ] one\nsecret\n- [X] two\nsecret\n```"
    text = exam(tmp_path, f"{comments}\n\n{code}\n\n{question}")
    assert "secret" not in text and code in text and "- one\n\n- two" in text


@pytest.mark.parametrize(
    "text",
    [
        "```{dropdown} Answer\nb\n```",
        ":::{toggle}\nb\n:::",
        "```{admonition} Answer\n:class: tip, dropdown\nb\n```",
        "```{code-cell}\n:tags: [hide-input]\nb = 1\n```",
        '+++ {"tags": ["remove-cell"]}\n\nb',
    ],
)
def test_an_exam_refuses_what_is_only_folded_or_hidden(tmp_path, text):
    with pytest.raises(UserError, match="in an exam: take it out"):
        exam(tmp_path, text)
