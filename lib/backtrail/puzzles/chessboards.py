"""Questions about a chessboard with pieces on it."""

from backtrail.checking.contracts import Table
from backtrail.checking.values import Args, show


class _Peaceful(Table):
    def spell(self, name: str, args: Args) -> str:
        """One row to a line, so that columns and diagonals can be seen."""
        [board] = args
        between = ",\n" + " " * (len(name) + 2)
        return f"{name}([{between.join(map(show, board))}])"


PEACEFUL = _Peaceful(size=lambda board: (len(board), sum(map(sum, board))))
