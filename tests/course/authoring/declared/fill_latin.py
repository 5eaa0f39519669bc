from backtrail_course.exercise import Exercise


def fill_latin(grid):
    """Fill the zeros of the n-by-n `grid`, in place, so each row and column holds 1 to n. Return True.

    Any completion will do. If there is none, return False and leave `grid` as it was.
    The numbers given never clash with each other.
    """
    ### BEGIN SOLUTION
    n = len(grid)
    for r in range(n):
        for c in range(n):
            if grid[r][c] == 0:
                for v in range(1, n + 1):
                    if v not in grid[r] and all(row[c] != v for row in grid):
                        grid[r][c] = v
                        if fill_latin(grid):
                            return True
                        grid[r][c] = 0
                return False
    return True
    ### END SOLUTION


def inputs(rng):
    yield ([[1, 0], [0, 2]],)
    for n in (1, 2, 3, 4):
        for _ in range(8):
            grid = [[0] * n for _ in range(n)]
            for _ in range(rng.randint(0, n * 2)):
                r, c, v = rng.randrange(n), rng.randrange(n), rng.randint(1, n)
                if v not in grid[r] and all(row[c] != v for row in grid):
                    grid[r][c] = v
            yield (grid,)


def valid(filled, grid):
    numbers = list(range(1, len(grid) + 1))
    is_latin = all(sorted(line) == numbers for line in [*filled, *zip(*filled)])
    return is_latin and all(a in (0, b) for old, new in zip(grid, filled) for a, b in zip(old, new))


EXERCISE = Exercise(solver=fill_latin, contract="one", valid=valid, in_place=True, inputs=inputs)
