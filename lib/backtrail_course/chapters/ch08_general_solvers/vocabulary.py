"""What the lesson's first cells define. Imported from here, it is left out of the answer cells."""

from backtrail.puzzles.csp import (
    Assignment,
    Constraint,
    Domains,
    Model,
    Value,
    Variable,
    different,
    passes,
)

__all__ = [
    "Assignment",
    "Constraint",
    "Domains",
    "Model",
    "Value",
    "Variable",
    "different",
    "passes",
]
