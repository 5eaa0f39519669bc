"""What a search finds and what it costs. Both solvers answer in these terms."""

from dataclasses import dataclass, field


@dataclass
class Stats:
    rounds: int = 0  # passes that placed every single then in sight
    deductions: int = 0  # digits placed as singles, on any branch
    guesses: int = 0
    depth: int = 0  # the most guesses standing at once
    branches: int = 0  # a guess opens one branch, and crossing it off opens another


@dataclass
class Findings:
    solutions: list[str] = field(default_factory=list)
    stats: Stats = field(default_factory=Stats)
