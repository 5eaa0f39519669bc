"""One search, n queens row by row, written every way that students write it.

Only the standard library is used, so that any Python can run `python queens_styles.py`.
"""

import functools
import itertools
import json


def safe(cols, col):
    row = len(cols)
    return all(c != col and abs(c - col) != row - r for r, c in enumerate(cols))


def closure(n):
    solutions = []
    cols = []

    def extend(row):
        if row == n:
            solutions.append(cols[:])
            return
        for col in range(n):
            if safe(cols, col):
                cols.append(col)
                extend(row + 1)
                cols.pop()

    extend(0)
    return solutions


class Solver:
    def __init__(self, n):
        self.n = n
        self.cols = []
        self.found = []

    def place(self, col):
        self.cols.append(col)

    def pop(self):
        self.cols.pop()

    def search(self):
        if len(self.cols) == self.n:
            self.found.append(list(self.cols))
            return
        for col in range(self.n):
            if not safe(self.cols, col):
                continue
            self.place(col)
            self.search()
            self.pop()


def method(n):
    solver = Solver(n)
    solver.search()
    return solver.found


def generator(n, cols=()):
    if len(cols) == n:
        yield list(cols)
        return
    for col in range(n):
        if safe(cols, col):
            yield from generator(n, (*cols, col))


def relaying_generator(n):
    def extend(cols):
        if len(cols) == n:
            yield cols
        for col in range(n):
            if safe(cols, col):
                for answer in extend([*cols, col]):  # noqa: UP028
                    yield answer

    return extend([])


def copy_per_branch(n, cols=()):
    if len(cols) == n:
        return [list(cols)]
    found = []
    for col in range(n):
        if safe(cols, col):
            found += copy_per_branch(n, [*cols, col])
    return found


def comprehension(n, cols=()):
    if len(cols) == n:
        return [list(cols)]
    return [
        answer for col in range(n) if safe(cols, col) for answer in comprehension(n, [*cols, col])
    ]


def lazy_expression(n, cols=()):
    if len(cols) == n:
        return [list(cols)]
    return (a for c in range(n) if safe(cols, c) for a in lazy_expression(n, [*cols, c]))


def through_lambda(n, cols=()):
    if len(cols) == n:
        return [list(cols)]
    free = filter(lambda col: safe(cols, col), range(n))
    return list(itertools.chain(*map(lambda col: through_lambda(n, [*cols, col]), free)))  # noqa: C417


placed = []
answers = []


def put(col):
    placed.append(col)


def lift():
    placed.pop()


def fits(col):
    return safe(placed, col)


def fill(row, n):
    if row == n:
        answers.append(placed.copy())
    for col in range(n):
        if fits(col):
            put(col)
            fill(row + 1, n)
            lift()


def with_globals(n):
    answers.clear()
    fill(0, n)
    return answers


def bit_masks(n, cols=0, left=0, right=0):
    if cols == (1 << n) - 1:
        return 1
    count = 0
    free = ~(cols | left | right) & ((1 << n) - 1)
    while free:
        bit = free & -free
        free ^= bit
        count += bit_masks(n, cols | bit, (left | bit) << 1, (right | bit) >> 1)
    return count


@functools.cache
def cached(n, cols=()):
    if len(cols) == n:
        return 1
    return sum(cached(n, (*cols, col)) for col in range(n) if safe(cols, col))


def logged(fn):
    def wrapper(*args):
        print(args)
        return fn(*args)

    return wrapper


@logged
def decorated(n, cols=()):
    if len(cols) == n:
        return [list(cols)]
    found = []
    for col in range(n):
        if safe(cols, col):
            found.extend(decorated(n, [*cols, col]))
    return found


def mutual_by_row(n):
    found, cols = [], []

    def visit():
        if len(cols) == n:
            found.append(cols[:])
        else:
            try_columns()

    def try_columns():
        for col in range(n):
            if safe(cols, col):
                cols.append(col)
                visit()
                cols.pop()

    visit()
    return found


