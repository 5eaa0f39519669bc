"""State that outlives a call, and inputs that a call changes."""

import ast
import copy
import re
from itertools import product
from typing import Any

from backtrail.core.live_objects import is_unchanged
from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Place
from backtrail.core.values import Args, plain
from backtrail.diagnosis.counted_reruns import Probe, Spoiler
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.persistent_variables import Store, preserved, stores_of
from backtrail.diagnosis.trace_queries import listed
from backtrail.running.calling import home_of
from backtrail.running.reachable import forget_cached_results, global_names
from backtrail.running.snapshot import CONTAINERS, Snapshot

MOST_STORES = 12
LOOKING_STEPS = 20_000
_REFILLS = r"\.(add|append|extend|insert|update)|(\[.*\])? [+|]?= |[,)]"  # or is handed on
_READS = r"\b(len|list|set|sorted|tuple|enumerate)\({0}\)|\bin {0}\b"
_TAKES = r"{0}\.(remove|discard|pop)$|{0}\[:\] = \[(\w+) for \2 in {0} if .*"
_COPIES = r" = ({0}|{0}\[:\]|{0}\.copy\(\)|(list|dict|copy|copy\.copy)\({0}\))$"


class _Fresh(Probe):
    """Empties some stores before each call, and notes in which a call leaves something."""

    def __init__(self, stores: list[Store]) -> None:
        self.stores = stores
        self.written: list[Store] = []
        self.blanks = [_emptied(store.get()) for store in stores]

    def begin(self, args: Args) -> None:
        for store, blank in zip(self.stores, self.blanks, strict=True):
            store.put(copy.copy(blank))

    def end(self, value: object) -> None:
        self.written += [store for store in self.stores if store.get()]


def _emptied(value: Any) -> Any:
    if not isinstance(value, CONTAINERS):
        return type(value)()
    blank = copy.copy(value)
    blank.clear()
    return blank


def leftover_state(evidence: Evidence) -> Diagnosis | None:
    """The failure goes away when persistent variables are emptied before the call."""
    if evidence.fault.kind in RUNAWAYS:
        return None
    return _stale_cache(evidence) or _stale_store(evidence) or _used_up(evidence)


def _stale_store(evidence: Evidence) -> Diagnosis | None:
    usable = (*CONTAINERS, int, str)
    stores = [s for s in stores_of(evidence.fn) if isinstance(s.get(), usable)][:MOST_STORES]
    filled = []
    # All together too: while one store is stale, a call may give up before it writes to another.
    for group in [*([store] for store in stores), *[stores] * (len(stores) > 1)]:
        with preserved(evidence.fn):
            evidence.tried(evidence.sample, probe := _Fresh(group), LOOKING_STEPS)
        filled += probe.written
    written = [store for store in stores if store in filled]
    for group in [*([store] for store in written), *[written] * (len(written) > 1)]:
        with preserved(evidence.fn):
            trials = evidence.tried([evidence.case], _Fresh(group))
        if trials and not trials[0].faults and _matters(evidence, group):
            names = listed([store.name for store in group])
            seen = f"With {names} emptied first, this input comes out right"
            return _blame(evidence, group[0], seen)
    for store in stores:
        with preserved(evidence.fn):
            value, snapshot = store.get(), Snapshot(store.get())
            trials = evidence.tried([evidence.case] * 2)
            changed = snapshot.is_stale and store.get() is value
        if changed and len(trials) == 2 and trials[0].outcome[:2] != trials[1].outcome[:2]:
            seen = "Two calls in a row with this input give different results"
            return _blame(evidence, store, seen)
    return None


def _matters(evidence: Evidence, group: list[Store]) -> bool:
    """Emptying has to change some result, or the failure may have gone away by chance."""
    results = []
    for probe in (None, _Fresh(group)):
        with preserved(evidence.fn):
            results.append([trial.outcome[:2] for trial in evidence.tried(evidence.sample, probe)])
    return any(usual != fresh for usual, fresh in zip(*results, strict=False))


