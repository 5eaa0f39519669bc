"""A Sudoku solver that explains itself, in five milestones."""
