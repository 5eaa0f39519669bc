"""One student's answer to a question with points, as their record keeps it."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from backtrail.hand_search.moves import Move
from backtrail_course.by_hand.slips import Slip, StepCount


@dataclass
class GivenAnswer:
    """Reading fills in the first fields from the release alone, and judging the rest."""

    id: str = ""  # as it was typed
    puzzle: str = ""  # the fingerprint of the instance that was answered
    moves: tuple[Move, ...] = ()
    choice: int | None = None
    unclear: str = ""  # why any mark would be a guess
    is_outdated: bool = False  # the doubt comes of a change to the master

    share: float | None = None
    count: StepCount | None = None
    authors_error: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.moves or self.unclear) and self.choice is None

    @property
    def under_id(self) -> str:
        return f"under the id {self.id!r}" if self.id else "with no id"

    @property
    def mistake(self) -> str:
        """Return the first slip or the wrong choice, in words that others may share."""
        if self.choice is not None and self.share == 0:
            return f"Chose {ascii_uppercase[self.choice]}"
        return self.count.slips[0].heading if self.count and self.count.slips else ""

    @property
    def hold(self) -> str:
        """Return why it has no mark, and how to settle that, or ""."""
        if self.authors_error:
            cause, remedy = "the question's own code stopped on it.", "mend that code"
        else:
            cause = self.unclear[:1].lower() + self.unclear[1:]
            remedy = "restore the question" if self.is_outdated else "mend it in the hand-in"
        return cause and f"{cause} Staff can {remedy} and grade again, or give the mark by hand"


def answer_from_json(data: dict[str, Any]) -> GivenAnswer:
    answer = GivenAnswer(**{**data, "moves": tuple(Move(*each) for each in data["moves"])})
    if count := data["count"]:
        slips = [
            Slip(
                **{**each, "made": each["made"] and Move(*each["made"]), "due": Move(*each["due"])}
            )
            for each in count["slips"]
        ]
        played = [Move(*each) for each in count["played"]]
        answer.count = StepCount(**{**count, "slips": slips, "played": played})
    return answer
