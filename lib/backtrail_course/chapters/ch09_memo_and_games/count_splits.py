from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Args, Case, Exercise, Mistake, Variant, Wrong

from .background import MEMO, SPLITS
from .word_inputs import NOWHERE, short_texts


def count_splits(text: str, words: list[str]) -> int:
    """The number of lists of words that spell the text."""
    # The state is the position from which the text is still to be split.
    # Add up the counts that follow each word that fits there, and remember the total.
    ### BEGIN SOLUTION
    memo = {len(text): 1}

    def count_from(start: int) -> int:
        if start not in memo:
            total = 0
            for word in words:
                if text.startswith(word, start):
                    total += count_from(start + len(word))
            memo[start] = total
        return memo[start]

    return count_from(0)
    ### END SOLUTION


def by_table(text: str, words: list[str]) -> int:
    table = [0] * len(text) + [1]
    for start in reversed(range(len(text))):
        for word in words:
            if text.startswith(word, start):
                table[start] += table[start + len(word)]
    return table[0]


def by_prefixes(text: str, words: list[str]) -> int:
    @cache
    def ways(prefix: str) -> int:
        cuts = [cut for cut in range(len(prefix)) if prefix[cut:] in words]
        return sum(ways(prefix[:cut]) for cut in cuts) if prefix else 1

    return ways(text)


def with_its_ends(text: str, words: list[str]) -> Case:
    """The case, with the count for each end of the text, by its letters and by where it starts."""
    positions: dict[Any, tuple[int, str]] = {}
    for start in range(len(text) + 1):
        count = by_table(end := text[start:], words)
        entry = count, f"{end!r} has {count} split{'s' * (count != 1)}"
        positions |= {end: entry, (start,): entry}
    return Case((text, words), positions=positions if len(text) <= 8 else None)


def inputs(rng: Random) -> Iterator[Args]:
    yield from (with_its_ends(*args) for args in short_texts(rng))
    yield "a" * rng.randint(80, 99), ["a", "aa"]  # too many to list, or for a float to hold
    yield "a" * 40 + "b" + "a" * rng.randint(40, 59), ["aaa", "a", "aa"]  # every count is 0
    yield "".join(rng.choices("ab", k=100)), ["a", "b", "aa", "ab", "ba", "bb", "aba"]


EXERCISE = Exercise(
    solver=count_splits,
    statement="""
        **Input:** `text`, a string of 0 to 100 lower-case letters, and `words`, a list of up to 8
        different words, none of them empty.

        **Output:** the number of splits of `text`, as a whole number. A word may be used any number
        of times, and the empty text has one split.

        The longest texts have far too many splits to list, or too many dead ends to visit. A call
        is allowed three seconds, so work out the count for each position only once.
    """,
    background=[CONVENTIONS, SPLITS, MEMO],
    contract="value",
    examples=[NOWHERE, ("aaaa", ["a", "aa"]), ("", ["no"])],
    inputs=inputs,
    hints=[
        "Let a helper count the splits of `text[start:]`. At the end of the text that is 1. "
        "Anywhere else, it is a sum over the words for which `text.startswith(word, start)`.",
        "Keep a dictionary from `start` to its count, and make it inside `count_splits`, since "
        "the counts belong to this text and these words.",
        "Too slow even with a memo? A count of 0 is worth remembering too. Ask "
        "`if start in memo`, because `if memo.get(start)` takes a stored 0 for nothing stored.",
    ],
    right=[Variant("table", by_table), Variant("prefixes", by_prefixes)],
    wrong=[
        Wrong("never-remembers", by_prefixes, {"    @cache\n": ""}, Mistake.REPEATED_WORK),
        Wrong("forgets-zeros", count_splits, {"start not in memo": "not memo.get(start)"}),
        Wrong("empty-has-no-split", by_table, {"+ [1]": "+ [0]"}),
        Wrong("fills-forwards", by_table, {"reversed(range(len(text)))": "range(len(text))"}),
        Wrong("keeps-the-last-word", count_splits, {"total +=": "total ="}, Mistake.OVERWRITTEN),
        Wrong(
            "keeps-the-memo",
            count_splits,
            {"[str])": "[str], memo={})", "memo = {len(text): 1}": "memo[len(text)] = 1"},
            Mistake.LEFTOVER_STATE,
        ),
    ],
)
