"""The mistakes that a failed check can name."""

from enum import StrEnum
from typing import NamedTuple

from backtrail.core.outcomes import Place
from backtrail.core.values import Args


class Mistake(StrEnum):
    NO_UNDO = "A choice is never undone"
    PARTIAL_UNDO = "Only part of a choice is undone"
    UNDO_ERASES = "An undo erases an earlier choice"
    NOT_COPIED = "A saved answer was never copied"
    SOLUTION_UNDONE = "A found solution is undone"
    PRINTED = "Printed instead of returned"
    RESULT_IGNORED = "A recursive result is ignored"
    STOPS_AT_FIRST = "It stops at the first solution"
    DUPLICATES = "The same answer is found twice"
    EMPTY_ANSWER = "The empty answer is missing"  # [] for [[]], or for [""]
    NO_BASE_CASE = "A base case is missing or never reached"
    TOO_DEEP = "The calls go too deep"
    CHANGED_INPUT = "The input is changed"
    LEFTOVER_STATE = "State is left over between calls"
    RULE_UNCHECKED = "One rule is broken"
    OVER_PRUNING = "Valid answers are ruled out"
    NO_PRUNING = "Too little is pruned"
    NO_RETURN = "Nothing is returned"
    WRONG_SHAPE = "The result has the wrong form"
    WRONG_ORDER = "The answers are in the wrong order"
    OUT_OF_RANGE = "An index runs past the end"
    ENDLESS_LOOP = "A loop never ends"
    REQUIREMENT = "A requirement of the task is not met"
    BRANCH_LEAK = "A failed branch leaks into the next"
    FALSE_CHANGE = "A pass reports change when nothing changed"
    FULL_GRID_UNCHECKED = "A full grid is accepted unchecked"
    OFF_BY_ONE = "A range is off by one"
    NOT_REFUSED = "Bad input is not refused"
    UNFINISHED = "It stops while there is still work to do"
    CHANGED_IN_LOOP = "A collection changes while it is looped over"
    SHARED_PARTS = "One list or set stands in several places"
    UNUSED_ARGUMENT = "An argument is never used"
    ROWS_FOR_COLUMNS = "Rows and columns are mixed up"
    OVERWRITTEN = "A later result overwrites an earlier one"
    ONE_TURN = "A loop never gets a second turn"
    WRONG_SCOPE = "A name means another variable than intended"
    NO_EFFECT = "A value is worked out and never used"
    NEVER_CALLED = "A function is never called"
    ALWAYS_TRUE = "Part of a test never varies"
    NONE_USED = "A method's None is used as a value"
    TAKEN_FOR_FALSE = "Zero or empty is taken for false"
    SHARED_KEY = "Different states share one entry of a memo"
    REPEATED_WORK = "The same call is worked out again and again"
    SLIP = "One line is not quite right"


class Moment(NamedTuple):
    """Where a replay opens: an input, the index of an event in its run, and what to see there."""

    args: Args
    event: int
    say: str


class Diagnosis(NamedTuple):
    """What a failed function's behaviour shows. It never changes a mark."""

    mistake: Mistake
    advice: str
    place: Place | None = None
    moment: Moment | None = None


class WrongStep(NamedTuple):
    """The observed step at which the right result was lost. It never changes a mark."""

    say: str  # names from the code stand in backticks
    place: Place | None
    event: int | None = None  # its index in the trace of the reported input; records keep none
    branch: tuple[str, ...] = ()  # labels for the choices that should have been made from there
