"""Name the function whose starter was reached."""

from traceback import walk_tb


def unwritten(error: BaseException | None, purpose: str = "") -> str:
    """Return what to say of a NotImplementedError, going by where it was raised."""
    raised = error.__traceback__ if error else None
    called = [frame.f_code.co_qualname for frame, _ in walk_tb(raised)]
    outer, _, name = (called[-1] if called else "<unknown>").rpartition(".<locals>.")
    again = f"then run this cell again{' ' * bool(purpose)}{purpose}."
    if name.startswith("<"):
        return f"Replace the line `raise NotImplementedError()` with your code, {again}"
    inside = f", inside {outer}," if outer in called else ""
    return f"{name}{inside} is not written yet. Write it, {again}"
