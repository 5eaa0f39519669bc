"""The warm process: it forks workers and ends them, and never sees what a worker is sent."""

import gc
import importlib.metadata
import importlib.util
import json
import os
import pkgutil
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn

from backtrail import puzzles
from backtrail.core.tasks import Chapter
from backtrail.running.outline import Outline
from backtrail_course.grading.worker.confinement import Confinement, limit_resources
from backtrail_course.grading.worker.serving import Server


def main(control: socket.socket, settings: dict[str, Any]) -> None:
    def tell(value: object) -> None:
        control.sendall(json.dumps(value).encode() + b"\n")

    try:
        secrets = [Path(path) for path in settings["secrets"]]
        confinement = Confinement(secrets, settings["user"]) if settings["confine"] else None
    except (RuntimeError, OSError) as error:
        return tell(str(error))
    server = Server()
    _remember_listings()
    _load_puzzles()
    for name in [name for name in sys.modules if name.startswith("backtrail_course")]:
        del sys.modules[name]
    gc.freeze()
    tell("")
    workers: set[int] = set()
    try:
        while (received := socket.recv_fds(control, 4096, 1))[0]:  # until the grader goes
            match received[0].decode().split():
                case ["fork"]:
                    with socket.socket(fileno=received[1][0]) as channel:
                        if (worker := os.fork()) == 0:
                            control.close()
                            _work(channel, server, confinement, settings["memory_mb"])
                    workers.add(worker)
                    tell(worker)
                case ["end", pid]:
                    workers.remove(int(pid))
                    tell(_end(int(pid)))
                case ["read", name]:
                    _preread(Path(name))
                    tell(0)
    finally:
        for worker in workers:
            _end(worker)


def _work(
    channel: socket.socket, server: Server, confinement: Confinement | None, memory_mb: int
) -> NoReturn:
    try:
        problem = _shut_in(os.fsdecode(channel.recv(4096)), confinement, memory_mb)
        channel.sendall(json.dumps(problem).encode() + b"\n")
        if not problem:
            server.serve(channel)
    finally:
        os._exit(0)


def _end(worker: int) -> int:
    """Return its exit code."""
    os.kill(worker, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


def _shut_in(scratch: str, confinement: Confinement | None, memory_mb: int) -> str:
    """Confine this process to the folder. Return what went wrong, or ""."""
    os.dup2(1, 2)  # the grader reads the warm process's own failures from there
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.path.append(scratch)
    try:
        limit_resources(memory_mb)
        if confinement:
            confinement.apply(scratch)
    except (RuntimeError, OSError) as error:
        return repr(error)
    return ""


def _preread(file: Path) -> None:
    """Outline these cells for the sake of what `Outline` remembers of each."""
    Outline(json.loads(file.read_bytes()), Chapter("", {}, [], []))
    file.unlink()
    gc.freeze()


def _load_puzzles() -> None:
    """Import the puzzles here, so that no worker has to."""
    for module in pkgutil.iter_modules(puzzles.__path__, f"{puzzles.__name__}."):
        importlib.import_module(module.name)


def _remember_listings() -> None:
    """Fill Python's caches of site-packages, a folder that a worker may not list."""
    importlib.util.find_spec("no_such_module")
    list(importlib.metadata.distributions())


if __name__ == "__main__":
    try:
        main(socket.socket(fileno=int(sys.argv[1])), json.loads(sys.stdin.read()))
    finally:
        shutil.rmtree(sys.argv[2], ignore_errors=True)  # even if the grader was killed
