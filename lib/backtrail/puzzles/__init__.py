"""The rules of each puzzle family."""
