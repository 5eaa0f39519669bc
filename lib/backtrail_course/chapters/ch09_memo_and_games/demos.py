"""The chapter's recordings and plot data."""

import math
from functools import partial
from typing import Any

from backtrail.core.values import Args
from backtrail.tracing.recorder import Branch, Recorder
from backtrail.tracing.recording import Recording
from backtrail_course.chapters.growth import growth

from .best_move import winner
from .boards import Noughts, SplitTable
from .subset_sum import subset_sum
from .word_inputs import NOWHERE

ENDGAME = "XOX.OO.X."
GOOD_FIRST = [[[4, 6], [7, 9]], [[1, 3], [8, 2]]]
GOOD_LAST = [[[2, 8], [3, 1]], [[9, 7], [6, 4]]]


def stairs(height: int, remembers: bool) -> Recording:
    say = "Each node is labelled with the number of stairs left."
    rec = Recorder(f"Climbing {height} stairs", None, say, root=str(height))
    memo: dict[int, int] = {}

    def ways(left: int, depth: int) -> int:
        if left in memo:
            rec.recall(left, f"The memo has stairs({left}): it is {memo[left]}. No need to search.")
            return memo[left]
        parts = []
        for stride in (1, 2) if left > 1 else ():
            say = f"A stride of {stride} leaves {left - stride}."
            rec.place(f"stride {depth}", stride, say, label=str(left - stride))
            parts.append(ways(left - stride, depth + 1))
            rec.undo(f"Back to stairs({left}).")
        total = sum(parts) or 1
        say = f"stairs({left}) is {' + '.join(map(str, parts)) + ' = ' if parts else ''}{total}."
        if remembers:
            memo[left] = total
            rec.remember(left, f"{say} Remember it.", variables={f"memo[{left}]": total})
        else:
            rec.say(say, variables={f"times stairs({left}) was worked out": tally(left)})
        return total

    times: dict[int, int] = {}

    def tally(left: int) -> int:
        times[left] = times.get(left, 0) + 1
        return times[left]

    return rec.finish(f"There are {ways(height, 1)} ways.")


def failing_sums(numbers: list[int], target: int) -> Recording:
    say = "Each node is labelled with the amount still to make. Its depth is the index."
    rec = Recorder(f"Making {target} from {numbers}", None, say, root=str(target))
    failed: list[tuple[int, int]] = []

    def search(index: int, remaining: int) -> None:
        state = index, remaining
        assert remaining, "the demonstration is of a search that fails"
        if index == len(numbers):
            rec.say(f"No numbers are left, and {remaining} is still to make.", "conflict")
        elif state in failed:
            rec.recall(state, f"Making {remaining} from {numbers[index:]} has failed before.")
        else:
            number = numbers[index]
            for verb, rest in (("take", remaining - number), ("leave", remaining)):
                if rest >= 0:
                    say = f"{verb.title()} the {number}, with {rest} still to make."
                    rec.place(f"numbers[{index}]", verb, say, label=str(rest))
                    search(index + 1, rest)
                    rec.undo("Go back.")
            failed.append(state)
            amounts = ", ".join(str(amount) for at, amount in failed if at == index)
            say = f"{remaining} cannot be made from {numbers[index:]}. Remember that."
            rec.remember(state, say, variables={f"failed at {index}": amounts})

    search(0, target)
    return rec.finish(f"Every branch has failed, so {target} cannot be made.")


def split_table(text: str, words: list[str]) -> Recording:
    say = f"The words are {', '.join(words)}. Each cell will count the splits from there on."
    rec = Recorder(f"Counting the splits of {text}", SplitTable(text), say, tree=False)
    table = {len(text): 1}
    rec.deduce(len(text), 1, say="At the end nothing is left, and the empty text has 1 split.")
    for start in reversed(range(len(text))):
        ends = {word: start + len(word) for word in words if text.startswith(word, start)}
        table[start] = sum(table[end] for end in ends.values())
        fits = [f"{word!r} leads to cell {end}, with {table[end]}" for word, end in ends.items()]
        say = f"At {start}, {', and '.join(fits) or 'no word fits'}. Write {table[start]}."
        rec.deduce(start, table[start], say=say)
    return rec.finish(f"Cell 0 is about the whole text, which has {table[0]} splits.")


