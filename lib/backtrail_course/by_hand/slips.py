"""What marking found in a search by hand. It is plain data, which a student's record keeps."""

from dataclasses import dataclass, field

from backtrail.hand_search.moves import Move

THE_RULE = (
    "You earn the share of the search's steps that you get right. A slip counts once, and right "
    "steps after it still earn, though a search that it cuts short may earn little. A wrong "
    "step, or a missed choice or deduction, also cancels a right step. If the search needs "
    "backtracking and you show none, you earn at most half."
)
MOST_WITHOUT_A_STEP_BACK = 0.5


@dataclass
class Slip:
    """A move that was wrong, or one before which steps were left out, or a stop before the end."""

    heading: str  # what was due and what was done, in words that fit any instance
    made: Move | None
    due: Move  # a move that was right there
    say: str
    left_out: int = 0
    is_wrong: bool = False  # and so cancels a right step
    number: int = 0  # from 0, among the student's moves
    played: int = 0  # how many of the count's `played` led to it
    against: list[str] = field(default_factory=list)  # the spots that are to blame


@dataclass
class StepCount:
    length: int = 0  # the fewest steps that it is marked out of
    right: int = 0
    repeated: int = 0  # steps in a branch that had been searched already, which earn nothing
    slips: list[Slip] = field(default_factory=list)
    played: list[Move] = field(default_factory=list)  # the search as it was read
    supplied: list[int] = field(default_factory=list)  # which of those the student left out
    never_steps_back: bool = False  # rightly, though the right search does

    @property
    def wrong(self) -> int:
        return sum(slip.is_wrong for slip in self.slips)

    @property
    def net(self) -> int:
        """Return the steps that earn. A wrong one cancels a right one, so that luck earns none."""
        return max(0, self.right - self.wrong)

    @property
    def out_of(self) -> int:
        """Return the steps of the student's own search, if that is not too short."""
        return max(self.length, self.right + sum(slip.left_out for slip in self.slips))

    @property
    def share(self) -> float:
        return min(self.net / self.out_of, MOST_WITHOUT_A_STEP_BACK if self.never_steps_back else 1)
