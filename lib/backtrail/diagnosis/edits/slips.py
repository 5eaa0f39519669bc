"""The kinds of slip that an edit can mend. A student is told the kind, and never the edit."""

from typing import NamedTuple

from backtrail.core.mistakes import Mistake


class Slip(NamedTuple):
    say: str
    mistake: Mistake = Mistake.SLIP
    is_plain: bool = False  # wrong wherever it affects the result, even beside another mistake
    has_line: bool = True  # code that is missing has none


NO_EFFECT = Slip("Nothing keeps the value that this line gives.", Mistake.NO_EFFECT)
COMPARES = Slip("This line compares two values, and changes nothing.", Mistake.NO_EFFECT, True)
NOT_CALLED = Slip("This line names a function without calling it.", Mistake.NEVER_CALLED)
ALWAYS_TRUE = Slip(
    "Each side of `or` or `and` is a test of its own, and on this line one is a bare constant.",
    Mistake.ALWAYS_TRUE,
    True,
)
NONE_USED = Slip(
    "A method on this line changes its collection and returns None, and that None is then used.",
    Mistake.NONE_USED,
    True,
)
SHARED_ROWS = Slip(
    "This line puts the very same collection in every place, so a change to one changes all.",
    Mistake.SHARED_PARTS,
    True,
)
CHANGED_IN_LOOP = Slip(
    "The loop on this line goes through a collection that changes while the loop runs.",
    Mistake.CHANGED_IN_LOOP,
)
LATE_BINDING = Slip(
    "The function made on this line looks up a loop's variable only when it is called, and by "
    "then the loop has moved on.",
    Mistake.WRONG_SCOPE,
    True,
)
HIDES = Slip(
    "This line assigns to a new variable, which hides the one of that name outside the function.",
    Mistake.WRONG_SCOPE,
)
REBINDS = Slip(
    "This line gives a name a new value, while its old one is still needed here or by the caller.",
    Mistake.WRONG_SCOPE,
)
FALSY = Slip("A test on this line counts 0, or something empty, as false.", Mistake.TAKEN_FOR_FALSE)
NO_BASE = Slip(
    "In one case where the calls should stop, no line stops them.",
    Mistake.NO_BASE_CASE,
    has_line=False,
)
NO_UNDO = Slip("What this line changes is not always changed back.", Mistake.NO_UNDO)
SKIPS_UNDO = Slip("A route from this line goes past the undo.", Mistake.NO_UNDO)
HALF_UNDONE = Slip("What this line adds stays when its choice is undone.", Mistake.PARTIAL_UNDO)
SHARES = Slip("This line shares a collection where a separate one is needed.", Mistake.SHARED_PARTS)
SHALLOW = Slip("The copy on this line still shares what is inside it.", Mistake.SHARED_PARTS)
EMPTY = Slip("This line gives no answers where there is one: the empty one.", Mistake.EMPTY_ANSWER)
IGNORED = Slip("The call on this line gives a result that nothing uses.", Mistake.RESULT_IGNORED)
NO_RETURN = Slip("After this line, the function ends without a `return`.", Mistake.NO_RETURN)
NO_VALUE = Slip("This line returns None, where a value is needed.", Mistake.NO_RETURN)
ONE_TURN = Slip("This line ends a loop that still has turns to take.", Mistake.ONE_TURN)
RETURNS_IN_LOOP = Slip(
    "This `return` is inside a loop: it cuts the loop short, and is skipped if the loop is empty.",
    Mistake.ONE_TURN,
)
OVERWRITES = Slip("This line replaces a value that still counts.", Mistake.OVERWRITTEN)
RANGE = Slip("Check where the range on this line starts and stops.", Mistake.OFF_BY_ONE)
SIDES = Slip("This line takes rows for columns, or the reverse.", Mistake.ROWS_FOR_COLUMNS)
KEY = Slip("The key on this line is the same for states that differ.", Mistake.SHARED_KEY)
NONE_IS_FALSE = Slip("A test on this line treats None as it treats False.")
EVERY_ORDER = Slip("The loop on this line tries more than it should.")
TURNS = Slip("Check the order in which the loop on this line takes its turns.")
ONCE_MORE = Slip(
    "Something that a loop does is also needed just before it starts, or just after it ends.",
    Mistake.UNFINISHED,
    has_line=False,
)
EITHER = Slip("It can be mended on line {}.", has_line=False)
MISMATCH = Slip(
    "What line {} stores does not suit the lines that use it. The mistake may be there or in them.",
    has_line=False,
)
MOVES = Slip("Check that every move is in this table, and each just once.")
RETURNS_MORE = Slip("This line returns several values, where only one of them is wanted.")
NOT_YIELDED = Slip("In a generator, what `return` gives never reaches the loop that reads it.")
LEFT_OVER = Slip("Something lasts from one call to the next.", Mistake.LEFTOVER_STATE)
UNGUARDED = Slip("This line also runs in a case that it cannot handle.")
MISPLACED = Slip(
    "This line does not belong here: check its place, its indentation, and whether it is needed."
)
COMPARISON = Slip("Check the comparisons on this line.")
LOGIC = Slip("Check the condition on this line.")
ONE_SIDE = Slip("The `or` on this line keeps only one of its sides, where all of them count.")
ARITHMETIC = Slip("Check the arithmetic on this line.")
VALUE = Slip("Check the values on this line.")
ATTRIBUTE = Slip("This line uses one attribute where it needs another.")
VARIABLE = Slip("This line uses one variable where it needs another.")
ORDER = Slip("Two things on this line are the wrong way round.")
NESTING = Slip("This loop and the next are nested the wrong way round.")
CALL = Slip("A call on this line does not do quite what is needed.")
FLOW = Slip("After this line, the code does not go on from the right place.")
BRANCH = Slip("The branch that starts on this line is not taken at the right times.")
HARMFUL = Slip("What this line does spoils the result.")
