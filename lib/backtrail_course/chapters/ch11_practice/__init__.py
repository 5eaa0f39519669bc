"""Nine puzzles with no lesson: a statement and examples for each."""
