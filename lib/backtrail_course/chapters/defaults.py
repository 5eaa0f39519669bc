"""What the commands use of this course, where the instructor names nothing."""

# Late days that a mark earns, by chapter and least per cent, where lateness.toml has no [earn].
LATE_DAYS_EARNED = {"05-rooks-queens": {80.0: 1.0, 50.0: 0.5}}
