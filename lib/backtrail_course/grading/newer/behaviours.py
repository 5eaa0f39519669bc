"""What is an error in Python 3.11 and legal later, though it needs no new name."""

import re
from collections.abc import Iterator
from traceback import walk_stack
from types import FrameType
from typing import NamedTuple


class Behaviour(NamedTuple):
    since: str
    code: str  # a pattern without which no code has it
    error: str  # a pattern for the start of the older Python's message


_EVAL = "eval of a function's variable within a comprehension"
BEHAVIOURS = {
    _EVAL: Behaviour("3.12", r"\beval\b", r"name '\w+' is not defined"),
    "slices as keys": Behaviour(
        "3.12", r"\bslice\b|\[[^][\n]*:[^][\n]*\] *[-+]?=(?!=)", "unhashable type: 'slice'"
    ),
    "spaces around a Fraction's slash": Behaviour(
        "3.12", "Fraction", r"Invalid literal for Fraction: ' *[-+]?\d+ */ *\d+ *'"
    ),
    "expovariate with no argument": Behaviour(
        "3.12", "expovariate", r"Random\.expovariate\(\) missing 1"
    ),
    "array[...]": Behaviour("3.12", r"\barray\[", r"type 'array\.array' is not subscriptable"),
    "SimpleNamespace with a positional argument": Behaviour(
        "3.13", "SimpleNamespace", "no positional arguments expected"
    ),
    r"\z in a regular expression": Behaviour("3.14", r"\\z", r"bad escape \\z"),
    "a separator among a format's decimals": Behaviour(
        "3.14",
        r":\S*\.\d*[_,]|format\(.*\.\d*[_,]",
        r"Invalid format specifier '.*\.\d*[_,][eEfFgG%]?' for object of type 'float'",
    ),
}


def behaviours_behind(error: BaseException, frame: FrameType) -> Iterator[str]:
    """Yield those that this error gives away, as it passes through a frame."""
    message = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    for name, behaviour in BEHAVIOURS.items():
        if re.match(behaviour.error, message) and (name != _EVAL or _is_outside(error, frame)):
            yield name


def _is_outside(error: BaseException, frame: FrameType) -> bool:
    """Return whether a comprehension's `eval` missed a variable of the function around it."""
    around = (each for each, _ in walk_stack(frame) if not each.f_code.co_name.endswith("comp>"))
    function = next(around, frame)
    is_evaluating = function is not frame and "eval" in frame.f_code.co_names
    variables = function.f_code.co_varnames + function.f_code.co_cellvars
    return is_evaluating and getattr(error, "name", "") in variables
