"""A quiz with a search by hand, a choice and an exercise, and ways to hand it in."""

import shutil
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property

import pytest
from typer.testing import CliRunner

from backtrail.exams.answer_text import WrittenAnswer
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.cli import app
from backtrail_course.grading.plan import make_plan
from backtrail_course.starting.samples import filled_in
from courses import Scratch

RISING = """\
from backtrail_course.by_hand import ByHand
from ordering import is_before

def instance(rng):
    return (rng.sample(range(1, 5), 4),)

def objection(slot, value, chosen, order):
    if chosen and not is_before(list(chosen.values())[-1], value):
        return f"{value} is not above the number before it"

BY_HAND = ByHand(
    instance=instance,
    statement=lambda order: f"Fill A, B and C with rising numbers, tried in the order {order}.",
    decisions=lambda order: dict.fromkeys("ABC", order),
    objection=objection,
    moves=(8, 40),
)
"""
LESSON = """\
---
exam: true
plain_file: answers.py
points:
  rising: 5
  pick: 2
---
# Quiz

{by-hand}`rising`

```{question} pick
Which is it?

[ ] The first
Not *that* one.
[x] The second
The secret reason.
[ ] The third
Nor this.
```

{exercise}`01-enumeration/handshakes`
"""
FILES = {
    "exercises/rising.py": RISING,
    "exercises/ordering.py": "def is_before(a, b):\n    return a < b\n",
    "lessons/quiz.md": LESSON,
}
HANDSHAKES = "import itertools\ndef handshakes(p):\n    return list(itertools.combinations(p, 2))"


def search(order, chosen=()):
    """Return the right moves below these choices, and whether they find a solution."""
    if len(chosen) == 3:
        return ["save", "done"], True
    moves, slot = [], "ABC"[len(chosen)]
    for value in order:
        if chosen and value <= chosen[-1]:
            moves.append(f"reject {slot} {value}")
            continue
        below, is_found = search(order, (*chosen, value))
        moves += [f"place {slot} {value}", *below, *["back"] * (not is_found)]
        if is_found:
            return moves, True
    return moves, False


@dataclass
class Quiz(Scratch):
    def command(self, *args):
        with chdir(self.root):
            result = CliRunner().invoke(app, list(args), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    @cached_property
    def pool(self):
        return make_plan(self.course, "quiz").questions["quiz", "rising"].pool

    def moves(self, student):
        puzzle = self.pool.puzzle(self.pool.fingerprint_for(student))
        return search(list(map(int, puzzle.choices["A"])))[0]

    def answer(self, student, moves=None):
        key = self.pool.fingerprint_for(student)
        return WrittenAnswer("rising", student, key, moves or self.moves(student)).source()

    def paper(self, student, choice="B", **cells):
        """Return a notebook that is right, but for what is given."""
        pick = WrittenAnswer("pick", lines=[f"choice: {choice}"]).source(has_id=False)
        right = {"rising": self.answer(student), "pick": pick, "handshakes": HANDSHAKES}
        return filled_in(self.course, "quiz", right | cells)

    def sit(self, student, notebook=None, **cells):
        return self.hand_in(student, notebook or self.paper(student, **cells), "quiz")

    def marks(self, student):
        """Return the marks for the search, the choice and the exercise."""
        rising, pick, *rest = self.record(student, "quiz").marks
        return rising.score, pick.score, sum(each.score for each in rest)

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def place_of(notebook, name):
    return [*map(grade_id, notebook.cells)].index(name)


@pytest.fixture(scope="session")
def built_quiz(new_course):
    quiz = Quiz(new_course().root)
    for name, text in FILES.items():
        (quiz.root / name).parent.mkdir(exist_ok=True)
        (quiz.root / name).write_text(text)
    assert "the reference answer earns 11 of 11" in quiz.command("build", "quiz")
    return quiz


@pytest.fixture
def quiz(built_quiz, tmp_path):
    return Quiz(shutil.copytree(built_quiz.root, tmp_path / "course"))
