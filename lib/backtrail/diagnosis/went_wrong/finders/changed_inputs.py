"""The input is changed, through a name that may have looked like a copy."""

from collections.abc import Iterator
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.went_wrong.quoting import code
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns

_KINDS: dict[type, str] = {list: "list", set: "set", dict: "dictionary"}


def _containers(name: str, live: Any, given: Any) -> Iterator[tuple[str, Any, Any]]:
    """Yield each container of an argument: how it is written, itself, and what it held at first."""
    if type(live) is type(given) and type(live) in _KINDS:
        yield name, live, given
        keys = given if isinstance(given, dict) else range(len(given) * isinstance(given, list))
        for key in keys:
            if key in (live if isinstance(live, dict) else range(len(live))):
                yield from _containers(f"{name}[{key!r}]", live[key], given[key])


def changed_input(runs: Reruns) -> WrongStep | None:
    run = runs.first
    if runs.evidence.fault.kind != "changed input":
        return None
    named = zip(run.calls[0].start.named.items(), run.case.args, strict=False)
    parts = (part for (name, live), given in named for part in _containers(name, live, given))
    changed = {id(live): name for name, live, given in parts if live != given}
    for step in reversed(run.steps):
        if step.site.kind in ("put", "take") and (name := changed.get(id(step.holder))):
            say = f"Line {step.site.line} changed {code(step.site.spell())}"
            if step.site.spell() != name:
                kind = _KINDS[type(step.holder)]
                say += f". That is no copy, but the very {kind} that was passed in as `{name}`"
            return runs.finding(step, f"{say}.")
    return None
