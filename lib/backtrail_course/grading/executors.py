"""Where marking runs: on this machine's cores, or on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

from backtrail_course.errors import MachineFault, UserError
from backtrail_course.grading.faults import mark_soundly
from backtrail_course.grading.marking import Marked
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.sandbox import Limits, Sandboxes, usual_jobs
from backtrail_course.grading.submission import Submission
from backtrail_course.parsing import make_parsing_thread_safe

CONNECT_SECONDS = 15
ANSWER_SECONDS = 60  # a scheduler is silent while it imports our code, to read the first task
REPLACEMENT_SECONDS = 30  # for a cluster that has lost its last worker

make_parsing_thread_safe()  # marking runs in threads, here and in Dask's workers


class Executor(NamedTuple):
    submit: Callable[[Submission, float], Future[Marked]]  # the work, and what it earned before
    slots: Callable[[], int]  # how many submissions it can mark at once; raises if it is lost

    def some_finished(self, running: Collection[Future[Marked]]) -> set[Future[Marked]]:
        while not (done := wait(running, 1, FIRST_COMPLETED).done):
            self.slots()
        return done


def executor_for(
    plan: Plan, jobs: int | None, scheduler: str | None, sandboxes: Sandboxes | None
) -> AbstractContextManager[Executor]:
    if scheduler:
        return _cluster(plan, scheduler)
    return _local(plan, jobs or usual_jobs(), sandboxes or Sandboxes(plan.limits))


@contextmanager
def _local(plan: Plan, jobs: int, sandboxes: Sandboxes) -> Iterator[Executor]:
    """Mark in threads. The work is done in workers, and formgrader's server must not be forked."""
    threads = ThreadPoolExecutor(jobs)
    try:
        yield Executor(
            lambda work, earned: threads.submit(mark_soundly, plan, work, sandboxes, earned),
            lambda: jobs,
        )
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        sandboxes.close()
        threads.shutdown()


@contextmanager
def _cluster(plan: Plan, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ModuleNotFoundError:
        raise UserError("--scheduler needs Dask: install Backtrail's extra [cluster]") from None
    with ExitStack() as afterwards:
        log = logging.getLogger("distributed.client")  # it would bury our one line in tracebacks
        afterwards.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler answers at {address}: {error}") from None
        afterwards.callback(_close, client)
        if not client.nthreads():
            raise UserError(f"the scheduler at {address} has no workers")
        cluster = _Cluster(client, address, plan)
        yield Executor(cluster.submit, cluster.slots)


def _close(client: Any) -> None:
    with suppress(OSError):  # a scheduler that is gone cannot say goodbye
        client.close(timeout=2)


class _Cluster:
    def __init__(self, client: Any, address: str, plan: Plan) -> None:
        self.client, self.address = client, address
        self.remote = client.get_executor(pure=False)
        _ = plan.tests_digest  # makes the cases of the course's own exercises, to travel with it
        # A task, not scattered data, so that the scheduler can make it again for a new worker.
        self.plan = client.submit(_unpack, _Packed(plan, plan.grader_digest), pure=False)

    def submit(self, work: Submission, earned: float) -> Future[Marked]:
        self._threads()
        future: Future[Marked] = self.remote.submit(_mark_here, self.plan, _Packed(work), earned)
        return future

    def slots(self) -> int:
        patience = time.monotonic() + REPLACEMENT_SECONDS
        while not (threads := self._threads()):
            if time.monotonic() > patience:
                raise MachineFault(f"the Dask scheduler at {self.address} has no workers left")
            time.sleep(0.2)
        return threads

    def _threads(self) -> int:
        with suppress(OSError):
            if self.client.status == "running" and not self.plan.cancelled():
                ask = self.client.scheduler.ncores
                return sum(self.client.sync(ask, callback_timeout=ANSWER_SECONDS).values())
        raise MachineFault(f"the Dask scheduler at {self.address} was lost")


class _Packed:
    """A wrapper that keeps Dask from searching a value for tasks."""

    def __init__(self, value: Any, grader: str = "") -> None:
        self.value, self.grader = value, grader


def _unpack(packed: _Packed) -> _Packed:
    return packed


def _mark_here(plan: _Packed, work: _Packed, earned: float) -> Marked:
    if plan.value.grader_digest != plan.grader:
        raise UserError("a Dask worker has another version of Backtrail than this machine")
    return mark_soundly(plan.value, work.value, _sandboxes(plan.value.limits), earned)


@cache
def _sandboxes(limits: Limits) -> Sandboxes:
    return Sandboxes(limits)
