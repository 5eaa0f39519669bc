"""Make chance repeatable, so that the same code gets the same mark on every run."""

import itertools
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from backtrail.core.outcomes import Function
from backtrail.core.values import Args

SEED = 1729

_seed = random.Random.seed
_START = random.Random(SEED + 1).getstate()  # quicker to put back than to seed
_draws = itertools.count(SEED + 2)


def entropy(size: int) -> bytes:
    """Return bytes that stand in for the system's own random ones."""
    return random.Random(next(_draws)).randbytes(size)


def _start_again() -> None:
    global _draws
    _draws = itertools.count(SEED + 2)
    random.setstate(_START)
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed(SEED)


def _seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, next(_draws) if a is None else a, version)


@contextmanager
def repeatable() -> Iterator[None]:
    """Fix the shared generators, and any that is made or seeded with no seed, NumPy's included."""
    module: Any = random
    stand_ins = [
        (random.Random, "seed", _seed_repeatably),
        (random, "seed", _seed_repeatably.__get__(module._inst)),
        (random, "_urandom", entropy),  # behind SystemRandom, which NumPy asks
    ]
    with ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        if numpy := sys.modules.get("numpy.random"):
            afterwards.callback(numpy.set_state, numpy.get_state())
        for owner, name, stand_in in stand_ins:
            afterwards.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        _start_again()
        yield


def with_fixed_chance(
    invoke: Callable[[Function, Args], object],
) -> Callable[[Function, Args], object]:
    """Return `invoke`, changed so that no call's luck depends on the calls before it."""

    def invoke_afresh(fn: Function, args: Args) -> object:
        _start_again()
        return invoke(fn, args)

    return invoke_afresh
