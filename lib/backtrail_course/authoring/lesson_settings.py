"""Read the settings at the top of a lesson.

A line that reads as a setting either takes effect or is refused, and is never taken for prose:
an exam whose `exam: true` was passed over would be published.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from backtrail_course.authoring.locations import error_at, suggestion

_BLOCK = re.compile(r"\A\s*---[ \t]*$.*?(?=^---[ \t]*$)", re.M | re.S)
_JUPYTEXTS = ("jupytext", "kernelspec")
_SETTING = re.compile(
    r"""^[^\w\n]* (
        (?i: (exam|hints|comments) \W? \ *:[^\w\n]* (true|false|yes|no|on|off) )
        | [a-z_]+ \ *[:=]\ * (true|false)  # misspelt too, or written as TOML
        | visible: \ * (all|examples)
        | plain_file: .*
        | points: [\s{]* [\w-]+: \ * \d .*
    ) [^\w\n]* (\#.*)? $""",
    re.M | re.X,
)
_CODE = re.compile(r"^(`{3,})(?!ya?ml|toml)[\w{].*?^\1$", re.M | re.S)


@dataclass(frozen=True)
class LessonSettings:
    exam: bool = False  # published only when it is named, and with no answer to open
    hints: bool = True  # but an exam has none unless it asks
    comments: bool = True  # the starters' guiding comments
    visible: str = "all"  # or "examples"
    plain_file: str = ""  # the name of a Python file that the handout has too
    points: dict[str, float] = field(default_factory=dict)  # by exercise, part or reflection


def settings_and_body(path: Path, text: str) -> tuple[LessonSettings, str]:
    """Return a lesson's settings, and the text below them."""
    block = _BLOCK.match(text)
    if not block and text.lstrip().startswith("---"):
        line = text.count("\n", 0, text.index("---")) + 1
        raise error_at(path, line, "the settings need a line of just --- above them, and one below")
    head, body = (block[0], text[block.end() + 3 :]) if block else ("", text)
    found: dict[str, Any] = {}
    for name, value, line in _entries(path, head):
        if cause := (f"{name} is set twice: keep one" if name in found else _fault(name, value)):
            raise error_at(path, line, cause)
        found[name] = value
    prose = _CODE.sub(lambda code: "\n" * code[0].count("\n"), body)
    if stray := _SETTING.search(prose):
        line = (head + prose[: stray.start()]).count("\n") + 1
        cause = "settings stand at the very top, above any title or comment, between two lines ---"
        raise error_at(path, line, f"{cause}. If this line is no setting, reword it")
    found.setdefault("hints", not found.get("exam"))
    return LessonSettings(**found), body


def _entries(path: Path, head: str) -> Iterator[tuple[str, Any, int]]:
    """Yield each setting's name, value and line. Loading a dictionary would hide repeats."""
    try:
        loader = yaml.SafeLoader(head.replace("---", "", 1))
        top = loader.get_single_node()
        if top and not isinstance(top, yaml.MappingNode):
            cause = "write each setting as name: value, with a space"
            raise error_at(path, top.start_mark.line + 1, cause)
        for key, node in top.value if top else []:
            line, value = key.start_mark.line + 1, loader.construct_object(node, deep=True)
            if key.value not in _JUPYTEXTS:
                yield str(key.value), value, line
            elif isinstance(value, dict) and (ours := value.keys() & vars(LessonSettings())):
                raise error_at(path, line, f"{min(ours)} is indented under {key.value}: outdent it")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise error_at(path, line, f"the settings cannot be read: {error.problem}") from None
    except yaml.YAMLError:
        raise error_at(path, 1, "the settings hold a control character: retype them") from None
    except ValueError as error:  # a date that does not exist
        raise error_at(path, 1, f"the settings cannot be read: {error}") from None


def _fault(name: str, value: Any) -> str:
    """Return what is wrong with a setting, or "" if nothing is."""
    usual = vars(LessonSettings())
    if name not in usual:
        return f"there is no setting {name}{suggestion(name, usual)}"
    if name == "visible" and value not in ("all", "examples"):
        return "visible should be all or examples"
    if name == "plain_file" and not re.fullmatch(r"[\w-]+\.py", str(value)):
        return "plain_file should be a name like answers.py"
    if name != "points":
        return "" if type(value) is type(usual[name]) else f"{name} should be true or false"
    if not isinstance(value, dict):
        return "under points, give each exercise a line, indented, like subset_sums: 10"
    for part, points in value.items():
        if type(points) not in (int, float) or not 0 <= points < 1e6:
            return f"the points of {part} should be a number, 0 or more"
    return ""
