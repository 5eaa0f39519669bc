"""Gradescope's zip for chapter 04, run from setup.sh on, as its specification says.

Usage, as root: python benchmarks/gradescope.py ROOT
ROOT is a fresh Debian or Ubuntu file system that can reach the registries, as debootstrap makes
one. It is changed. Hand-ins are graded without Landlock, and with Docker's usual capabilities.
"""

import json
import shutil
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from backtrail_course.authoring.built_in import lesson
from backtrail_course.gradescope.zipping import write_autograder
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import answers_with, filled_in, hand_in

LESSON = lesson("04-tutorial")
WITHOUT_LANDLOCK = [sys.executable, str(Path(__file__).parents[1] / "tests/without_landlock.py")]
CAPABILITIES = """chown dac_override fowner fsetid kill setgid setuid setpcap net_bind_service
    net_raw sys_chroot mknod audit_write setfcap""".split()
ENDLESS = "def {}(*args):\n    while True:\n        pass"
GREEDY = "def {}(*args):\n    kept = []\n    while True:\n        kept.append(b'x' * 2**20)"


def hand_ins() -> dict[str, dict[str, str]]:
    right = answers_with(LESSON)
    return {
        "right": right,
        "blank": {},
        "forgets-undo": answers_with(LESSON, "forgets-undo"),
        "fills-memory": right | {"color_map": GREEDY.format("color_map")},
        "one-endless": right | {"color_map": ENDLESS.format("color_map")},
        "all-endless": {name: ENDLESS.format(name) for name in right},
    }


def inside(root: Path, *command: str) -> list[str]:
    """Return the command that runs this one in the root, with mounts and processes of its own."""
    namespaces = ["unshare", "--mount", "--pid", "--fork", f"--mount-proc={root}/proc"]
    kept = ",".join(f"+{name}" for name in CAPABILITIES)
    return [*namespaces, "setpriv", f"--bounding-set=-all,{kept}", "chroot", str(root), *command]


def measured(command: list[str]) -> tuple[float, float]:
    """Return the seconds, and the peak megabytes of all its processes together."""
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in process.children(True)))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command[-1]} failed")
    return time.monotonic() - started, peak / 2**20


def main(root: Path, scratch: Path) -> None:
    course, folder = make_course(scratch / "course", [LESSON]), root / "autograder"
    write_autograder(course, LESSON.id, scratch / "autograder.zip", "after_published", 768)
    with zipfile.ZipFile(scratch / "autograder.zip") as archive:
        archive.extractall(folder / "source")
    Path(shutil.copy(folder / "source/run_autograder", folder)).chmod(0o755)
    seconds, peak = measured(inside(root, "bash", "/autograder/source/setup.sh"))
    print(f"setup.sh: {seconds:.0f} s, {peak:.0f} MB")
    for name, answers in hand_ins().items():
        path = hand_in(course, LESSON.id, name, filled_in(course, LESSON.id, answers))
        shutil.rmtree(folder / "submission", ignore_errors=True)
        shutil.copytree(path.parent, folder / "submission")
        seconds, peak = measured([*WITHOUT_LANDLOCK, *inside(root, "/autograder/run_autograder")])
        score = json.loads((folder / "results/results.json").read_bytes())["score"]
        (graded,) = grade_class(course, make_plan(course, LESSON.id), [name])
        print(
            f"{name}: {seconds:.1f} s, {peak:.0f} MB, load {psutil.getloadavg()[0]:.1f}; "
            f"{score:g} points, and {graded.score:g} from backtrail grade"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
