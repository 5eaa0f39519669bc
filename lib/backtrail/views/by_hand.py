"""Set a search for the student to do by hand."""

from backtrail.catalog import frozen
from backtrail.views.cell_output import Remark, Shown, present

DATA_NAME = "by-hand-{}"


def by_hand(name: str) -> Shown:
    """Show the statement of one of the lesson's by-hand questions."""
    return present(Remark(frozen(DATA_NAME.format(name))["instances"][0]["statement"]))
