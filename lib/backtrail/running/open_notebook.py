"""The cells of the notebook that is open in a kernel: as saved, with those that were run since."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from backtrail.running.beginning import find_beginning
from backtrail.running.cells import Cell, Unreadable, read_cells
from backtrail.running.ipython_shell import cells_run, current_shell


class OpenNotebook(NamedTuple):
    cells: list[Cell]
    is_whole: bool = True  # or else they are only those that have been run
    has_unsaved: bool = False


_chapter_id = ""
_runs: dict[str, tuple[Cell, int | None]] = {}  # by id or else source: with `_saved_at` by then


def follow_cells(chapter_id: str) -> None:
    """Note each cell that is run from now on in IPython. Anywhere else, do nothing."""
    global _chapter_id
    if not (shell := current_shell()):
        return
    if _note_run not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _note_run)
        _runs.clear()
        _runs.update({each: (Cell("code", each), None) for each in cells_run(shell)})
    elif chapter_id != _chapter_id:
        _runs.clear()
    _chapter_id = chapter_id


def _note_run(info: Any) -> None:
    if info.store_history:
        name = getattr(info, "cell_id", None) or ""
        _runs.pop(info.raw_cell, None)  # with no id, the latest run says where it stands
        _runs[name or info.raw_cell] = Cell("code", info.raw_cell, jupyter_id=name), _saved_at()


def note_edit(cell_id: str, source: str) -> None:
    """Note what a widget has written in a cell, just as if the cell had been run."""
    _runs[cell_id] = Cell("code", source, jupyter_id=cell_id), _saved_at()


def _path() -> Path:
    return Path(os.environ.get("JPY_SESSION_NAME", ""))  # set by Jupyter's server


def _saved_at() -> int | None:
    return _path().stat().st_mtime_ns if _path().is_file() else None


def open_notebook(shell: Any) -> OpenNotebook:
    """Return the cells. Where the saved file is not to be had, they are only those that ran."""
    if shell is not current_shell() or not _chapter_id:
        return OpenNotebook([Cell("code", each) for each in cells_run(shell)])
    if not (cells := _saved_cells()):
        return OpenNotebook([cell for cell, _ in _runs.values()], is_whole=False)
    saved, saved_at = list(cells), _saved_at()
    places = {cell.jupyter_id: at for at, cell in enumerate(cells) if cell.jupyter_id}
    for cell in (cell for cell, then in _runs.values() if then == saved_at):
        if (at := places.get(cell.jupyter_id)) is not None:
            cells[at] = cells[at]._replace(kind="code", source=cell.source)
        elif cell.source and all(cell.source != each.source for each in saved):
            cells.append(cell)
    return OpenNotebook(cells, has_unsaved=cells != saved)


def _saved_cells() -> list[Cell]:
    with suppress(OSError, Unreadable):
        cells = read_cells(_path())
        begun = find_beginning(cell.source for cell in cells if cell.kind == "code")
        # A kernel that another notebook started has that one's name.
        return cells if begun and begun.chapter_id == _chapter_id else []
    return []
