"""Start confined workers, and supervise them from outside. Nothing they say is trusted."""

import errno
import json
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import backtrail
from backtrail_course.course import read_settings
from backtrail_course.errors import MachineFault, UserError
from backtrail_course.grading.supervision import MOST_SCRATCH_BYTES, Stopped, Worker

NO_CONFINEMENT = (
    "students' code cannot be confined here ({reason}). Grade on Linux 5.13 or later with "
    "Landlock and libseccomp, on macOS, or under WSL 2; or accept the risk with "
    "confine = false in backtrail.toml"
)
NO_OTHER_USER = "students' code cannot be confined as another user here ({reason})"
NO_FORK = (
    "this system has no fork, which Backtrail's grader needs. Grade on Linux, on macOS or under "
    "WSL 2; or run nbgrader autograde, which grades here without confinement"
)
WARM_SECONDS = 300  # for an answer from the warm process, which runs nobody's code
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")  # anyone may write


@dataclass(frozen=True)
class Limits:
    confine: bool
    memory_mb: int
    secrets: tuple[str, ...]  # folders to hide even if they lie inside Python's own
    user: int | None = None  # an id that nobody has, for workers to take if the grader is root

    @classmethod
    def of(cls, root: Path) -> "Limits":
        """Return those of the course in this folder."""
        settings = read_settings(root)
        return cls(settings.confine, settings.memory_mb, (str(root),))


class Sandbox:
    """One warm process, and the workers that it has forked. Threads may share it."""

    def __init__(self, limits: Limits) -> None:
        if not hasattr(os, "fork"):
            needed = " once backtrail.toml says confine = false" if limits.confine else ""
            raise UserError(NO_FORK + needed)
        self.limits = limits
        self.fault = ""  # why it can start no more workers
        self._preread: list[str] = []
        self._turn = threading.RLock()
        with _naming_a_full_disk():
            self.folder = Path(tempfile.mkdtemp(prefix="backtrail-")).resolve()
        if limits.user is not None:
            self.folder.chmod(0o711)  # the way to its scratch folder
        self.control, theirs = socket.socketpair()
        self.control.settimeout(WARM_SECONDS)
        self.replies = self.control.makefile("rb")
        module = "backtrail_course.grading.worker"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd=self.folder,
                env=_environment(self.folder),
                start_new_session=True,
            )
        assert self.process.stdin
        secrets = [*limits.secrets, str(Path.home())]
        try:
            with suppress(BrokenPipeError), self.process.stdin as settings:
                settings.write(json.dumps({**asdict(limits), "secrets": secrets}).encode())
            if reason := self._reply():
                raise self._refusal(reason)
        except BaseException:
            self.close()
            raise

    def _refusal(self, reason: object) -> UserError:
        message = NO_CONFINEMENT if self.limits.user is None else NO_OTHER_USER
        return UserError(message.format(reason=reason))

    def _ask(self, request: str, *channels: int) -> int:
        with self._turn:
            if not self.fault:
                with suppress(ConnectionError):  # the missing reply will say why
                    socket.send_fds(self.control, [request.encode()], channels)
            return int(self._reply())

    def _reply(self) -> int | str:
        try:
            with suppress(ConnectionError):
                if not self.fault and (line := self.replies.readline()):
                    reply: int | str = json.loads(line)
                    return reply
        except TimeoutError:
            self.fault = "has stopped answering"
        if not self.fault:
            assert self.process.stderr
            said = self.process.stderr.read().decode(errors="replace").strip().split("\n")[-1]
            self.fault = f"ended: {said or 'killed'}"
        raise MachineFault(f"the process that starts workers {self.fault}")

    def preread(self, code: list[str]) -> None:
        """Have the warm process parse a release's code, so that no worker has to.

        Every later worker inherits it, so it must be no student's and hold nothing hidden.
        """
        with self._turn, _naming_a_full_disk():
            if code != self._preread:
                (self.folder / "release.json").write_text(json.dumps(code))
                self._ask("read release.json")
                self._preread = code

    @contextmanager
    def worker(self, files: Mapping[str, bytes]) -> Iterator[Worker]:
        """Lend a fresh worker, in a scratch folder that holds `files`."""
        with ExitStack() as afterwards:
            with _naming_a_full_disk():
                scratch = Path(tempfile.mkdtemp(dir=self.folder))
                afterwards.callback(_remove, scratch)
                for name, content in files.items():
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / name).write_bytes(content)
            ours, theirs = socket.socketpair()
            afterwards.enter_context(ours)
            with theirs:
                ours.sendall(bytes(scratch))  # so that no other worker inherits its name
                pid = self._ask("fork", theirs.fileno())
            worker = Worker(pid, ours, scratch, self.limits.memory_mb)
            afterwards.callback(self._end, worker, pid)
            afterwards.callback(self._require_room, worker)
            try:
                problem = worker.reply(60, str)
            except Stopped:  # no student's code has run yet
                raise MachineFault("a worker failed to start") from None
            if problem:
                raise self._refusal(problem)
            yield worker

    def _require_room(self, worker: Worker) -> None:
        """Raise MachineFault if the disk is full, or was too small for what the worker wrote."""
        with _naming_a_full_disk(), tempfile.TemporaryFile(buffering=0, dir=self.folder) as probe:
            probe.write(bytes(4096))
            if worker.claims_no_room and shutil.disk_usage(self.folder).free < MOST_SCRATCH_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _end(self, worker: Worker, pid: int) -> None:
        was_dead = worker.is_dead()
        status = self._ask(f"end {pid}")
        if self.limits.user is not None:
            _remove_shared_files(self.limits.user)
        # A confined worker cannot send a signal, even to itself.
        if was_dead and status in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP):
            raise MachineFault("the system killed a worker, perhaps for want of memory")

    def close(self) -> None:
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:  # it is stopped
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        _remove(self.folder)


