from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random

from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Args, Case, Exercise, Mistake, Variant, Wrong

from .background import MEMO, WINNING


def can_win(piles: list[int], moves: list[int]) -> bool:
    """Can the player to move force a win?"""
    # One decision: which pile, and how many stones? Look for a move after which the opponent loses.
    # The state is the sizes of the piles. Make it a tuple, so that it can be a dictionary's key.
    ### BEGIN SOLUTION
    memo: dict[tuple[int, ...], bool] = {}

    def has_good_move(position: tuple[int, ...]) -> bool:
        for index, stones in enumerate(position):
            for taken in moves:
                if taken <= stones:
                    after = list(position)
                    after[index] -= taken
                    if not wins(tuple(after)):
                        return True
        return False

    def wins(position: tuple[int, ...]) -> bool:
        if position not in memo:
            memo[position] = has_good_move(position)
        return memo[position]

    return wins(tuple(piles))
    ### END SOLUTION


def by_turns(piles: list[int], moves: list[int]) -> bool:
    @cache
    def first_wins(sizes: tuple[int, ...], first_to_move: bool) -> bool:
        results = [
            first_wins((*sizes[:i], size - taken, *sizes[i + 1 :]), not first_to_move)
            for i, size in enumerate(sizes)
            for taken in moves
            if size >= taken
        ]
        return any(results) if first_to_move else all(results)

    return first_wins(tuple(piles), True)


def with_undo(piles: list[int], moves: list[int]) -> bool:
    left = list(piles)
    losing = set()

    def play() -> bool:
        key = tuple(sorted(left))
        if key in losing:
            return False
        for index, taken in product(range(len(left)), moves):
            if left[index] >= taken:
                left[index] -= taken
                opponent_wins = play()
                left[index] += taken
                if not opponent_wins:
                    return True
        losing.add(key)
        return False

    return play()


def by_nimbers(piles: list[int], moves: list[int]) -> bool:
    nimbers: list[int] = []
    for size in range(max(piles, default=0) + 1):
        reached = {nimbers[size - taken] for taken in moves if taken <= size}
        nimbers.append(min(set(range(len(moves) + 1)) - reached))
    total = 0
    for size in piles:
        total ^= nimbers[size]
    return total != 0


def games(rng: Random) -> Iterator[Args]:
    yield [], [1]
    for moves in ([1], [2], [1, 2], [3, 1], [4, 1, 3]):
        for stones in range(6):
            yield [stones], moves
    for piles in ([0, 1], [1, 0], [1, 1], [1, 2], [2, 1], [2, 2], [1, 1, 1], [1, 2, 3], [0, 0, 2]):
        yield piles, [1, 2]
        yield piles, [3, 2]
    for count in (1, 2, 2, 3) * 4:
        yield [rng.randint(1, 7) for _ in range(count)], rng.sample(range(1, 6), rng.randint(2, 3))
    yield rng.sample([12, 13, 14], 3), [1, 2]  # lost, so that no order of moves is lucky


def inputs(rng: Random) -> Iterator[Case]:
    for piles, moves in games(rng):
        positions: dict[tuple[int, ...], tuple[bool, str]] = {}
        for left in product(*(range(size, -1, -1) for size in piles)) if sum(piles) <= 6 else ():
            wins = by_nimbers(list(left), moves)
            entry = wins, f"the player to move there {'can' if wins else 'cannot'} force a win"
            positions |= {left: entry, tuple(sorted(left)): entry}
        yield Case((piles, moves), positions=positions or None)


EXERCISE = Exercise(
    solver=can_win,
    statement="""
        Two players take turns. A turn takes stones from **one** pile, and the number taken must be
        in `moves` and no more than that pile holds. A player who cannot move loses, even if some
        stones are left.

        **Input:** `piles`, a list of 0 to 3 sizes, each from 0 to 14; and `moves`, a list of 1 to 3
        different numbers from 1 to 5, in any order.

        **Output:** `True` if the player to move can win whatever the other does, otherwise `False`.
        A call is allowed three seconds, and on the largest piles that needs a memo.
    """,
    background=[CONVENTIONS, WINNING, MEMO],
    contract="value",
    examples=[([4], [1, 2]), ([3], [1, 2]), ([2, 2], [1, 2]), ([1], [2])],
    inputs=inputs,
    hints=[
        "Both players have the same moves, so one helper serves for both: does *the player to "
        "move* win from here? After your move, that player is your opponent.",
        "Return `True` as soon as one move makes the helper say `False`. Return `False` only after "
        "every pile and every amount has been tried. That covers having no move, too.",
        "To make the next position, copy the tuple into a list, change one pile, and turn it back "
        "into a tuple. Make the memo inside `can_win`, since it is true only for these `moves`.",
    ],
    right=[
        Variant("turns", by_turns),
        Variant("undo", with_undo),
        Variant("nimbers", by_nimbers),
    ],
    wrong=[
        Wrong("helps-the-opponent", by_turns, {"else all(": "else not results or any("}),
        Wrong("cannot-empty-a-pile", can_win, {"taken <= stones": "taken < stones"}),
        Wrong("forgets-undo", with_undo, {"left[index] += taken": ""}, Mistake.NO_UNDO),
        Wrong(
            "remembers-the-total",
            with_undo,
            {"tuple(sorted(left))": "sum(left)"},
            Mistake.SHARED_KEY,
        ),
        Wrong("never-remembers", with_undo, {"losing.add(key)": ""}, Mistake.REPEATED_WORK),
        Wrong(
            "keeps-the-memo",
            with_undo,
            {"moves: list[int])": "moves: list[int], losing=set())", "    losing = set()\n": ""},
            Mistake.LEFTOVER_STATE,
        ),
    ],
)
