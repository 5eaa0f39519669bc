"""The chapter's recordings and plot data."""

from functools import partial

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Recording
from backtrail_course.chapters.growth import growth

from .perms import perms
from .pictures import PICTURES


def digit_tree(n: int, m: int) -> Recording:
    rec = Recorder(f"Strings of {n} digits in base {m}", make("odometer", [n, m]), tries=False)

    def extend(wheel: int) -> None:
        if wheel == n:
            rec.save()
            return
        for digit in range(m):
            rec.place(wheel, digit)
            extend(wheel + 1)
            rec.undo()

    extend(0)
    return rec.finish()


def nodes_without_pruning(n: int) -> int:
    return sum(n**depth for depth in range(n + 1))


FROZEN = {
    **PICTURES,
    "digit-tree": lambda: {
        f"n = {n}, m = {m}": digit_tree(n, m) for n, m in [(3, 2), (2, 3), (3, 3)]
    },
    "orderings": partial(
        growth,
        "Listing every ordering",
        "characters",
        perms,
        {n: ("abcdefg"[:n],) for n in range(1, 8)},
        nodes_without_pruning,
    ),
}
