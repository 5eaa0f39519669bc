"""Solvers of other puzzles, right and wrong, as students write them."""

SMALL_SUDOKU = [[1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 4, 0], [0, 0, 0, 3]]


def allowed(grid, r, c, digit):
    box = [grid[r // 2 * 2 + i][c // 2 * 2 + j] for i in (0, 1) for j in (0, 1)]
    return digit not in grid[r] + [row[c] for row in grid] + box


def sudoku_in_place(grid):
    for r in range(4):
        for c in range(4):
            if grid[r][c] == 0:
                for digit in range(1, 5):
                    if allowed(grid, r, c, digit):
                        grid[r][c] = digit
                        if sudoku_in_place(grid):
                            return True
                        grid[r][c] = 0
                return False
    return True


def sudoku_on_a_copy(board):
    grid = []
    for row in board:
        grid.append(row[:])
    blanks = [(r, c) for r in range(4) for c in range(4) if not grid[r][c]]

    def fill(i):
        if i == len(blanks):
            return True
        r, c = blanks[i]
        for d in range(4):
            digit = d + 1
            if allowed(grid, r, c, digit):
                grid[r][c] = digit
                if fill(i + 1):
                    return True
                grid[r][c] = 0
        return False

    return grid if fill(0) else None


def seats(people, forbidden, middle_only):
    rows, row, used = [], [], [False] * len(people)

    def extend():
        if len(row) == len(people):
            rows.append(row[:])
            return
        for i in range(len(people)):
            at_end = len(row) in (0, len(people) - 1)
            if used[i] or (at_end and people[i] in middle_only):
                continue
            used[i] = True
            row.append(people[i])
            extend()
            row.pop()
            used[i] = False

    extend()
    return rows


def seats_from_the_rest(people, forbidden, middle_only):
    def extend(rest, row):
        if not rest:
            return [row]
        rows = []
        for person in rest:
            for longer in extend([p for p in rest if p != person], [*row, person]):
                rows.append(longer)
        return rows

    return extend(list(people), [])


def colourings(graph, k, undo=True, copy=True):
    found, colours = [], []

    def extend(v):
        if v == len(graph):
            found.append(colours[:] if copy else colours)
            return
        for colour in range(k):
            if all(u >= v or colours[u] != colour for u in graph[v]):
                colours.append(colour)
                extend(v + 1)
                if undo:
                    colours.pop()

    extend(0)
    return found


def colourings_checked_late(graph, k):
    found = []

    def extend(colours):
        v = len(colours) - 1
        if colours and any(u < v and colours[u] == colours[v] for u in graph[v]):
            return
        if len(colours) == len(graph):
            found.append(colours)
            return
        for colour in range(k):
            extend([*colours, colour])

    extend([])
    return found


def letter_sums(left, right, total):
    letters = sorted(set(left + right + total))
    found, digits = [], {}

    def value(word):
        return int("".join(str(digits[letter]) for letter in word))

    def extend(i):
        if i == len(letters):
            if value(left) + value(right) == value(total):
                found.append(dict(digits))
            return
        for digit in range(10):
            if digit not in digits.values():
                digits[letters[i]] = digit
                extend(i + 1)
                del digits[letters[i]]

    extend(0)
    return found


def perms(s):
    if len(s) <= 1:
        return [s]
    found = []
    for i, first in enumerate(s):
        for rest in perms(s[:i] + s[i + 1 :]):
            found.append(first + rest)
    return found


def digit_strings(n, m):
    def fill(digits, position, found):
        if position == n:
            found.append("".join(map(str, digits)))
        else:
            for digit in range(m):
                digits[position] = digit
                fill(digits, position + 1, found)
        return found

    return fill([0] * n, 0, [])


def subsets(items):
    found, chosen = [], []

    def decide(i):
        if i == len(items):
            found.append(chosen[:])
            return
        decide(i + 1)
        chosen.append(items[i])
        decide(i + 1)
        chosen.pop()

    decide(0)
    return found


def next_numb(arr, m):
    for i in reversed(range(len(arr))):
        if arr[i] < m - 1:
            arr[i] += 1
            return True
        arr[i] = 0
    return False


def generate(n, m):
    arr = [0] * n
    found = ["".join(map(str, arr))]
    while next_numb(arr, m):
        found.append("".join(map(str, arr)))
    return found


def are_valid(s):
    stack = []
    for bracket in s:
        if bracket in "([{":
            stack.append(bracket)
        elif not stack or stack.pop() + bracket not in ("()", "[]", "{}"):
            return False
    return not stack


def queens_on_a_stack(n):
    found, stack = [], [[]]
    while stack:
        cols = stack.pop()
        if len(cols) == n:
            found.append(cols)
        for col in range(n):
            if all(c != col and abs(c - col) != len(cols) - r for r, c in enumerate(cols)):
                stack.append([*cols, col])
    return found
