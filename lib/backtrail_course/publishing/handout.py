"""`backtrail handout`: the release notebooks, the kit, a start page and the plain files."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from backtrail_course.building.kit import kit_wheel
from backtrail_course.building.plain_file import plain_file, plain_name
from backtrail_course.building.plain_main import PYTHON
from backtrail_course.building.released import title
from backtrail_course.building.writing import Files, require_usable, write_folder_and_zip
from backtrail_course.publishing.assignments import Assignment, chosen_assignments
from backtrail_course.publishing.prose import page


def write_handout(folder: Path, only: Sequence[str] = ()) -> None:
    require_usable(folder)
    assignments = chosen_assignments(folder, only)
    archive = write_folder_and_zip(folder, handout(assignments))
    print(f"Wrote {folder} and {archive}, with {', '.join(each.name for each in assignments)}.")


def handout(assignments: Sequence[Assignment]) -> Files:
    wheel, content = kit_wheel()
    files = {wheel: content, "requirements.txt": f"./{wheel}\njupyterlab>=4.4\n".encode()}
    rows = []
    for each in assignments:
        for file, notebook in each.notebooks.items():
            if name := plain_name(notebook):
                files[f"{each.name}/{name}"] = plain_file(notebook, file).encode()
        files |= {f"{each.name}/{name}": data for name, data in each.files.items()}
        titles = "; ".join(filter(None, map(title, each.notebooks.values()))).replace("|", r"\|")
        rows.append(f"| `{each.name}` | {titles} |")
    start = page("handout.md", install=page("install.md").strip(), chapters="\n".join(rows))
    return {"README.md": f"{start}\n{without_jupyter(assignments)}".encode(), **files}


def without_jupyter(assignments: Sequence[Assignment]) -> str:
    """The section that gives each plain file's command, if there are any."""
    listing = "\n".join(
        f"{PYTHON} {shlex.quote(f'{each.name}/{name}')} all"
        for each in assignments
        for name in filter(None, map(plain_name, each.notebooks.values()))
    )
    return listing and page("without-jupyter.md", commands=listing)
