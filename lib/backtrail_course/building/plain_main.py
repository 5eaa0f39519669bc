"""The command line of a plain file. It travels inside that file, so it may use only the kit."""

import argparse
from pathlib import Path

from backtrail import catalog
from backtrail.core.tasks import Chapter
from backtrail.running.beginning import find_beginning
from backtrail.running.cells import Unreadable, read_cells
from backtrail.terminal import check_file

ASSIGNMENT = Path(__file__).with_name("assignment.ipynb")  # one cell, which carries the checks
PYTHON = "python3"  # macOS and most Linux systems have no `python`


def selections(chapter: Chapter) -> dict[str, list[str]]:
    """Return the tasks that each word of the command line stands for."""
    tasks = chapter.tasks
    groups = {
        "core": [name for name, task in tasks.items() if not task.optional],
        "extra": [name for name, task in tasks.items() if task.optional],
        "all": list(tasks),
    }
    numbers = {str(number): [name] for number, name in enumerate(tasks, start=1)}
    by_name = {name: [name] for name in tasks}
    return {word: names for word, names in (numbers | groups | by_name).items() if names}


def main(file: str) -> int:
    beginning = find_beginning(cell.source for cell in read_cells(ASSIGNMENT))
    assert beginning
    choices = selections(catalog.chapter_of(*beginning))
    usual = "core" if "core" in choices else "all"
    parser = argparse.ArgumentParser(
        prog=f"{PYTHON} {Path(file).name}",
        description="Check your answers. Exits 0 if they pass, 1 if not, 2 on a wrong argument.",
    )
    known = ", ".join(choices)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"{known}; {usual} by default")
    words = parser.parse_args().tasks or [usual]
    for word in words:
        if word not in choices:
            parser.error(f"there is no task {word!r}, only: {known}")
    names = list(dict.fromkeys(name for word in words for name in choices[word]))
    try:
        return check_file(Path(file), names, str(ASSIGNMENT))
    except Unreadable as error:
        parser.error(str(error))
