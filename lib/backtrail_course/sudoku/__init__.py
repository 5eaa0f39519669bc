"""The `backtrail sudoku` command: its solvers, file reader and puzzle generator."""
