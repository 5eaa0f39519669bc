"""The files that make a book live: the scripts, Pyodide, the kit, and the offline copy."""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from backtrail_course.atomic import write_whole
from backtrail_course.building.kit import kit_package
from backtrail_course.building.writing import Files, digest, files_under, write_folder, zipped
from backtrail_course.publishing.live.toolbox import NoToolbox, licences

HERE = Path(__file__).parent
_PYODIDE = ["pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
_SETTINGS = b"""
html_css_files += ["live.css"]
html_js_files += [("live.js", {"defer": "defer"})]
"""
_COMPILE = """
const { loadPyodide } = await import(process.argv[1]);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/build", process.cwd());
pyodide.runPython("exec(open('/build/compiling.py').read()); compile_in(Path('/build'))");
"""


class LiveFiles:
    """`served` goes into the site as it is. Each name there changes with the file's contents."""

    def __init__(self, modules: Path) -> None:
        self.bundles = _bundles(modules)
        self._licences = licences(modules)
        session = files_under(HERE / "session", "live_session/")
        kit, library = _compiled(zipped({**kit_package(), **session}), modules)
        engine = {name: (modules / "pyodide" / name).read_bytes() for name in _PYODIDE}
        engine["pyodide.asm.js"] = engine.pop("pyodide.asm.mjs")  # a type that every host knows
        engine["python_stdlib.zip"] = library
        self.pyodide = f"live/pyodide-{digest(*engine.values())}/"
        self.served = {self.pyodide + name: data for name, data in engine.items()}
        self.worker = self._serve("worker", self.bundles["worker.js"], ".js")
        self.kit = self._serve("kit", kit, ".zip")

    def archive(self, files: Files) -> str:
        """Add a zip of the files to the site, and return its address."""
        return self._serve("files", zipped(files), ".zip")

    def added_to(self, theme: Files, book_id: str) -> Files:
        """Return Sphinx's theme, with the script and styles that every page then loads."""
        static = {f"static/{name}": self.bundles[name] for name in ("live.js", "live.css")}
        static["static/licences.txt"] = self._licences
        named = f"self.BACKTRAIL_BOOK = {json.dumps(book_id)};\n".encode()
        static["static/live.js"] = named + self.bundles["live.js"]
        return {**theme, **static, "conf.py": theme["conf.py"] + _SETTINGS}

    def _serve(self, name: str, data: bytes, suffix: str) -> str:
        address = f"live/{name}-{digest(data)}{suffix}"
        self.served[address] = data
        return address


def offline_script(live: LiveFiles, site: Files) -> bytes:
    """Return the service worker, which differs whenever the site does, so browsers renew it."""
    # The zips under downloads/ are large, and of no use to a reader who is offline.
    kept = sorted(
        name
        for name in site
        if not name.endswith((".map", ".inv"))
        and not (name.startswith("downloads/") and name.endswith((".zip", ".whl")))
    )
    listing = {"version": digest(*map(site.__getitem__, kept)), "files": list(map(quote, kept))}
    return f"self.SITE = {json.dumps(listing)};\n".encode() + live.bundles["offline.js"]


def _compiled(kit: bytes, modules: Path) -> tuple[bytes, bytes]:
    """Return the kit and the standard library with their bytecode, which the cache keeps."""
    script = (HERE / "compiling.py").read_bytes()
    names = ["kit.zip", "python_stdlib.zip"]
    kept = [modules.parent / f"compiled-{digest(kit, script)}-{name}" for name in names]
    if not all(path.exists() for path in kept):
        with TemporaryDirectory() as scratch:
            write_folder(Path(scratch), {"kit.zip": kit, "compiling.py": script})
            engine = (modules / "pyodide/pyodide.mjs").as_uri()
            _node(["--input-type=module", "--eval", _COMPILE, engine], scratch, modules)
            for path, name in zip(kept, names, strict=True):
                write_whole(path, Path(scratch, name).read_bytes())
    return kept[0].read_bytes(), kept[1].read_bytes()


def _bundles(modules: Path) -> Files:
    """Bundle a copy of the sources, so that only the pinned packages can get in."""
    with TemporaryDirectory() as scratch:
        sources = {**files_under(HERE / "page", "page/"), **files_under(HERE / "worker", "worker/")}
        write_folder(Path(scratch), sources)
        esbuild = [str(modules / "esbuild/bin/esbuild"), "--bundle", "--minify", "--outdir=out"]
        esbuild += ["--target=es2022", "--log-level=error"]
        esbuild += ["--banner:js=/*! Libraries and their licences: _static/licences.txt */"]
        entries = ["live=page/main.js", "live=page/live.css", "offline=worker/offline.js"]
        for_node = ["--external:node:*", "--external:ws"]  # Pyodide needs neither in a browser
        _node([*esbuild, *entries], scratch, modules)
        _node([*esbuild, "worker=worker/main.js", "--format=esm", *for_node], scratch, modules)
        return files_under(Path(scratch, "out"))


def _node(words: list[str], folder: str, modules: Path) -> None:
    settings = {**os.environ, "NODE_PATH": str(modules)}
    done = subprocess.run(["node", *words], cwd=folder, env=settings, capture_output=True)
    if done.returncode:
        raise NoToolbox(
            f"use Node.js 20 or later. If you do, delete {modules.parent} and run this again. "
            f"Node said:\n{done.stderr.decode(errors='replace')[-1000:]}"
        )
