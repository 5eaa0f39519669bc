"""Shut the current process in: no files but Python's and its scratch folder, no network."""

import ctypes
import errno
import os
import resource
import signal
import socket
import sys
import termios
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import backtrail

MOST_FILE_BYTES = 64 << 20
MOST_OPEN_FILES = 256
MOST_CPU_SECONDS = 3600  # only for a worker that has lost its supervisor

_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /System/Library""".split()

# Landlock rules on file contents alone. Sockets, new processes, signals, and changes of mode,
# owner or time are refused by being absent from this list.
_SYSTEM_CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync umask sendfile
    mmap munmap mremap mprotect madvise brk mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpid getppid gettid getuid geteuid getgid getegid getrlimit
    uname sysinfo getrandom exit exit_group""".split()
# nono's profile allows these, and puts our rules after its own, where they win. Its rule that lets
# DNS through comes later still, so that one cannot be taken back.
_DENIED_ON_MACOS = ["process-fork", "process-exec*", "mach-lookup", "mach-per-user-lookup"]
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1


class Confinement:
    """Prepared once in the warm process, and applied in each fork of it.

    Root may name a `user` for workers to become. The modes of the secret folders then keep them
    out, so a kernel without Landlock will do.
    """

    def __init__(self, secrets: list[Path], user: int | None = None) -> None:
        if not find_spec("nono_py"):
            raise RuntimeError("nono-py is not installed, and has wheels for some systems only")
        # Its audit log would load pydantic, which takes a quarter of the time to start.
        sys.modules.setdefault("nono_py.audit", ModuleType("audit"))
        import nono_py

        self.user, self.hidden = user, _with_staff_packages(secrets)
        self.has_file_rules = nono_py.is_supported()
        if not self.has_file_rules and (user is None or sys.platform != "linux"):
            raise RuntimeError(nono_py.support_info().details)
        self.allowed = nono_py.CapabilitySet()
        for path in _readable(self.hidden):
            allow = self.allowed.allow_path if path.is_dir() else self.allowed.allow_file
            allow(str(path), nono_py.AccessMode.READ)
        self.allowed.allow_file(os.devnull, nono_py.AccessMode.READ_WRITE)
        if sys.platform == "linux":
            self.calls = _system_call_filter()
        else:
            self.allowed.block_network()
            for operation in _DENIED_ON_MACOS:
                self.allowed.platform_rule(f"(deny {operation})")

    def apply(self, scratch: str) -> None:
        import nono_py

        if self.has_file_rules:
            self.allowed.allow_path(scratch, nono_py.AccessMode.READ_WRITE)
            nono_py.apply(self.allowed)
        if self.user is not None:
            _become(self.user, Path(scratch))
            _require_modes(self.hidden)
        if sys.platform == "linux":
            self.calls.load()


def _become(user: int, scratch: Path) -> None:
    """Give up root for good, keeping only the scratch folder."""
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    _die_with_parent()  # a change of user cancels it


def _require_modes(hidden: set[Path]) -> None:
    """Raise unless this user is shut out of each hidden folder, and can read what code needs."""
    for folder in sorted(hidden):
        with suppress(PermissionError, FileNotFoundError):
            os.stat(f"{folder}/.")
            raise RuntimeError(f"{folder} is open to other users")
    for needed in (os.__file__, backtrail.__file__, os.getcwd()):
        if not os.access(needed, os.R_OK):
            raise RuntimeError(f"{needed} is closed to other users")


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def limit_resources(memory_mb: int) -> None:
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: MOST_CPU_SECONDS,
        resource.RLIMIT_FSIZE: MOST_FILE_BYTES,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
    }
    if sys.platform == "linux":  # elsewhere the supervisor's own watch on memory has to do
        limits[resource.RLIMIT_DATA] = memory_mb << 20
        limits[resource.RLIMIT_AS] = 4 * memory_mb << 20
        _die_with_parent()
    for kind, most in limits.items():
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


def _library_roots() -> set[Path]:
    prefixes = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    return {path.resolve() for path in [*prefixes, *map(Path, [*sys.path, *_SYSTEM])]}


def _with_staff_packages(secrets: list[Path]) -> set[Path]:
    """Return the secrets and every installed copy of the staff package: each holds the answers."""
    roots = _library_roots()
    patterns = ["backtrail_course", "python*/*-packages/backtrail_course"]
    copies = [copy for root in roots for pattern in patterns for copy in root.glob(pattern)]
    return {path.resolve() for path in [*secrets, *copies]}


def _readable(hidden: set[Path]) -> set[Path]:
    return {path for root in _library_roots() if root.exists() for path in _all_but(root, hidden)}


def _all_but(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield paths that cover all of `path` but the hidden ones, since rules can only allow."""
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _all_but(child, hidden)


def _system_call_filter() -> Any:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *condition: int) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            calls.add_rule(seccomp.ALLOW, name, *([seccomp.Arg(*condition)] if condition else []))

    for name in _SYSTEM_CALLS:
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):  # old Landlock lets a reader truncate
        allow(name, flags, seccomp.MASKED_EQ, os.O_TRUNC, 0)
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode)
    allow("clone", 0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that threads fall back to clone
    allow("prlimit64", 2, seccomp.EQ, 0)
    allow("socketpair", 1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)  # asyncio needs one
    allow("fcntl", 1, seccomp.LE, 7)  # flags and locks, but not the signals from 8 on
    allow("fcntl", 1, seccomp.EQ, 1030)  # F_DUPFD_CLOEXEC
    for request in (termios.TCGETS, termios.FIONBIO, termios.FIOCLEX, termios.FIONREAD):
        allow("ioctl", 1, seccomp.EQ, request)
    return calls
