from pathlib import Path

from backtrail_course.exercise import Exercise

WORDS = set(Path("words.txt").read_text().split())


def boggle(board):
    """Return the set of the words of `WORDS` (from words.txt) that can be traced on `board`.

    `board` is a list of equally long strings. A word steps between squares that touch, diagonals
    included, and uses no square twice.
    """
    ### BEGIN SOLUTION
    prefixes = {w[:i] for w in WORDS for i in range(1, len(w) + 1)}
    found = set()

    def walk(r, c, word, used):
        word += board[r][c]
        if word not in prefixes:
            return
        if word in WORDS:
            found.add(word)
        used.add((r, c))
        for nr in range(max(r - 1, 0), min(r + 2, len(board))):
            for nc in range(max(c - 1, 0), min(c + 2, len(board[0]))):
                if (nr, nc) not in used:
                    walk(nr, nc, word, used)
        used.remove((r, c))

    for r in range(len(board)):
        for c in range(len(board[0])):
            walk(r, c, "", set())
    return found
    ### END SOLUTION


def grid(rng, rows, cols):
    return ["".join(rng.choice("aaeeittssrn") for _ in range(cols)) for _ in range(rows)]


def inputs(rng):
    for rows, cols in [(1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3)]:
        for _ in range(3):
            yield (grid(rng, rows, cols),)


def big(rng):
    yield (grid(rng, 5, 5),)
    yield (grid(rng, 5, 5),)


EXERCISE = Exercise(
    solver=boggle, contract="value", inputs=inputs, given=["WORDS"], pruning_inputs=big
)
