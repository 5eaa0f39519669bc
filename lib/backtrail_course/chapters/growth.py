"""The data behind `plot_growth`, for a chapter's demos.py."""

from collections.abc import Callable, Mapping
from typing import Any

from backtrail.core.outcomes import Function
from backtrail.core.values import Args
from backtrail.tracing import count_nodes


def growth(
    title: str,
    x: str,
    solver: Function,
    inputs: Mapping[int, Args],
    generate_and_test: Callable[[int], int],
) -> dict[str, Any]:
    """The solver's measured nodes at each size, beside generate-and-test's calculated ones."""
    series = {
        "generate and test": [generate_and_test(size) for size in inputs],
        "reference": [count_nodes(solver, *args) for args in inputs.values()],
    }
    sizes, arguments = list(inputs), list(inputs.values())
    return {"title": title, "x": x, "sizes": sizes, "inputs": arguments, "series": series}
