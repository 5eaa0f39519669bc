"""One solver for many puzzles; exact cover; branch and bound."""