def mutual_by_candidate(n):
    found, cols = [], []

    def visit():
        if len(cols) == n:
            found.append(cols[:])
        for col in range(n):
            attempt(col)

    def attempt(col):
        if safe(cols, col):
            cols.append(col)
            visit()
            cols.pop()

    visit()
    return found


def taking_turns(n):
    found = []

    def even(cols):
        if len(cols) == n:
            found.append(cols)
        for col in range(n):
            if safe(cols, col):
                odd([*cols, col])

    def odd(cols):
        if len(cols) == n:
            found.append(cols)
        for col in range(n):
            if safe(cols, col):
                even([*cols, col])

    even([])
    return found


def recursive_helper(n):
    found = []

    def clear(cols, col, r):
        if r < 0:
            return True
        return cols[r] != col and abs(cols[r] - col) != len(cols) - r and clear(cols, col, r - 1)

    def extend(cols):
        if len(cols) == n:
            found.append(cols)
        for col in range(n):
            if clear(cols, col, len(cols) - 1):
                extend([*cols, col])

    extend([])
    return found


def wrapper_chooses_first(n):
    found = []

    def extend(cols):
        if len(cols) == n:
            found.append(cols)
        for col in range(n):
            if safe(cols, col):
                extend([*cols, col])

    for first in range(n):
        extend([first])
    return found


def overwriting(n):
    found, cols = [], [0] * n

    def extend(row):
        if row == n:
            found.append(cols[:])
            return
        for col in range(n):
            if safe(cols[:row], col):
                cols[row] = col
                extend(row + 1)

    extend(0)
    return found


def swapping(n):
    found, cols = [], list(range(n))

    def extend(row):
        if row == n:
            found.append(cols[:])
        for i in range(row, n):
            if safe(cols[:row], cols[i]):
                cols[row], cols[i] = cols[i], cols[row]
                extend(row + 1)
                cols[row], cols[i] = cols[i], cols[row]

    extend(0)
    return found


def matrix_and_sets(n):
    found, grid = [], [[0] * n for _ in range(n)]
    columns, rising, falling = set(), set(), set()

    def extend(r):
        if r == n:
            found.append([row.index(1) for row in grid])
            return
        for c in range(n):
            if c in columns or r + c in rising or r - c in falling:
                continue
            columns.add(c), rising.add(r + c), falling.add(r - c)
            grid[r][c] = 1
            extend(r + 1)
            grid[r][c] = 0
            columns.remove(c), rising.remove(r + c), falling.remove(r - c)

    extend(0)
    return found


STYLES = [
    *(closure, method, generator, relaying_generator, copy_per_branch, comprehension),
    *(lazy_expression, through_lambda, with_globals, bit_masks, cached, decorated),
    *(mutual_by_row, mutual_by_candidate, taking_turns, recursive_helper),
    *(wrapper_chooses_first, overwriting, swapping, matrix_and_sets),
]


def crashes(n, cols=()):
    for col in range(n):
        if safe(cols, col):
            crashes(n, [*cols, col])
    return [[1 / (2 - len(cols)) for _ in cols]]


def no_base_case(n):
    return no_base_case(n - 1)


def endless(n):
    i = 0
    while i < n:
        pass


def recordings():
    """What every Python must agree on."""
    from backtrail.puzzles.boards import make
    from backtrail.tracing.narration import narrate
    from backtrail.tracing.tracer import TraceLimits, capture

    traced = [(style, 4) for style in STYLES] + [(crashes, 4), (no_base_case, 3), (endless, 3)]
    runs = [(capture(fn, [n], TraceLimits(lines=20_000)), fn.__name__, n) for fn, n in traced]
    return [narrate(run, name, make("queens", [n])).recording.to_json() for run, name, n in runs]


if __name__ == "__main__":
    print(json.dumps(recordings()))
