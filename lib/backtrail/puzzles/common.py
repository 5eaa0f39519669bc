"""Contracts that belong to no one puzzle family."""

from backtrail.checking.contracts import Table

PREDICATE = Table()
