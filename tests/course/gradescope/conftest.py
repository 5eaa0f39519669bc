"""A folder laid out as Gradescope's container is once setup.sh has run."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from backtrail_course.gradescope import autograder
from backtrail_course.gradescope.zipping import write_autograder

WITHOUT_LANDLOCK = [sys.executable, Path(__file__).parents[2] / "without_landlock.py"]
LIBRARY = f"opt/backtrail/lib/python{sysconfig.get_python_version()}"


@dataclass
class Container:
    root: Path

    @property
    def folder(self):
        return self.root / "autograder"

    @property
    def packages(self):
        return self.root / LIBRARY / "site-packages"

    def build(self, scratch, name, marks="after_published"):
        write_autograder(scratch.course, name, scratch.root / "a.zip", marks, 768)
        self.unpack(scratch.root / "a.zip")

    def unpack(self, path):
        shutil.rmtree(self.folder, ignore_errors=True)
        with zipfile.ZipFile(path) as archive:
            archive.extractall(self.folder / "source")
        Path(shutil.copy(self.folder / "source/run_autograder", self.folder)).chmod(0o755)
        (self.folder / "submission_metadata.json").write_text('{"previous_submissions": []}')
        (self.folder / "results").mkdir()

    def submit(self, path):
        """Make this file the whole hand-in."""
        shutil.rmtree(self.folder / "submission", ignore_errors=True)
        shutil.copytree(path.parent, self.folder / "submission")

    def results(self):
        return json.loads((self.folder / "results/results.json").read_bytes())

    def run(self, has_landlock=False, through=()):
        """Run run_autograder, with Backtrail installed from the zip alone."""
        if not (self.packages / "backtrail").exists():
            shutil.copytree(self.folder / "source/lib", self.packages, dirs_exist_ok=True)
            (self.packages / "backtrail_course").chmod(0o700)
        command = [*([] if has_landlock else WITHOUT_LANDLOCK), *through, "./run_autograder"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)

    def grade(self):
        """Return the results from this process, which is quicker."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(autograder, "_spare_user", lambda: None)
            autograder.write_results(self.folder)
        return self.results()


@pytest.fixture
def container(tmp_path):
    return Container(tmp_path)


@pytest.fixture(scope="session")
def image():
    """A container with a copy of this Python that any user can read."""
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("Gradescope runs an autograder as root, on Linux")
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users
        image = Container(Path(name))
        image.root.chmod(0o755)
        image.packages.mkdir(parents=True)
        (image.root / "opt/backtrail/bin").mkdir()
        shutil.copy(Path(sys.executable).resolve(), image.root / "opt/backtrail/bin/python")
        standard = Path(sysconfig.get_path("stdlib")).iterdir()
        _link(
            [p for p in standard if p.name not in ("site-packages", "test")], image.root / LIBRARY
        )
        installed = Path(sysconfig.get_path("purelib")).iterdir()
        _link([p for p in installed if "backtrail" not in p.name], image.packages)
        yield image


def _link(paths, folder):
    if subprocess.run(["cp", "-al", *paths, folder], capture_output=True).returncode:
        subprocess.run(["cp", "-an", *paths, folder], check=True)  # it is on another disk
