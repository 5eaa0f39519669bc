"""`backtrail handout`: the release notebooks, the kit, a start page and the plain files."""

import re
from pathlib import Path

from backtrail_course.building.release import notebook_path, student_copy
from backtrail_course.chapters import lessons
from backtrail_course.course import SETTINGS_FILE, Course, open_course
from backtrail_course.errors import UserError
from backtrail_course.publishing.kit import kit_project
from backtrail_course.publishing.plain import PLAIN_FILES, plain_file
from backtrail_course.publishing.prose import page, title
from backtrail_course.publishing.writing import (
    Files,
    files_under,
    require_usable,
    write_folder_and_zip,
)

KIT = "kit"
_MASTER_MARKER = re.compile(rb"(###|===) BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def write_handout(folder: Path) -> None:
    require_usable(folder)
    if Path(SETTINGS_FILE).is_file():
        notebooks, origin = _released(open_course(), folder), "this course's release folder"
    else:
        notebooks, origin = student_notebooks(), "the lessons"
    archive = write_folder_and_zip(folder, handout(notebooks))
    print(f"Wrote {folder} and {archive}, with the notebooks of {origin}.")


def student_notebooks() -> Files:
    return {
        notebook_path(Path(), each.id).as_posix(): student_copy(each).encode() for each in lessons()
    }


def handout(notebooks: Files) -> Files:
    """Everything that goes with a release tree."""
    chapters = sorted({name.partition("/")[0] for name in notebooks})
    known = {each.id: each for each in lessons() if each.id in chapters}
    plain = {
        f"{chapter}/{name}": plain_file(known[chapter]).encode()
        for chapter, name in PLAIN_FILES.items()
        if chapter in known
    }
    kit = {f"{KIT}/{name}": data for name, data in kit_project().items()}
    rows = [f"| `{name}` | {title(known[name]) if name in known else ''} |" for name in chapters]
    start = page("handout.md", install=page("install.md").strip(), chapters="\n".join(rows))
    if plain:
        listing = "\n".join(f"- `{name}`" for name in plain)
        start += "\n" + page("without-jupyter.md", files=listing)
    return {"README.md": start.encode(), **kit, **plain, **notebooks}


def _released(course: Course, destination: Path) -> Files:
    tree = course.folder("release", "any").parent
    for kept_apart in (tree, course.folder("source", "any").parent):
        if destination.resolve().is_relative_to(kept_apart.resolve()):
            raise UserError(f"nbgrader would take {destination} for a chapter: name another folder")
    files = {name: data for name, data in files_under(tree).items() if "/" in name}
    chapters = {name.partition("/")[0] for name in files}
    if not files:
        raise UserError("nothing is released yet: run nbgrader generate_assignment CHAPTER")
    if KIT in chapters:
        raise UserError(f"the handout needs the name {KIT!r} for itself: rename that assignment")
    for name, data in files.items():
        if _MASTER_MARKER.search(data):
            raise UserError(
                f"{tree.name}/{name} still holds a solution or a hidden test: "
                "remove it, or make it anew with nbgrader generate_assignment CHAPTER --force"
            )
    if left_out := sorted(set(course.assignments()) - chapters):
        print(f"Not released, so left out: {', '.join(left_out)}")
    return files