@contextmanager
def _naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise MachineFault(
            f"the temporary folder {tempfile.gettempdir()} is full ({error.strerror}): "
            "make room, or name another in TMPDIR"
        ) from None


def _remove(scratch: Path) -> None:
    try:
        with suppress(FileNotFoundError):
            scratch.rmdir()
    except OSError:  # a student's folders can be deeper than Python's recursion limit
        subprocess.run(["rm", "-rf", scratch], stderr=subprocess.DEVNULL, check=False)


def _remove_shared_files(user: int) -> None:
    """Remove what a worker left in shared folders, so that none can pass on its inputs."""
    for path in (path for folder in SHARED_FOLDERS for path in Path(folder).glob("*")):
        with suppress(FileNotFoundError):
            if path.lstat().st_uid == user:
                _remove(path)


def _environment(folder: Path) -> dict[str, str]:
    """Return a worker's environment. Of the instructor's, it has only where packages are."""
    packages = str(Path(backtrail.__file__).parents[1])
    return {
        **({} if packages in site.getsitepackages() else {"PYTHONPATH": packages}),
        **({"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}),
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
        "HOME": str(folder),
        "MALLOC_ARENA_MAX": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "PATH": os.defpath,
        "PYTHONBREAKPOINT": "0",
        "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
        "PYTHONUTF8": "1",
    }


def usual_jobs() -> int:
    """Return one for each core, and two for the moments in which workers wait for the grader."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) + 2


class Sandboxes:
    """Starts a sandbox when one is first needed, and another whenever that fails."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._current: Sandbox | None = None
        self._closed = False
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Start one in the background. If that fails, so will `current`, which says why."""

        def start() -> None:
            with suppress(UserError, OSError, RuntimeError):
                self.current()

        threading.Thread(target=start).start()

    def current(self) -> Sandbox:
        with self._lock:
            if self._closed:
                raise RuntimeError("grading was interrupted")
            if self._current and self._current.fault:
                self._current.close()
                self._current = None
            self._current = self._current or Sandbox(self.limits)
            return self._current

    def close(self) -> None:
        """End every worker at once, so that threads still using one fail."""
        with self._lock:
            self._closed = True
            if self._current:
                self._current.close()
