"""Try, recurse, undo: a Sudoku solver built from three small checks."""
