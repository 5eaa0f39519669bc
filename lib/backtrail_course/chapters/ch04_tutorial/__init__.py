"""One skeleton (check, choose, recurse, undo) and twelve tasks."""
