from backtrail_course.exercise import Exercise


def reach_chance(purse, goal, p, rounds):
    """Return the chance that a gambler's purse reaches `goal` within `rounds` bets (up to 12).

    Each bet wins a coin with chance `p`, and otherwise loses one. She stops at `goal`, or at 0.
    """
    ### BEGIN SOLUTION
    if purse == goal:
        return 1.0
    if purse == 0 or rounds == 0:
        return 0.0
    return p * reach_chance(purse + 1, goal, p, rounds - 1) + (1 - p) * reach_chance(
        purse - 1, goal, p, rounds - 1
    )
    ### END SOLUTION


def inputs(rng):
    yield from [(1, 1, 0.5, 0), (0, 1, 0.5, 2), (1, 2, 0.3, 1), (1, 2, 0.3, 0), (1, 2, 0.5, 3)]
    for rounds in range(2, 8):
        goal = rng.randint(3, 6)
        yield rng.randrange(1, goal), goal, rng.choice([0.3, 0.45, 0.6, 0.7]), rounds


EXERCISE = Exercise(solver=reach_chance, contract="value", inputs=inputs, tolerance=0.0001)
