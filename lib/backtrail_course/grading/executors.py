"""Where marking runs: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, NamedTuple

from backtrail_course.errors import UserError
from backtrail_course.grading.marking import Marked, mark
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.sandbox import Limits, Sandboxes
from backtrail_course.grading.submission import Submission


class Executor(NamedTuple):
    submit: Callable[[Submission], Future[Marked]]
    slots: Callable[[], int]  # how many submissions it can mark at once


def executor_for(
    plan: Plan, jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Executor]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _cluster(plan, scheduler) if scheduler else _local(plan, jobs or cores or 1)


@contextmanager
def _local(plan: Plan, jobs: int) -> Iterator[Executor]:
    """Threads suffice, and formgrader's server must not be forked: the work is in the workers."""
    sandboxes, threads = Sandboxes(plan.limits), ThreadPoolExecutor(jobs)
    try:
        yield Executor(lambda work: threads.submit(mark, plan, work, sandboxes), lambda: jobs)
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
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            raise UserError(f"the scheduler at {address} has no workers")
        # A task, not scattered data, so that the scheduler can make it again for a new worker.
        shared = client.submit(_unpack, _Packed(plan, plan.grader_digest), pure=False)
        remote = client.get_executor(pure=False)
        yield Executor(
            lambda work: remote.submit(_mark_here, shared, _Packed(work)),
            lambda: max(1, sum(client.nthreads().values())),
        )


class _Packed:
    """Keeps Dask from searching a value for tasks."""

    def __init__(self, value: Any, grader: str = "") -> None:
        self.value, self.grader = value, grader


def _unpack(packed: _Packed) -> _Packed:
    return packed


def _mark_here(plan: _Packed, work: _Packed) -> Marked:
    if plan.value.grader_digest != plan.grader:
        raise UserError("a Dask worker has another version of Backtrail than this machine")
    return mark(plan.value, work.value, _sandboxes(plan.value.limits))


@cache
def _sandboxes(limits: Limits) -> Sandboxes:
    return Sandboxes(limits)
