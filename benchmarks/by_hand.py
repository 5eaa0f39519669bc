"""The credit that simulated students earn on each built-in by-hand question, in per cent.

    python benchmarks/by_hand.py [--seed WORD] [--instances N]

The last columns are over all questions: `<half` is the share of answers that earn under half.
"""

import argparse
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean

from backtrail_course.by_hand.credit import count_steps

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulated_students import STUDENTS, built_in_instances


def under_half(shares: list[float]) -> float:
    return mean(share < 0.5 for share in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="unseen")
    parser.add_argument("--instances", type=int, default=20)
    options = parser.parse_args()
    questions = built_in_instances(options.seed)
    shares: defaultdict[str, dict[str, list[float]]] = defaultdict(dict)
    for name, drawn in questions.items():
        settings, rng = list(islice(drawn, options.instances)), Random(options.seed)
        for kind, student in STUDENTS.items():
            answers = ((each, student(each, rng)) for each in settings)
            shares[kind][name] = [count_steps(*each).share for each in answers if each[1]]
    print(
        f"{'':38}",
        *(f"{name[:6]:>6}" for name in [*questions, "mean", "least", "most", "<half", "full"]),
    )
    for kind, found in shares.items():
        every = [share for each in found.values() for share in each]
        means = (f"{100 * mean(each):6.0f}" if each else f"{'-':>6}" for each in found.values())
        overall = (
            f"{100 * summary(every or [0]):6.0f}" for summary in (mean, min, max, under_half)
        )
        print(f"{kind:38}", *means, *overall, f"{every.count(1):>6}/{len(every)}")


if __name__ == "__main__":
    main()
