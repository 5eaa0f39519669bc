"""Rules that several lessons give once, as background for an exercise that is borrowed."""

CONVENTIONS = """
    Unless a task says otherwise, leave the inputs as you found them, and return your result rather
    than printing it. Positions count from 0.
"""

ALL_ANSWERS = """
    Where a task asks for all the answers, give each once, in any order, and `[]` if there are none.
    Tuples will do for lists.
"""

PRUNING = """
    A task with a paragraph on **pruning** has a second check, for giving up on a partial answer as
    soon as it is hopeless. Its inputs are much larger than those under **Input**, and each call
    still has three seconds. It counts only once the first check passes.
"""