def take_away(piles: tuple[int, ...], moves: list[int]) -> Recording:
    def label(position: tuple[int, ...]) -> str:
        return ",".join(map(str, position))

    say = "Each node is a position. W will mark it as winning for the player to move, L as losing."
    rec = Recorder(f"Piles {list(piles)}, moves {moves}", None, say, root=label(piles))
    memo: dict[tuple[int, ...], str] = {}

    def wins(position: tuple[int, ...], turn: int) -> bool:
        if position in memo:
            rec.recall(position, f"{label(position)} is known already: it is {memo[position]}.")
            return memo[position] == "winning"
        legal = [(i, taken) for i, size in enumerate(position) for taken in moves if taken <= size]
        verdict, why = "losing", "every move leaves a winning one" if legal else "there is no move"
        for pile, taken in legal:
            after = (*position[:pile], position[pile] - taken, *position[pile + 1 :])
            move = f"{taken} from pile {pile}"
            rec.place(f"turn {turn}", move, f"Take {move}.", label=label(after))
            opponent_wins = wins(after, turn + 1)
            rec.undo(f"Back to {label(position)}.")
            if not opponent_wins:
                verdict, why = "winning", f"a move leaves {label(after)}, which is losing"
                break
        memo[position] = verdict
        say = f"The position {label(position)} is {verdict}: {why}."
        rec.remember(position, say, worth=verdict[0].upper(), variables={label(position): verdict})
        return verdict == "winning"

    return rec.finish(f"The player who starts {'wins' if wins(piles, 1) else 'loses'}.")


def endgame(start: str) -> Recording:
    say = "X is to move. Each node is labelled with a move, and will get its value."
    rec = Recorder("Minimax, three moves from the end", Noughts(start), say)

    def minimax(board: str, player: str) -> int:
        if (won := winner(board)) or "." not in board:
            score = {"X": 1, "O": -1, None: 0}[won]
            rec.say(f"{f'{won} has won' if won else 'A draw'}: the score is {score}.", worth=score)
            return score
        values = []
        for square in (square for square in range(9) if board[square] == "."):
            rec.place(square, player, f"{player} plays square {square}.", label=f"{player}{square}")
            after = board[:square] + player + board[square + 1 :]
            values.append(minimax(after, "O" if player == "X" else "X"))
            rec.undo("Take the move back.")
        best, word = (max(values), "largest") if player == "X" else (min(values), "smallest")
        rec.say(f"{player} chooses here, and the {word} of {values} is {best}.", worth=best)
        return best

    return rec.finish(f"The board is worth {minimax(start, 'X')}. Play the move with that value.")


def cut_offs(whole: list[Any]) -> Recording:
    def branch(tree: Any, player: str) -> Branch:
        if not isinstance(tree, list):
            return Branch(str(tree))
        return Branch(player, [branch(child, other[player]) for child in tree])

    def bounds(alpha: float, beta: float) -> dict[str, object]:
        return {"alpha": alpha, "beta": beta}

    other, asked = {"Max": "Min", "Min": "Max"}, []
    say = "Max is to move. Neither player is sure of anything yet."
    rec = Recorder("Alpha-beta", None, say, root="Max", variables=bounds(-math.inf, math.inf))

    def search(tree: Any, player: str, depth: int, alpha: float, beta: float) -> float:
        if not isinstance(tree, list):
            asked.append(tree)
            return int(tree)
        values = []
        for index, child in enumerate(tree):
            label = branch(child, other[player]).label
            say = (
                f"{label} is to move." if isinstance(child, list) else f"This leaf scores {label}."
            )
            rec.place(f"move {depth}", f"child {index}", say, label=label)
            values.append(value := search(child, other[player], depth + 1, alpha, beta))
            if alpha < value and player == "Max":
                alpha, say = value, f"Max can get {value} here, so alpha rises."
            elif value < beta and player == "Min":
                beta, say = value, f"Min can hold Max to {value} here, so beta falls."
            else:
                say = f"{value} is no improvement for {player}."
            rec.undo(say, variables=bounds(alpha, beta) | {"leaves asked about": len(asked)})
            if alpha >= beta and tree[index + 1 :]:
                sign, bound = ("≥", beta) if player == "Max" else ("≤", alpha)
                say = f"{other[player]} is sure of {bound} elsewhere, so will never come here."
                rest = [branch(each, other[player]) for each in tree[index + 1 :]]
                rec.skip(rest, f"{say} Skip the rest.", worth=f"{sign}{value}")
                return value
        best = max(values) if player == "Max" else min(values)
        rec.say(f"{player} takes {best}.", worth=best)
        return best

    best = search(whole, "Max", 1, -math.inf, math.inf)
    return rec.finish(f"The value is {best}, found from {len(asked)} leaves.")


def out_of_reach(size: int) -> Args:
    numbers = [2, 4, 6, 8] * size
    return numbers[:size], sum(numbers[:size]) - 1


FROZEN = {
    "stairs": lambda: {"with a memo": stairs(5, True), "without": stairs(5, False)},
    "failing-sums": partial(failing_sums, [2, 2, 4, 3], 10),
    "subset-growth": partial(
        growth,
        "Looking for an odd sum among even numbers",
        "numbers",
        subset_sum,
        {size: out_of_reach(size) for size in range(2, 14)},
        lambda size: 2 ** (size + 1) - 1,
    ),
    "split-table": lambda: {
        text: split_table(text, words) for text, words in [NOWHERE, ("aaaaaa", ["a", "aa"])]
    },
    "take-away": partial(take_away, (2, 2), [1, 2]),
    "endgame": partial(endgame, ENDGAME),
    "cut-offs": lambda: {
        "good moves first": cut_offs(GOOD_FIRST),
        "good moves last": cut_offs(GOOD_LAST),
    },
}
