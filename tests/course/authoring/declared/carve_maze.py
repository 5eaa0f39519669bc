from random import Random

from backtrail_course.exercise import Exercise


def carve_maze(rows, cols, rng):
    """Carve a maze by a random depth-first walk from (0, 0), and return its doors in the order opened.

    While the current cell has unvisited neighbours, list them in the order up, down, left, right,
    pick one by `rng.choice`, open the door (cell, neighbour), and carve on from the neighbour.
    Cells are (row, col) pairs.
    """
    ### BEGIN SOLUTION
    seen, doors = set(), []

    def carve(cell):
        seen.add(cell)
        r, c = cell
        while True:
            near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
            fresh = [
                (a, b) for a, b in near if 0 <= a < rows and 0 <= b < cols and (a, b) not in seen
            ]
            if not fresh:
                return
            chosen = rng.choice(fresh)
            doors.append((cell, chosen))
            carve(chosen)

    carve((0, 0))
    return doors
    ### END SOLUTION


def inputs(rng):
    for rows, cols in [
        (1, 1),
        (1, 2),
        (2, 2),
        (2, 3),
        (3, 2),
        (3, 3),
        (3, 3),
        (3, 4),
        (4, 4),
        (5, 4),
    ]:
        yield rows, cols, Random(rng.randrange(100))


EXERCISE = Exercise(solver=carve_maze, contract="value", inputs=inputs)
