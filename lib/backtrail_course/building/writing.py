"""Write a set of files into a folder, or a zip, and leave alone whatever is not ours.

A file is ours while it is just as we wrote it. A manifest in the folder remembers that.
"""

import hashlib
import io
import json
import os
import posixpath
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from backtrail_course.atomic import write_whole
from backtrail_course.course import SETTINGS_FILE
from backtrail_course.errors import UserError

Files = dict[str, bytes]
"""Contents by relative path, written with forward slashes."""

Manifest = dict[str, list[str]]
"""The digests that we may have left at each path."""

MANIFEST = ".backtrail-files.json"


def files_under(folder: Path, prefix: str = "") -> Files:
    """Return the files in a folder, less hidden ones, checkpoints and compiled Python."""
    found = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        litter = any(part.startswith(".") or part == "__pycache__" for part in relative.parts)
        if path.is_file() and not litter:
            found[prefix + relative.as_posix()] = path.read_bytes()
    return found


def require_usable(folder: Path) -> None:
    """Refuse what can be seen to be wrong before any slow work is done."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file: name a folder")
    if (folder / SETTINGS_FILE).exists():
        raise UserError(f"{folder} is a course folder, which holds solutions: name another")
    _read_manifest(folder)


def write_folder(folder: Path, files: Files) -> None:
    """Make the folder hold `files`, and none that an earlier run left. All of it, or nothing."""
    before = _read_manifest(folder)
    after = {name: [digest(data)] for name, data in files.items()}
    either = {name: [*before.get(name, []), *after.get(name, [])] for name in before | after}
    if in_the_way := sorted(set(_not_ours(folder, either))):
        others = f" (and {len(in_the_way) - 1} more)" if in_the_way[1:] else ""
        raise _refusal(f"{in_the_way[0]}{others}")
    write_whole(folder / MANIFEST, json.dumps(either).encode())  # in case this run is cut short
    for name in before.keys() - after.keys():
        remove(folder / name)
    for name, data in files.items():
        write_whole(folder / name, data)
    write_whole(folder / MANIFEST, json.dumps(after, indent=0, sort_keys=True).encode())


def remove(path: Path) -> None:
    """Delete a file, and the folders that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        os.removedirs(path.parent)


def _not_ours(folder: Path, digests: Manifest) -> Iterator[Path]:
    for name, allowed in digests.items():
        path = folder / name
        for step in (folder / parent for parent in Path(name).parents[:-1]):
            if step.is_symlink() or step.is_file():
                yield step
        if path.is_symlink() or path.is_dir():
            yield path
        elif path.exists() and digest(path.read_bytes()) not in allowed:
            yield path


def _refusal(what: str) -> UserError:
    return UserError(
        f"{what} has been edited, or was not written by this command, "
        "so nothing was changed: move it away, or name another folder"
    )


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        return {}
    with suppress(ValueError, AttributeError, TypeError):
        found = {name: list(value) for name, value in json.loads(path.read_bytes()).items()}
        if not any(Path(name).anchor or ".." in Path(name).parts for name in found):
            return found
    raise UserError(f"{path} is damaged: name an empty folder")


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def zipped(files: Mapping[str, bytes], top: str = "") -> bytes:
    """A zip that unpacks into the folder `top`, if given. The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(posixpath.join(top, name), date_time=(2020, 1, 1, 12, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
        archive.comment = _seal(archive)
    return buffer.getvalue()


def _seal(archive: zipfile.ZipFile) -> bytes:
    contents = repr([(entry.filename, entry.CRC) for entry in archive.infolist()])
    return f"Backtrail {digest(contents.encode())}".encode()


def write_folder_and_zip(folder: Path, files: Files) -> Path:
    """Write the folder, and beside it a zip of just these files. Return where the zip is."""
    name = Path(os.path.abspath(folder))
    path = name.parent / f"{name.name}.zip"
    if path.is_symlink() or (path.exists() and not _is_sealed(path)):
        raise _refusal(str(path))
    write_folder(folder, files)
    write_whole(path, zipped(files, name.name))
    return path


def _is_sealed(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _seal(archive)
    return False
