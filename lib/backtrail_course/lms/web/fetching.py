"""Fetch new hand-ins a few at a time, just ahead of their turn."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from backtrail_course.ledger.shelf import Arrival
from backtrail_course.lms.web.session import AT_ONCE

_AHEAD = 4 * AT_ONCE  # hand-ins in memory


def fetched(arrivals: Sequence[Arrival], held: Collection[str]) -> Iterator[Arrival]:
    """Yield the arrivals in order. Those whose version is not `held` are being fetched."""
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        for start in range(0, len(arrivals), _AHEAD):
            yield from [
                each if each.version in held else replace(each, read=pool.submit(each.read).result)
                for each in arrivals[start : start + _AHEAD]
            ]
    finally:
        pool.shutdown(cancel_futures=True)
