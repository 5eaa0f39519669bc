"""A released notebook's exercises as one Python file that checks itself, with nothing installed."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

from nbformat import NotebookNode

from backtrail import catalog
from backtrail.core.tasks import Chapter, Unknown
from backtrail.running.beginning import Beginning
from backtrail.running.statements import is_definition, lesson_code, names_in, split
from backtrail.views.player.assets import deflate
from backtrail_course.authoring.definitions import names_bound
from backtrail_course.building.cell_roles import grade_id, role_of
from backtrail_course.building.kit import kit_package
from backtrail_course.building.plain_main import ASSIGNMENT, PYTHON, selections
from backtrail_course.building.release_steps import ShowGivenPoints
from backtrail_course.building.released import beginning_of, chapter_behind, title, up_to_date
from backtrail_course.errors import UserError

HERE = Path(__file__).parent
WIDTH = 98
RULE = "# " + "=" * WIDTH
_MOVING = """

if __name__ == "__main__":  # the data files lie beside this one
    import os

    os.chdir(os.path.dirname(__file__) or ".")"""
_STAND_IN = """\
class written:
    def answer(name, text):
        \"""Do nothing: the checker and the grader read the answers below as text.\""\""""
_ON_A_SEARCH = (
    "Do this search by hand. Type your student id after `id:` below, and run `{command}` to "
    "see your puzzle and how to type your moves."
)
# An editor that saves in an old encoding would turn these into bytes that Python refuses.
_ASCII = str.maketrans({"−": "-", "×": "x", "…": "...", "≤": "<=", "≥": ">=", "²": "^2"})


def plain_name(notebook: NotebookNode) -> str:
    """Return what the notebook's plain file is called, or "" if it has none."""
    notebook = up_to_date(notebook)
    name = str(notebook.metadata.get("backtrail", {}).get("plain_file", ""))
    if name and not re.fullmatch(r"[\w-]+\.py", name):
        raise UserError(f"plain_file should be a name like answers.py, not {name!r}")
    return name if name and _chapter(notebook).tasks else ""


def plain_file(notebook: NotebookNode, notebook_name: str) -> str:
    notebook, _ = ShowGivenPoints().preprocess(up_to_date(notebook), {})
    chapter, command = _chapter(notebook), f"{PYTHON} {plain_name(notebook)}"
    lesson = chapter_behind(notebook)
    notes = lesson.folder.glob("plain_file.md") if lesson else []
    tasks = [
        _task(notebook, name, f"{command} {number}")
        for number, name in enumerate(chapter.tasks, start=1)
    ]
    lines = re.findall(".{1,96}", deflate(_checker(chapter)))
    return Template((HERE / "plain_file.py.txt").read_text(encoding="utf-8")).substitute(
        title=re.sub(r'[\\"]', r"\\\g<0>", title(notebook) or chapter.id),
        usage=_usage(chapter, command),
        notebook=notebook_name,
        notes="".join(f"\n\n{path.read_text(encoding='utf-8').strip()}" for path in notes),
        tasks="\n\n\n".join(
            [*_helpers(notebook, chapter), *tasks, *_questions(notebook, chapter, command)]
        ),
        moving=_MOVING if notebook.metadata.get("backtrail", {}).get("data") else "",
        rule=RULE,
        # Indented, so that no line of it looks like a statement to a reader of damaged files.
        packed=textwrap.indent("\n".join(lines), "    "),
    )


def _chapter(notebook: NotebookNode) -> Chapter:
    """Return the tasks that still have an answer cell and a check, in the notebook's order."""
    begun = beginning_of(notebook) or Beginning("")
    try:
        whole = catalog.chapter_of(*begun)
    except Unknown:
        where = notebook.metadata.backtrail.get("chapter", "a notebook")
        raise UserError(f"{where}: its plain file needs the backtrail.begin line back") from None
    ids, known = list(map(grade_id, notebook.cells)), whole.tasks
    tasks = {name: known[name] for name in ids if name in known and f"{name}-check" in ids}
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    provided, _ = lesson_code(code)
    return Chapter(begun.chapter_id, tasks, provided, [], questions=whole.questions)


