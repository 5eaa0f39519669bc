from pathlib import Path

from backtrail_course.exercise import Exercise

with open("words.txt") as file:
    WORDS = {word for word in file.read().split() if len(word) == 3}


def ladder(start, end):
    """Return up to four `WORDS` from `start` to `end`, each a letter away from the last, or None."""

    def extend(path):
        if path[-1] == end:
            return path
        for word in sorted(WORDS) if len(path) < 4 else []:
            if word not in path and sum(a != b for a, b in zip(word, path[-1])) == 1:
                if found := extend([*path, word]):
                    return found

    return extend([start])


def valid(path, start, end):
    steps = all(sum(map(str.__ne__, a, b)) == 1 for a, b in zip(path, path[1:]))
    return steps and len(path) <= 4 and (path[0], path[-1]) == (start, end) and {*path[1:]} <= WORDS


def board(path, start, end):
    return [*(path or [start]), "...", "...", "..."][:4]


def inputs(rng):
    yield from (tuple(line.split()) for line in Path("hidden_pairs.txt").read_text().splitlines())
    for _ in range(12):
        yield tuple(rng.sample(sorted(WORDS), 2))


EXERCISE = Exercise(
    solver=ladder, contract="one", valid=valid, inputs=inputs, given=["WORDS"], board=board
)
