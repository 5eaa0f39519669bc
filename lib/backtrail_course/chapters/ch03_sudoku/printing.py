"""Given to students in the lesson."""


def print_board(board: list[list[int]]) -> None:
    """Print a board with its boxes ruled off, and a dot for each empty cell."""
    for row in range(9):
        if row in (3, 6):
            print("------+-------+------")
        marks = [str(digit) if digit else "." for digit in board[row]]
        print(*marks[0:3], "|", *marks[3:6], "|", *marks[6:9])
