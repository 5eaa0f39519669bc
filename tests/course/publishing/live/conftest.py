"""One small live book, of an instructor's own assignments, served below the top of its host."""

import shutil
import threading
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.lessons import own_lessons
from backtrail_course.building.cell_roles import graded
from backtrail_course.building.master import master
from backtrail_course.grading.releasing import write_release
from backtrail_course.publishing.live.toolbox import toolbox
from backtrail_course.publishing.serving import book_server
from backtrail_course.publishing.site import write_site
from backtrail_course.starting.folders import make_course
from courses import Scratch
from quiz import write_quiz

EXERCISE = '''
from backtrail_course.exercise import Exercise

def NAME(n):
    """Return n times FACTOR."""
    ### BEGIN SOLUTION
    private_product = n * FACTOR
    return private_product
    ### END SOLUTION

def inputs(rng):
    yield from [(n,) for n in range(6)]

EXERCISE = Exercise(solver=NAME, contract="value", inputs=inputs, examples=[(1,)])
'''
LESSON = """\
# Week one

{setup}``

## Twice

{exercise}`twice`

```{code-cell}
def show(n=3):
    print("twice", n, "is", twice(n))

backtrail.explore(show, n=range(9))
```

## Four times

{exercise}`four_times`

```{code-cell}
print(open("words.txt").read())
```

```{code-cell}
def square(n=3):
    backtrail.plot_bars({"square": {n: n * n}}, title="Squares", x="n", y="area")

backtrail.explore(square, n=[3, 12])
```

```{code-cell}
print("ten fours:", four_times(10))
```

{reflection}`reflection`
"""


def hand_made():
    answer = "def first():\n    ### BEGIN SOLUTION\n    return 'private'\n    ### END SOLUTION"
    cells = [
        new_markdown_cell("# By hand"),
        graded(new_code_cell(answer), "first", None, solution=True),
        graded(new_code_cell("assert first() == 1, '</script>'"), "tested", 1, solution=False),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@dataclass
class Book:
    course: Scratch
    folder: Path
    address: str

    @staticmethod
    @contextmanager
    def serving(folder):
        """Yields the address of a book's folder."""
        with book_server(folder.parent, 0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
            finally:
                server.shutdown()


@pytest.fixture(scope="session")
def modules():
    if not shutil.which("npm"):
        pytest.skip("the live book needs npm")
    return toolbox()


@pytest.fixture(scope="session")
def book(tmp_path_factory, modules):
    root, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("host") / "a-book"
    course = make_course(root, [lesson("05-rooks-queens")])  # none would mean all
    files = {
        "lessons/week.md": LESSON,
        "exercises/twice.py": EXERCISE.replace("NAME", "twice").replace("FACTOR", "2"),
        "exercises/four_times.py": EXERCISE.replace("NAME", "four_times").replace("FACTOR", "4"),
        "source/week/words.txt": "aardvark",
        "source/hand/hand.ipynb": nbformat.writes(hand_made()),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    [week] = own_lessons(root)
    nbformat.write(master(week), root / "source/week/week.ipynb")
    (root / "source/quiz").mkdir()
    nbformat.write(master(write_quiz(root)), root / "source/quiz/quiz.ipynb")
    for name in ("week", "hand", "quiz"):
        write_release(course, name)
    with chdir(root):
        write_site(folder, False, ["hand", "quiz", "week"], results=["week"])
    with Book.serving(folder) as address:
        yield Book(Scratch(root), folder, address)