def _stale_cache(evidence: Evidence) -> Diagnosis | None:
    """The failure goes away when what `functools.cache` remembers is forgotten."""
    home = home_of(evidence.fn)
    names = sorted({evidence.task.name, *global_names(evidence.fn)})
    caches = [name for name in names if hasattr(home.get(name), "cache_clear")]
    if not caches:
        return None
    forget_cached_results(evidence.fn)
    trials = evidence.tried([evidence.case])
    if not trials or trials[0].faults:
        return None
    advice = (
        f"`{caches[0]}` remembers results from earlier calls, and with its cache cleared this "
        "input comes out right. Either a result depends on more than the arguments, or it was "
        "changed after it was remembered."
    )
    return evidence.first.blame(Mistake.LEFTOVER_STATE, advice)


def _blame(evidence: Evidence, store: Store, seen: str) -> Diagnosis:
    advice = (
        f"`{store.name}` {store.why}, so it still holds what earlier calls put in it, and the "
        f"mistake shows only from a second call on. {seen}."
    )
    return evidence.first.blame(Mistake.LEFTOVER_STATE, advice, place=_maker(evidence, store))


def _maker(evidence: Evidence, store: Store) -> Place | None:
    """Return the line that makes it once and for all, if that is in one of the function's cells."""
    for definition in evidence.definitions:
        if "default" in store.why:
            if store.name in (parameter.arg for parameter in definition.tree.args.args):
                return definition.place(definition.tree.lineno)
        elif made := definition.made_outside(store.name):
            return definition.place(made.lineno)
    return None


def _used_up(evidence: Evidence) -> Diagnosis | None:
    """The code only ever takes from a global collection. What that first held is lost by now."""
    names = {store.name for store in stores_of(evidence.fn) if isinstance(store.get(), set | list)}
    for name, definition in product(sorted(names), evidence.definitions):
        for node in ast.walk(definition.tree):
            if not isinstance(node, ast.Attribute | ast.Assign):
                continue
            if re.match(_TAKES.format(name), text := ast.unparse(node)):
                rest = re.sub(_READS.format(name), "", _code_of(evidence).replace(text, ""))
                if not re.search(rf"\b{name}({_REFILLS})", rest):
                    advice = (
                        f"This line takes items out of `{name}`, which is made outside the "
                        "function, and nothing puts them back. Later calls go without them, so "
                        f"this input may come out right by itself, once `{name}` is made afresh."
                    )
                    place = definition.place(node.lineno)
                    return evidence.first.blame(Mistake.LEFTOVER_STATE, advice, place=place)
    return None


def changed_input(evidence: Evidence) -> Diagnosis | None:
    trial, given = evidence.first, evidence.case.args
    if "changed input" not in trial.kinds or trial.outcome.changed is None:
        return None
    at = next(
        i for i, after in enumerate(trial.outcome.changed) if not is_unchanged(after, given[i])
    )
    spoiler = Spoiler(evidence.fn, lambda args: not is_unchanged(plain(args)[at], given[at]))
    evidence.tried([evidence.case], spoiler)
    code = trial.run.calls[0].function.code if trial.run.calls else None
    parameter = "".join(code.co_varnames[: code.co_argcount][at : at + 1]) if code else ""
    name = f"`{parameter}`" if parameter else "an argument"
    event = trial.event_at(spoiler.place)
    why = "The caller still needs it as it was, and a second name or a shallow copy shares it."
    advice = f"{'This line' if spoiler.place else 'Your function'} changes {name} itself. {why}"
    say = f"The caller's own {name} is changed here."
    found = trial.blame(Mistake.CHANGED_INPUT, advice, event, say, spoiler.place)
    # If the line was meant to change a copy, the fault is where that copy was made.
    is_copied = re.search(_COPIES.format(parameter), _code_of(evidence), re.M)
    return found._replace(place=None) if parameter and is_copied else found


def _code_of(evidence: Evidence) -> str:
    return "\n".join(ast.unparse(tree) for _, tree in evidence.definitions)
