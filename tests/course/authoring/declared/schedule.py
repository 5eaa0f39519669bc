from backtrail_course.exercise import Broken, Exercise


def schedule(doctors, patients):
    """Give every patient to one doctor, or return None if that cannot be done.

    `doctors` maps a name to hours free, and `patients` a name to hours needed. Return a
    dictionary from each patient to their doctor. No doctor may work over their hours.
    """
    ### BEGIN SOLUTION
    free = dict(doctors)
    names = sorted(patients, key=patients.get, reverse=True)
    plan = {}

    def place(i):
        if i == len(names):
            return True
        need = patients[names[i]]
        for doctor in free:
            if free[doctor] >= need:
                free[doctor] -= need
                plan[names[i]] = doctor
                if place(i + 1):
                    return True
                free[doctor] += need
        return False

    return plan if place(0) else None
    ### END SOLUTION


def rules(plan, doctors, patients):
    if set(plan) != set(patients):
        yield Broken("every patient is seen", f"{sorted(set(patients) ^ set(plan))} differ")
        return
    for p in plan:
        if plan[p] not in doctors:
            yield Broken("only real doctors", f"{plan[p]} is none")
    for d, hours in doctors.items():
        used = sum(patients[p] for p in plan if plan[p] == d)
        if used > hours:
            yield Broken("no doctor works over their hours", f"{d} works {used} of {hours}")


def tight(rng, nd, each):
    doctors, needs = {}, []
    for d in "ABCDEFG"[:nd]:
        mine = [rng.randint(1, 7) for _ in range(each)]
        doctors[d] = sum(mine)
        needs += mine
    rng.shuffle(needs)
    return doctors, {f"p{i}": h for i, h in enumerate(needs)}


def inputs(rng):
    yield {}, {}
    yield {"A": 3}, {}
    yield {}, {"p0": 1}
    for nd in (1, 2, 3):
        for each in (1, 2):
            for _ in range(4):
                d, p = tight(rng, nd, each)
                yield d, p
            d = dict(d)
            d["A"] -= 1
            yield d, p


def big(rng):
    for _ in range(2):
        yield tight(rng, 5, 3)


EXERCISE = Exercise(solver=schedule, contract="one", rules=rules, inputs=inputs, pruning_inputs=big)
