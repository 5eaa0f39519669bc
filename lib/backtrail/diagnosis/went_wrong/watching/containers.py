"""What reports the use of a list, set or dictionary, and can hide an entry from a lookup."""

from typing import TYPE_CHECKING, Any

from backtrail.diagnosis.went_wrong.watching.sites import CodeSite
from backtrail.diagnosis.went_wrong.watching.steps import ABSENT, WatchedStep

if TYPE_CHECKING:
    from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall


class StandIn:
    """Stands for a list, set or dictionary during one operation."""

    def __init__(self, call: "WatchedCall", site: CodeSite, at_hand: Any, holder: Any) -> None:
        self.call, self.site, self.at_hand, self.holder = call, site, at_hand, holder

    def _report(self, key: Any, value: Any) -> WatchedStep:
        step = self.call.watcher.step(self.site, self.call, self.at_hand, value)
        step.key, step.holder = key, self.holder
        return step

    def _held(self, key: Any) -> Any:
        holder = self.holder
        if isinstance(holder, list):
            return holder[key] if type(key) is int and 0 <= key < len(holder) else ABSENT
        return ABSENT if key not in holder else holder[key] if isinstance(holder, dict) else key

    def _put(self, key: Any, value: Any) -> None:
        step = self._report(key, value)
        step.replaced = self._held(key)
        self.call.watcher.puts.setdefault(id(self.holder), {})[key] = step
        self.call.watcher.is_switched(step)

    def _look(self, key: Any) -> Any:
        """Return the container, without the entry if this lookup is to find nothing."""
        puts = self.call.watcher.puts.get(id(self.holder), {})
        if isinstance(key, set | slice) or (value := self._held(key)) is ABSENT or key not in puts:
            return self.holder
        step = self._report(key, value)
        step.source = source = puts[key]
        if self.call.watcher.is_switched(step):
            del puts[key]
            if isinstance(self.holder, list):
                self.holder[key] = source.replaced
            else:
                (self.holder.discard if isinstance(self.holder, set) else self.holder.pop)(key)
        return self.holder

    def __contains__(self, key: Any) -> bool:
        return key in (self.holder if isinstance(self.holder, list) else self._look(key))

    def __getitem__(self, key: Any) -> Any:
        return (self._look(key) if self.site.kind == "lookup" else self.holder)[key]

    def get(self, key: Any, *default: Any) -> Any:
        return self._look(key).get(key, *default)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(key, slice):
            self._put(key, value)
        self.holder[key] = value

    def add(self, item: Any) -> None:
        self._put(item, item)
        self.holder.add(item)

    def __getattr__(self, name: str) -> Any:
        """Return `append`, `remove` or the like."""
        method = getattr(self.holder, name)

        def reporting(item: Any) -> None:
            if self.site.kind == "put" or item in self.holder:
                self.call.watcher.is_switched(self._report(ABSENT, item))
            method(item)

        return reporting
