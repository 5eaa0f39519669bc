"""The grader's end of a conversation with a worker, and the limits that a worker cannot lift."""

import errno
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from backtrail.core.outcomes import Ending
from backtrail.core.values import TooBig, dumps, has_shape, loads, plain
from backtrail.running.thread_limiter import WALL_FACTOR
from backtrail_course.errors import MachineFault

POLL_SECONDS = 0.1
GATHER_SECONDS = 0.001
GRACE_SECONDS = 1.5  # lets the worker's own watchdog speak first: it can name the line
PATIENCE_FACTOR = 4  # time asleep, for code that sleeps a little in every call
MOST_STARVED_SECONDS = 60  # without any processor time, though it is not asleep
MOST_LINE_BYTES = 32 << 20
MOST_THREADS = 64
MOST_SCRATCH_BYTES = 512 << 20
MOST_SCRATCH_FILES = 5000

_NO_ROOM = os.strerror(errno.ENOSPC).encode()


class Stopped(Exception):
    """The worker is of no further use. `what` reads on from "It"."""

    def __init__(self, what: str, ending: Ending = "died") -> None:
        super().__init__(what)
        self.what, self.ending = what, ending


class Worker:
    def __init__(self, pid: int, channel: socket.socket, scratch: Path, memory_mb: int) -> None:
        self._process = psutil.Process(pid)
        self._channel, self._scratch, self._memory = channel, scratch, memory_mb << 20
        self._received = bytearray()
        self._next_inspection = time.monotonic() + POLL_SECONDS
        self._deadline = self._patience = float("inf")
        self._used = self._starved = 0.0
        self.claims_no_room = False  # anyone can say so: it is a reason to look at the disk
        channel.settimeout(POLL_SECONDS)

    def is_dead(self) -> bool:
        with suppress(psutil.Error):
            return self._process.status() == psutil.STATUS_ZOMBIE
        return True

    def ask(self, *request: Any, most_seconds: float = 120) -> None:
        self.send(dumps(list(request)).encode(), most_seconds)

    def send(self, request: bytes, most_seconds: float) -> None:
        """Send a request, all of whose replies may take `most_seconds` of processor time."""
        self._deadline = self._used + most_seconds  # as of a moment ago
        self._patience = PATIENCE_FACTOR * most_seconds
        unsent = memoryview(request + b"\n")
        for _ in self._within(5):
            try:
                with suppress(TimeoutError):
                    unsent = unsent[self._channel.send(unsent) :]
            except ConnectionError:
                raise self._ended() from None
            if not unsent:
                return

    def hurry(self, seconds: float) -> None:
        """Leave the current request only so much more processor time."""
        self._deadline = min(self._deadline, self._seconds_used() + seconds)
        self._patience = min(self._patience, PATIENCE_FACTOR * seconds)

    def reply(self, seconds: float, shape: Any = object) -> Any:
        return parsed(self.line(seconds), shape)

    def sightings(self) -> list[tuple[str, int, str]]:
        """Return the missing names that a watched worker has met since it was last asked."""
        self.ask("tell_sightings")
        return list(self.reply(GRACE_SECONDS, [(str, int, str)]))

    def line(self, seconds: float, is_one_of_many: bool = False) -> bytes:
        """Return the next reply, which may take `seconds` of processor time."""
        if is_one_of_many and not self._received:
            time.sleep(GATHER_SECONDS)  # waking for each would cost more than the calls do
        if (end := self._received.find(b"\n")) < 0:
            end = self._await_line(seconds)
        line = bytes(self._received[:end])
        del self._received[: end + 1]
        self.claims_no_room |= _NO_ROOM in line
        return line

    def _await_line(self, seconds: float) -> int:
        """Return where the first line ends, once it has come."""
        searched, patience = 0, self._within(seconds)
        while (end := self._received.find(b"\n", searched)) < 0:
            searched = len(self._received)
            if searched > MOST_LINE_BYTES:
                raise Stopped("sent back far too much", "too big")
            next(patience)
            self._receive()
        return end

    def _within(self, seconds: float) -> Iterator[None]:
        """Yield until the worker has overrun. Time that the machine withheld does not count."""
        started, slept = None, 0.0
        while True:
            if time.monotonic() > self._next_inspection:
                slept += self._inspect()
                started = self._used if started is None else started
                if self._used - started > seconds + GRACE_SECONDS:
                    raise Stopped(f"was still running after {seconds:g} seconds", "too slow")
                if slept > (WALL_FACTOR + 2) * seconds:
                    raise Stopped("was waiting for something that never came", "waiting")
            yield

    def _receive(self) -> None:
        try:
            data = self._channel.recv(1 << 16)
        except TimeoutError:
            return
        except ConnectionError:
            data = b""
        if not data:
            raise self._ended()
        self._received += data

    def _ended(self) -> Stopped:
        # Its socket closes a moment before it counts as dead, and on a busy machine well before.
        for _ in range(500):
            if self.is_dead():
                break
            time.sleep(0.002 if self._is_asleep() else 0.02)
        return Stopped("ended the Python process, with os._exit() or by crashing it")

    def _seconds_used(self) -> float:
        try:
            return sum(self._process.cpu_times()[:2])
        except psutil.Error:
            raise self._ended() from None

    def _is_asleep(self) -> bool:
        """Return whether it rests by its own choice: not stopped, swapping or queueing to run."""
        with suppress(psutil.Error):
            if sys.platform != "linux":  # only Linux tells of each thread
                return self._process.status() != psutil.STATUS_STOPPED
            states = {psutil.Process(each.id).status() for each in self._process.threads()}
            return states <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE}
        return True

    def _inspect(self) -> float:
        """Enforce the limits on a whole request. Return the time to count as slept."""
        before, self._used = self._used, self._seconds_used()
        slept = POLL_SECONDS if self._is_asleep() else 0
        self._starved = 0 if slept or self._used > before else self._starved + POLL_SECONDS
        if self._starved > MOST_STARVED_SECONDS:
            raise MachineFault(
                f"a worker got no processor time for {MOST_STARVED_SECONDS} seconds: "
                "it was stopped, or the machine is overloaded"
            )
        self._patience -= slept
        if self._used > self._deadline or self._patience < 0:
            raise Stopped("took too long over all its inputs together")
        with suppress(psutil.Error):
            if self._process.memory_info().rss > self._memory + (128 << 20):
                raise Stopped("ran out of memory")
            if self._process.num_threads() > MOST_THREADS:
                raise Stopped(f"started more than {MOST_THREADS} threads")
        if _is_overfull(self._scratch):
            raise Stopped("wrote far too much to disk")
        self._next_inspection = time.monotonic() + POLL_SECONDS
        return slept


def parsed(line: bytes, shape: Any) -> Any:
    with suppress(ValueError, TypeError, RecursionError, TooBig):
        value = loads(line)
        for part in value if isinstance(value, list) else [value]:
            plain(part)  # refuses what is too deep or too large
        if has_shape(value, shape):
            return value
    raise Stopped("interfered with the grader's messages")


def _is_overfull(scratch: Path) -> bool:
    folders, files, size = [str(scratch)], 0, 0
    while folders:
        with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                files += 1
                size += entry.stat(follow_symlinks=False).st_size
                if files > MOST_SCRATCH_FILES or size > MOST_SCRATCH_BYTES or len(entry.path) > 700:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    if not os.access(entry.path, os.R_OK | os.X_OK):
                        return True
                    folders.append(entry.path)
    return False
