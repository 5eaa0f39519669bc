"""What several commands print."""

from collections.abc import Iterable
from pathlib import Path

from backtrail_course.errors import UserError
from backtrail_course.wording import printable


def print_list(heading: str, lines: Iterable[str]) -> None:
    if listed := [f"  {printable(line)}" for line in lines]:
        print(f"{heading} ({len(listed)}):", *listed, sep="\n")


def require_files(*paths: Path | None) -> None:
    for path in paths:
        if path and not path.exists():
            raise UserError(f"there is no file {path}")
