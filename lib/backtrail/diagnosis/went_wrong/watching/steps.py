"""One step of a watched run, and how to ask for some to be switched."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from backtrail.diagnosis.went_wrong.watching.sites import CodeSite
from backtrail.tracing.variables import Variables

if TYPE_CHECKING:
    from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall

ABSENT: Any = object()


@dataclass(eq=False, slots=True, repr=False)
class WatchedStep:
    """Its values are live, and may have changed since, unless it is noted or a close-up."""

    index: int
    site: CodeSite
    call: "WatchedCall"
    at_hand: tuple[Any, ...]  # the values of `site.names`
    value: Any  # a test's outcome, a turn's item, a loop's items, or what is returned, put or found
    before: "WatchedStep | None"  # the last checkpoint of this call, or else of its caller
    turn: "WatchedStep | None"  # of the nearest loop around it
    key: Any = ABSENT
    pieces: dict[Any, Any] = field(default_factory=dict)  # a test's; or each choice's rank
    holder: Any = None  # the container itself
    replaced: Any = ABSENT  # by a put
    source: "WatchedStep | None" = None  # the put that a lookup finds
    variables: Variables = field(default_factory=dict)  # copies, if it is noted or a close-up

    @property
    def named(self) -> Variables:
        return dict(zip(self.site.names, self.at_hand, strict=True))

    @property
    def is_refusal(self) -> bool:
        return self.site.kind == "test" and self.value is self.site.refuses

    def lineage(self) -> Iterator["WatchedStep"]:
        """Yield this step and the checkpoints that led to it, backwards, skipping ended calls."""
        step: WatchedStep | None = self
        while step:
            yield step
            step = step.before

    def turns(self) -> list["WatchedStep"]:
        """Return the turns of loops that are under way, here and in callers, outermost first."""
        above = self.turn or self.call.start.before
        return (above.turns() if above else []) + [self] * (self.site.kind == "turn")


@dataclass(frozen=True)
class Switch:
    """The steps to change.

    A test is turned round, `min` and `max` swap, a `break` or `return` is passed by, a lookup finds
    nothing, a call returns `result`, and a loop that has run out offers `result` as one more item.
    """

    applies: Callable[[WatchedStep], bool] = lambda step: False
    result: Callable[[WatchedStep], Any] = lambda step: step.value


def at(step: WatchedStep) -> Switch:
    """Return the switch of this one step, in a rerun."""
    return Switch(lambda other: other.index == step.index)


def at_each(results: dict[int, Any]) -> Switch:
    """Return the switch of the steps with these indices."""
    return Switch(lambda step: step.index in results, lambda step: results[step.index])
