"""Take the files out of a download, and out of the zips in it, within stated limits."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from backtrail.running.cells import Unreadable
from backtrail_course.errors import UserError
from backtrail_course.grading.submission import MOST_FILES, RECEIPTS
from backtrail_course.ledger.spelling import safe_name

MOST_DOWNLOAD_BYTES = 10 << 30
MOST_STUDENT_BYTES = 200 << 20
MOST_NESTING = 3
MOST_PATH_CHARACTERS = 500
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Entry(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]

    @property
    def parts(self) -> list[str]:
        return [part for part in re.split(r"[/\\]", self.name) if part not in ("", ".")]

    @property
    def leaves_folder(self) -> bool:
        return ".." in self.parts or re.match(r"[/\\]|[A-Za-z]:", self.name) is not None

    @property
    def is_litter(self) -> bool:
        return any(part[0] == "." or part.lower() in _LITTER for part in self.parts)


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """Lend the files of a zip or a folder."""
    if path.is_dir():
        found = (
            each for each in sorted(path.rglob("*")) if each.is_file() and not each.is_symlink()
        )
        names = {p: bytes(p.relative_to(path)).decode(errors="replace") for p in found}
        yield _within_limit(path, [Entry(names[p], p.stat().st_size, p.read_bytes) for p in names])
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UserError(f"{path.name} is cut short or not a zip: download it again") from None
    with archive:
        yield _within_limit(path, _entries(archive))


def _within_limit(path: Path, entries: list[Entry]) -> list[Entry]:
    if sum(entry.size for entry in entries) > MOST_DOWNLOAD_BYTES:
        raise UserError(f"{path.name} unpacks to more than {MOST_DOWNLOAD_BYTES >> 30} GB")
    return entries


def _entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            name = name.encode("cp437", "replace").decode("utf-8", "replace")
        if not name.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16):
            entries.append(Entry(name, info.file_size, partial(_read, archive, info)))
    return entries


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise Unreadable("it needs a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("its kind of compression cannot be held to a size")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE:
        raise Unreadable("it is damaged") from None


def unpack(entries: list[Entry]) -> tuple[dict[str, bytes], list[str]]:
    """Return one hand-in's files by path, with inner zips opened, and notes on what was refused."""
    unpacked = _Unpacked()
    try:
        unpacked.take(entries)
    except Unreadable as error:
        # With this file, grading lists the student as needing attention, and not as missing.
        notice = f"The hand-in is still in the download: {error}.\n"
        return {"REFUSED.txt": notice.encode()}, [f"refused: {error}"]
    unpacked.drop_checkpoints()
    return unpacked.files, unpacked.notes


@dataclass
class _Unpacked:
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    room: int = MOST_STUDENT_BYTES
    seen: int = 0  # files, the zips among them
    is_folder: dict[PurePosixPath, bool] = field(  # by path in lower case, as macOS compares them
        default_factory=lambda: dict.fromkeys(map(PurePosixPath, RECEIPTS), False)
    )

    def take(self, entries: list[Entry], depth: int = 0) -> None:
        """Add all of the entries, or raise Unreadable and add none."""
        if outside := [entry.name for entry in entries if entry.leaves_folder]:
            raise Unreadable(f"the path {outside[0][:80]} leaves the folder")
        entries = [entry for entry in entries if entry.parts and not entry.is_litter]
        size = sum(entry.size for entry in entries)
        if size > self.room:
            raise Unreadable(f"the hand-in passes {MOST_STUDENT_BYTES >> 20} MB unpacked")
        if self.seen + len(entries) > MOST_FILES:
            raise Unreadable(f"the hand-in passes {MOST_FILES} files")
        if any(
            len(entry.name.encode(errors="replace")) > MOST_PATH_CHARACTERS for entry in entries
        ):
            raise Unreadable(f"a path in it passes {MOST_PATH_CHARACTERS} bytes")
        self.room, self.seen = self.room - size, self.seen + len(entries)
        for entry, content in [(entry, entry.read()) for entry in entries]:
            path = PurePosixPath(*map(safe_name, entry.parts))
            if path.suffix.lower() != ".zip" or not self._unzip(path, content, depth):
                self._add(path, content)

    def _unzip(self, path: PurePosixPath, content: bytes, depth: int) -> bool:
        try:
            if depth >= MOST_NESTING:
                raise Unreadable(f"zips are nested more than {MOST_NESTING} deep")
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self.take(_entries(archive), depth + 1)
        except (Unreadable, *_DAMAGE) as error:
            cause = error if isinstance(error, Unreadable) else "it is damaged"
            self.notes.append(f"{path.name} was refused, and is left packed: {cause}")
            return False
        return True

    def _add(self, path: PurePosixPath, content: bytes) -> None:
        """Add the file. If its name is taken it goes in a folder, so that the grader sees both."""
        if self.files.get(str(path)) == content:
            return
        for name in chain([str(path)], (f"copy-{copy}/{path}" for copy in count(2))):
            key = PurePosixPath(name.casefold())
            if key not in self.is_folder and all(self.is_folder.get(p, True) for p in key.parents):
                self.is_folder |= {key: False, **dict.fromkeys(key.parents, True)}
                self.files[name] = content
                return

    def drop_checkpoints(self) -> None:
        """Remove Jupyter's spare copy of a notebook, unless it is the only copy."""
        names = {PurePosixPath(name).name for name in self.files}
        for name in list(self.files):
            original = PurePosixPath(name).name.replace("-checkpoint.", ".")
            if "-checkpoint." in PurePosixPath(name).name and original in names:
                del self.files[name]
