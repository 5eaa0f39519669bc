"""The tuned solver: the very search of `explaining`, step for step, on one big integer.

Each of the 324 constraints has a field of ten bits: a flag, set while the constraint is unmet,
above a bit for each option that it has left. Choosing an option is then a single AND. Subtracting
1 from every field at once takes away each field's lowest option, and an empty field gives itself
away by borrowing its flag. Constraint 0 has the highest field, as `bit_length` finds that first.
"""

from backtrail_course.sudoku.rules import CONSTRAINTS_OF, OPTIONS_OF, filled, givens
from backtrail_course.sudoku.search import Findings, Stats

_WIDTH = 10 * 324
_EVERYTHING = (1 << _WIDTH) - 1


def _tables() -> tuple[int, list[int], list[int], list[int]]:
    flag_of = [1 << (_WIDTH - 1 - 10 * constraint) for constraint in range(324)]
    bits_of = [0] * 729
    option_at = [0] * (_WIDTH + 1)
    for flag, options in zip(flag_of, OPTIONS_OF, strict=True):
        for place, option in enumerate(options, 1):
            bits_of[option] |= flag >> place
            option_at[flag.bit_length() - place] = option
    spent = [
        flag + sum(bits_of[option] for option in options)
        for flag, options in zip(flag_of, OPTIONS_OF, strict=True)
    ]
    kept = [
        _EVERYTHING ^ (spent[a] | spent[b] | spent[c] | spent[d]) for a, b, c, d in CONSTRAINTS_OF
    ]
    return sum(flag_of), bits_of, option_at, kept


# _BITS_OF and _KEPT_BY are indexed by option, _OPTION_AT by the bit_length of one of its bits.
_FLAGS, _BITS_OF, _OPTION_AT, _KEPT_BY = _tables()


def search(puzzle: str, limit: int) -> Findings:
    """Find up to `limit` solutions."""
    all_flags, option_at, kept_by = _FLAGS, _OPTION_AT, _KEPT_BY
    state = _EVERYTHING
    clues = givens(puzzle)
    for option in clues:
        state &= kept_by[option]
    if (state & all_flags).bit_count() != 324 - 4 * len(clues):
        return Findings()  # two clues meet the same constraint

    solutions: list[str] = []
    chosen: list[int] = []
    untried: list[tuple[int, int]] = []  # per guess: the state without it, and len(chosen)
    failed_once = failed_twice = failed_thrice = 0
    rounds = taken_back = guesses = undos = depth = 0
    while True:
        unmet = state & all_flags
        ones = unmet >> 9
        lowered = state - ones
        broken = unmet ^ (lowered & all_flags)
        if broken:
            failed_thrice |= failed_twice & broken
            failed_twice |= failed_once & broken
            failed_once |= broken
        elif unmet:
            rest = state & lowered
            lowered = rest - ones
            fewest = unmet ^ (lowered & all_flags)
            if fewest:
                rounds += 1
                singles = state & (fewest - (fewest >> 9))
                while singles:
                    option = option_at[singles.bit_length()]
                    chosen.append(option)
                    kept = kept_by[option]
                    state &= kept
                    singles &= kept
                continue
            while not fewest:
                rest &= lowered
                lowered = rest - ones
                fewest = unmet ^ (lowered & all_flags)
            fewest = (
                fewest & failed_thrice or fewest & failed_twice or fewest & failed_once or fewest
            )
            option = option_at[(state & (fewest - (fewest >> 9))).bit_length()]
            untried.append((state ^ _BITS_OF[option], len(chosen)))
            chosen.append(option)
            state &= kept_by[option]
            guesses += 1
            if len(untried) > depth:
                depth = len(untried)
            continue
        else:
            solutions.append(filled(puzzle, chosen))
            if len(solutions) == limit:
                break
        if not untried:
            break
        state, length = untried.pop()
        taken_back += len(chosen) - length
        del chosen[length:]
        undos += 1
    deductions = len(chosen) + taken_back - guesses
    return Findings(solutions, Stats(rounds, deductions, guesses, depth, guesses + undos))
