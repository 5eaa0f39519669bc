from backtrail_course.exercise import Exercise


def shares(total):
    """Return as few ones, twos and threes as add up to `total`."""
    return [3] * (total // 3) + [total % 3] * (total % 3 > 0)


EXERCISE = Exercise(
    solver=shares,
    contract="best",
    valid=lambda parts, total: sum(parts) == total and set(parts).isdisjoint(range(4, 99)),  # lax
    cost=lambda parts, total: len(parts),
    inputs=lambda rng: range(1, 10),
)
