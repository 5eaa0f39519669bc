"""The student kit as one wheel, which pip installs with no build step."""

import base64
import hashlib
import zlib
from importlib.metadata import metadata
from pathlib import Path

import backtrail
from backtrail_course.building.lab_defaults import LAB_DEFAULTS
from backtrail_course.building.writing import Files, files_under, zipped

# No floor is above the version that Colab has, since its pages do not survive an upgrade.
DEPENDENCIES = {
    "anywidget": "0.9.21",
    "ipython": "7.34",
    "ipywidgets": "7.7.1",
    "matplotlib": "3.8.4",
    "pillow": "10.3",
    "traitlets": "5.7.1",
}
_OVERRIDES = "share/jupyter/lab/settings/overrides.d/backtrail.json"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: backtrail\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def kit_package() -> Files:
    return files_under(Path(backtrail.__file__).parent, "backtrail/")


def kit_wheel() -> tuple[str, bytes]:
    """Return the wheel's file name and its content. The same kit gives the same bytes."""
    ours, files = metadata("backtrail"), kit_package()
    # pip skips a wheel whose version it already has, so a changed kit needs another.
    version = f"{ours['Version']}.post{zlib.crc32(_record(files))}"
    stem = f"backtrail_kit-{version}"
    fields = [
        "Metadata-Version: 2.1",
        "Name: backtrail-kit",
        f"Version: {version}",
        "Summary: The checks, players and plots that Backtrail's notebooks use",
        f"Requires-Python: {ours['Requires-Python']}",
        *(f"Requires-Dist: {name}>={floor}" for name, floor in DEPENDENCIES.items()),
    ]
    files[f"{stem}.data/data/{_OVERRIDES}"] = LAB_DEFAULTS.read_bytes()
    files[f"{stem}.dist-info/METADATA"] = "".join(f"{each}\n" for each in fields).encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    files[f"{stem}.dist-info/RECORD"] = _record(files) + f"{stem}.dist-info/RECORD,,\n".encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _record(files: Files) -> bytes:
    """Return the lines of a wheel's RECORD: each file's name, digest and size."""
    lines = []
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        lines.append(f"{name},sha256={digest},{len(data)}\n")
    return "".join(lines).encode()
