"""Pyodide, CodeMirror, Chartist and esbuild, which npm fetches once into the user's cache."""

import hashlib
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from backtrail_course.course import cache_folder

PACKAGES = Path(__file__).with_name("package.json")
INSTALL_SECONDS = 600
_NOT_IN_THE_BOOK = {"@types/emscripten", "esbuild", "ws"}


class NoToolbox(Exception):
    """The live book cannot be built here. The message says what to do about it."""


def toolbox() -> Path:
    """Return the node_modules folder that holds what package.json names."""
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        raise NoToolbox("install Node.js with npm (https://nodejs.org), and run this again.")
    wanted = PACKAGES.read_bytes() + f"{sys.platform} {platform.machine()}".encode()
    folder = cache_folder() / f"live-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if not folder.is_dir():
        print("Fetching Pyodide and the editor with npm, once.", flush=True)
        try:
            _install(npm, folder)
        except (OSError, subprocess.TimeoutExpired) as error:
            if not folder.is_dir():  # unless another build has just made it
                raise NoToolbox(f"mend this, and run the command again: {error}") from None
    return folder / "node_modules"


def licences(modules: Path) -> bytes:
    """Return a notice for each library in the book: its licence, its source, and its own text."""
    notices = []
    for name in sorted(json.loads(PACKAGES.read_bytes())["dependencies"].keys() - _NOT_IN_THE_BOOK):
        about = json.loads((modules / name / "package.json").read_bytes())
        source = about["repository"]["url"].removeprefix("git+")
        notices.append(f"==== {name} {about['version']}: {about['license']}\n{source}\n".encode())
        notices += [path.read_bytes() for path in sorted((modules / name).glob("LICENSE*"))]
    return b"\n".join(notices)


def _install(npm: str, folder: Path) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        project = Path(scratch, "project")
        project.mkdir()
        shutil.copy(PACKAGES, project)
        options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
        command = [npm, "install", "--loglevel=error", *options]
        done = subprocess.run(command, cwd=project, capture_output=True, timeout=INSTALL_SECONDS)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()[:1000]
            raise NoToolbox(f"run this again once npm can fetch its packages. It said:\n{said}")
        project.rename(folder)
