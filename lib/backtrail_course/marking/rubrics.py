"""A question's rubric, what a marker chose from it, and the mark and comment that this gives."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from backtrail_course.reports.rubric_sums import with_points

MOST_ITEMS = 100

Points = Annotated[float, Field(ge=-100_000, le=100_000)]
OneLine = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[^\r\n]*$")
]
Start = Literal["automatic", "zero", "full"]


class FrozenValue(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class RubricItem(FrozenValue):
    id: Annotated[str, Field(pattern=r"^\w{1,40}$")]
    points: Points
    comment: Annotated[OneLine, Field(min_length=1)]

    @property
    def in_words(self) -> str:
        return with_points(self.comment, self.points)


class Judgement(FrozenValue):
    """What a marker chose for an answer."""

    items: tuple[str, ...] = ()
    start: float | None = None  # in place of the rubric's, so that a typed mark follows its items
    note: str = ""
    accepts: bool = False  # the starting mark is right as it is

    @property
    def gives_mark(self) -> bool:
        return bool(self.items) or self.start is not None or self.accepts


class Rubric(FrozenValue):
    items: Annotated[tuple[RubricItem, ...], Field(max_length=MOST_ITEMS)] = ()
    start: Start = "automatic"

    def item(self, key: str) -> RubricItem | None:
        return next((each for each in self.items if each.id == key), None)

    def chosen(self, judgement: Judgement) -> list[RubricItem]:
        return [each for each in self.items if each.id in judgement.items]

    def points(self, judgement: Judgement) -> float:
        return sum(each.points for each in self.chosen(judgement))

    def comment(self, judgement: Judgement) -> str:
        """Return the Markdown that the student reads: a line for each item, then the note."""
        lines = "\n".join(f"- {each.in_words}" for each in self.chosen(judgement))
        return "\n\n".join(filter(None, [lines, judgement.note]))

    def note_in(self, comment: str, judgement: Judgement) -> str:
        """Return a comment less the lines that the judgement's items put there."""
        ours = {f"- {each.in_words}" for each in self.chosen(judgement)}
        return "\n".join(line for line in comment.split("\n") if line not in ours).strip()


def spread(
    total: float, automatic: Mapping[str, float | None], points: Mapping[str, float]
) -> dict[str, float]:
    """Return the total, held within the points, as a score for each cell near its automatic one."""
    scores = {name: min(max(automatic[name] or 0, 0), most) for name, most in points.items()}
    rest = total - sum(scores.values())
    for name in points if rest > 0 else reversed(list(points)):
        wanted = min(max(scores[name] + rest, 0), points[name])
        rest -= wanted - scores[name]
        scores[name] = round(float(wanted), 6)
    return scores
