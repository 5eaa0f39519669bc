"""The form of a result: which kinds of value it holds, and inside what."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from backtrail.core.instances import Instance
from backtrail.core.values import in_order, show

Form = Mapping[str, list[str]]
"""The kinds that are found at each path: "" is the whole, and "iv" the values of its items."""

DEEPEST = 3  # an answer that is a tree may go deeper than any of the solver's
_COLLECTIONS = (list, tuple, set, frozenset)
_KINDS = {
    "True or False": bool,
    "a number": int | float,
    "a string": str,
    "a list": list,
    "a tuple": tuple,
    "a set": set | frozenset,
    "a dictionary": dict,
    "None": type(None),
}
_INTERCHANGEABLE = {"a tuple": "a list", "True or False": "a number"}
_PLURALS = {"a dictionary": "dictionaries"} | {
    f"a {word}": f"{word}s" for word in ("number", "string", "list", "tuple", "set")
}


def kind_of(value: Any) -> str:
    if isinstance(value, Instance):
        return "a tuple" if value.is_tuple else f"an object of the class {value.kind}"
    return next((name for name, kind in _KINDS.items() if isinstance(value, kind)), "")


def _places(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    yield path, kind_of(value)
    if isinstance(value, Instance) and value.is_tuple:
        value = list(value.fields.values())
    if len(path) < DEEPEST and isinstance(value, (*_COLLECTIONS, dict)):
        for item in value:
            yield from _places(item, path + ("k" if isinstance(value, dict) else "i"))
            yield from _places(value[item], path + "v") if isinstance(value, dict) else ()


def form_of(results: Iterable[Any], known: Form | None = None) -> Form:
    """Return the form that takes in these results, and what is `known`."""
    places = {(path, kind) for path, kinds in (known or {}).items() for kind in kinds}
    form: dict[str, list[str]] = {}
    for path, kind in sorted(places.union(*map(_places, results))):
        form.setdefault(path, []).append(kind)
    return form


def has_form(value: Any, form: Form) -> bool:
    """Return whether it holds no other kind of value. A path that the form lacks takes any."""
    return all(
        _INTERCHANGEABLE.get(kind, kind) in [_INTERCHANGEABLE.get(k, k) for k in form[path]]
        for path, kind in set(_places(value))
        if path in form
    )


def form_in_words(form: Form, like: Any) -> str:
    """Return the like of "a list of tuples of numbers". Where words fail, `like` shows it."""
    words, path = " or ".join(form.get("", [])), "i"
    while len(kinds := form.get(path, [])) == 1 and kinds[0] in _PLURALS and " or " not in words:
        words, path = f"{words} of {_PLURALS[kinds[0]]}", path + "i"
    is_whole = all(len(each) < len(path) and "v" not in each for each in form)
    return words if is_whole or not like else f"{words} in the form of {show(like, 120)}"


def advice_on_form(value: Any, form: Form) -> str:
    """Return a further sentence for the common pair of an answer and its score, or else ""."""
    is_pair = isinstance(value, tuple) and len(value) == 2
    if is_pair and sorted(has_form(item, form) for item in value) == [False, True]:
        return " Return the answer alone, without a second value beside it."
    return ""


def in_containers_of(model: Any, value: Any) -> Any:
    """Return the value with the model's list, tuple or set wherever it has another of the three."""
    if isinstance(value, dict) and isinstance(model, dict):
        inner = _fullest(model.values())
        return {key: in_containers_of(model.get(key, inner), value[key]) for key in value}
    if not (isinstance(value, _COLLECTIONS) and isinstance(model, _COLLECTIONS)):
        return value
    is_record = isinstance(model, tuple) and len(model) == len(value)
    models = model if is_record else [_fullest(in_order(model))] * len(value)
    items = list(map(in_containers_of, models, in_order(value)))
    with suppress(TypeError):  # a set cannot hold them
        if len(recast := type(model)(items)) == len(value):  # nor may it hide a repeat
            return recast
    return value


def _fullest(items: Iterable[Any]) -> Any:
    return max(
        (each for each in items if isinstance(each, (*_COLLECTIONS, dict))), key=len, default=0
    )
