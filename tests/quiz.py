"""An exam with a by-hand question and a choice, both with points."""

from backtrail_course.authoring.lessons import Lesson

QUESTION = """\
from backtrail.puzzles.csp_board import VariablesBoard
from backtrail_course.by_hand import ByHand

def objection(place, digit, chosen, order):
    if place == "z" and digit + sum(chosen.values()) != order[0] + 2 * order[1]:
        return "a private reply"

BY_HAND = ByHand(
    instance=lambda rng: (rng.sample(range(5), 3),),
    statement=lambda order: f"Make {order[0] + 2 * order[1]}, trying {order}.",
    decisions=lambda order: dict.fromkeys("xyz", order),
    objection=objection,
    board=lambda order: VariablesBoard(dict.fromkeys("xyz", order)),
    moves=(6, 12),
)
"""
LESSON = """\
---
exam: true
points:
  digits: 5
  empty: 2
---
# Quiz

{by-hand}`digits`

```{question} empty
How many subsets has the empty set?

[ ] None
A private remark.
[x] One
A private reason.
[ ] Two
```
"""


def write_quiz(root, text=LESSON):
    """Return the lesson, written into a course's folder."""
    for name, content in {"lessons/quiz.md": text, "exercises/digits.py": QUESTION}.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(content)
    return Lesson("quiz", root / "lessons/quiz.md")