def _usage(chapter: Chapter, command: str) -> str:
    choices = selections(chapter)
    words = {"1": f"{choices['1'][0]}; give any tasks' numbers, or their functions' names"}
    if {"core", "extra"} <= choices.keys():
        words |= {"core": "all but the optional tasks; the default", "extra": "the optional tasks"}
    words["all"] = "every task"
    return "\n".join(f"    {command} {word:7} {meaning}" for word, meaning in words.items())


def _sources(notebook: NotebookNode, name: str, *roles: str) -> list[str]:
    wanted = [(name, role) for role in roles]
    return [cell.source for cell in notebook.cells if role_of(cell) in wanted]


def _task(notebook: NotebookNode, name: str, command: str) -> str:
    shown = _sources(notebook, name, "statement", "examples")
    comments = _as_comments("\n\n".join(text.partition("<details")[0].strip() for text in shown))
    starter = next(cell.source for cell in notebook.cells if grade_id(cell) == name)
    banner = f"{RULE}\n# {name}    (to check it: {command})\n{RULE}"
    return f"{banner}\n{comments.translate(_ASCII)}\n\n{starter.rstrip()}"


def _questions(notebook: NotebookNode, chapter: Chapter, command: str) -> Iterator[str]:
    """Yield each question with points, and its blank answer."""
    if chapter.questions:
        yield _STAND_IN
    for name, question in chapter.questions.items():
        shown = "".join(_sources(notebook, name, "statement"))
        if question.pool:
            heading, _, *rule = shown.split("\n\n")
            shown = "\n\n".join([heading, _ON_A_SEARCH.format(command=command), *rule])
        else:
            shown += "\n\nType your letter between the two lines below."
        blank = "".join(_sources(notebook, name, "response")).replace("backtrail.", "written.", 1)
        yield f"{RULE}\n# {name}\n{RULE}\n{_as_comments(shown).translate(_ASCII)}\n\n{blank}"


def _helpers(notebook: NotebookNode, chapter: Chapter) -> Iterator[str]:
    """Return the lesson's definitions that a starter uses, or that a statement names."""
    starters = [text for name in chapter.tasks for text in _sources(notebook, name, "answer")]
    used = {name for text in starters for each in split(text) for name in names_in(each, ast.Load)}
    prose = [text for name in chapter.tasks for text in _sources(notebook, name, "statement")]
    named = set(re.findall(r"`(\w+)", " ".join(prose))) - {"check", "trace", "watch"}
    cells = [c for c in notebook.cells if c.cell_type == "code" and not grade_id(c)]
    found = []
    for each in reversed([each for cell in cells for each in split(cell.source)]):
        if not isinstance(each.tree, SyntaxError) and is_definition(each.tree):
            wanted = used if isinstance(each.tree, ast.Assign | ast.AnnAssign) else used | named
            if names_bound(each.tree) & wanted and "backtrail" not in each.text:
                found.append(each.text)
                used |= names_in(each, ast.Load)
    return reversed(found)


def _as_comments(markdown: str) -> str:
    blocks = []
    for block in re.findall(r"^```.*?^```$|^[^\n].*?(?=\n\n|\n```|\Z)", markdown, re.M | re.S):
        if block.startswith("```"):
            blocks.append(textwrap.indent("\n".join(block.split("\n")[1:-1]), "    "))
            continue
        text = re.sub(r"(?<![\w*])(\*\*?)(?=[\w`])(.+?)(?<=\S)\1(?!\w)", r"\2", block, flags=re.S)
        text = re.sub(r"\A#+ ", "", text)
        is_laid_out = re.search(r"^(\||[-*] |\d+\. |  )", text, re.M)
        blocks.append(text if is_laid_out else textwrap.fill(text, WIDTH, break_on_hyphens=False))
    return "\n".join(f"# {line}".rstrip() for line in "\n\n".join(blocks).splitlines())


def _checker(chapter: Chapter) -> dict[str, str]:
    """Return the kit's Python, with these tasks' visible cases and a command line."""
    files = {name: data.decode() for name, data in kit_package().items() if name.endswith(".py")}
    begin = Beginning(chapter.id, checks=catalog.packed(chapter)).call
    files[ASSIGNMENT.name] = json.dumps({"cells": [{"cell_type": "code", "source": begin}]})
    return {**files, "plain_main.py": (HERE / "plain_main.py").read_text(encoding="utf-8")}
