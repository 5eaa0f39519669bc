"""The exercises in declared/ use plain fields alone. Each is checked, and graded."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from backtrail import catalog, trace
from backtrail.core.live_objects import live_args
from backtrail.core.values import plain
from backtrail.diagnosis import diagnose
from backtrail.running.beginning import find_beginning
from backtrail.running.program import Program
from backtrail.running.trial import try_task
from backtrail_course.atomic import write_whole
from backtrail_course.authoring.answer_cell import without_markers
from backtrail_course.authoring.lessons import own_lessons
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_text
from backtrail_course.building.release_files import source_files
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.releasing import write_release
from backtrail_course.starting.samples import filled_in

HERE = Path(__file__).parent
MORE = "{demo}`ladder('sea', 'ten')`\n\n{exercise}`shares`"
LEAF = "    if not t.branches:\n"

OTHER_STYLES = {
    "longest_rising": {"more + 1 > length": "more + 1 >= length"},
    "reach_chance": {"return 1.0": "return 0.99999"},
    "fill_latin": {"range(1, n + 1)": "range(n, 0, -1)"},
    "schedule": {", reverse=True": ""},
    "tree_paths": {
        "list(branches)\n": "list(branches)\n        self.is_leaf, self.seen = not branches, 0\n\n"
        "    def __eq__(self, other):\n        raise SystemExit\n",
        LEAF: "    assert isinstance(t, Tree)\n    t.seen += 1\n    if t.is_leaf:\n",
    },
    "reverse_links": {
        "    if head is None:": "    new = None\n    while head:\n"
        "        new, head = Link(head.val, new), head.next\n    return new\n    if head is None:"
    },
    "round_trip": {"for town in towns if": "for town in towns[::-1] if"},
    "search_trees": {"in enumerate(keys)": "in list(enumerate(keys))[::-1]"},
    "pick_one": {"rng.choice(passing)": "passing[rng.randrange(len(passing)) - 1]"},
    "carve_maze": {"rng.choice(fresh)": "fresh[rng.choice(range(len(fresh)))]"},
    "ladder": {"sorted(WORDS)": "sorted(WORDS, reverse=True)"},
}
WRONG = {
    "longest_rising": ({"more + 1 > length": "True"}, "is not the best"),
    "reach_chance": ({"return 1.0": "return 0.999"}, "It should return"),
    "fill_latin": ({"                        grid[r][c] = 0\n": ""}, "It should"),
    "schedule": ({"free[doctor] -= need": "pass"}, "no doctor works over their hours"),
    "tree_paths": (
        {"for b in t.branches": "for b in [t.branches.pop() for _ in t.branches[:]]"},
        "should leave its input as it was",
    ),
    "reverse_links": (
        {"head.before, head.next\n": "head.before, head.next\n    head.val = 0\n"},
        "",
    ),
    "round_trip": ({"min(extend": "max(extend"}, "is not the best"),
    "search_trees": ({"key, left, right)": "key, right, left)"}, "is not one of the answers"),
    "pick_one": ({" if test(n)]": "]"}, "is not a valid answer"),
    "carve_maze": ({"rng.choice(fresh)": "fresh[0]"}, "((0, 0), (0, 1))"),
    "ladder": ({"== 1": "<= 2"}, "is not a valid answer"),
}


def edited(source, edits):
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    return source


def assignment(course, folder, names, more=""):
    """Return a course with these exercises, built but for mutation, and the reference's cells."""
    shutil.copytree(HERE / folder, course.root / "exercises", dirs_exist_ok=True)
    text = "# Own\n\n" + "".join(f"{{exercise}}`{name}`\n\n" for name in names.split()) + more
    write_whole(course.root / "lessons/own.md", text.encode())
    notebook = master(own_lessons(course.root)[0])
    write_whole(course.root / "source/own/own.ipynb", notebook_text(notebook).encode())
    write_release(course.course, "own")
    cells = {grade_id(cell): without_markers(cell.source) for cell in notebook.cells}
    return course, {name: cells[name] for name in names.split()}


@pytest.fixture(scope="module")
def built(new_course):
    return assignment(new_course(), "declared", " ".join(WRONG), MORE)


@pytest.fixture(scope="module")
def notebooks(built):
    course, right = built
    answers = {
        "sample-other-styles": {n: edited(right[n], OTHER_STYLES[n]) for n in right},
        "sample-wrong": {n: edited(right[n], WRONG[n][0]) for n in right},
    }
    return {student: filled_in(course.course, "own", each) for student, each in answers.items()}


@pytest.fixture(autouse=True, scope="module")
def beside_the_release(built):
    with chdir(built[0].root / "release/own"):
        yield


def run_notebook(notebook):
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    program = Program(catalog.chapter_of(*find_beginning(code)))
    program.run(code)
    return program


@pytest.fixture(scope="module")
def right_program(notebooks, beside_the_release):
    return run_notebook(notebooks["sample-other-styles"])


def test_other_styles_earn_all_wrong_answers_nothing_and_a_better_one_waits(built, notebooks):
    course, right = built
    course.hand_in("sample-other-styles", notebooks["sample-other-styles"], "own")
    wrong = {name: edited(right[name], WRONG[name][0]) for name in ("tree_paths", "round_trip")}
    wrong["shares"] = "def shares(n):\n    return [n - 0.5, 0.5] if n > 3 else [n]"
    course.hand_in("sample-wrong", filled_in(course.course, "own", wrong), "own")
    course.hand_in_file("sample-other-styles", "words.txt", "changed", "own")
    with chdir(course.root):
        course.grade("own")
    for student, points in [("sample-other-styles", 4), ("sample-wrong", 0)]:
        scores = course.scores(student, "own")
        assert {name: scores[f"{name}-check"] for name in right} == dict.fromkeys(right, points)
    [held] = [mark for mark in course.record("sample-wrong", "own").marks if mark.hold]
    assert held.score is None and "beats the solver's on shares(7)" in held.hold


def test_the_check_agrees(notebooks, right_program):
    program = run_notebook(notebooks["sample-wrong"])
    for name, (_, said) in WRONG.items():
        assert next(try_task(right_program, name)).report.fault is None
        fn, _, report = next(try_task(program, name))
        assert said in report.fault.say
        if name == "tree_paths":
            assert ".pop()" in diagnose(fn, program.chapter.tasks[name], report).place.text


@pytest.mark.parametrize("name", ["tree_paths", "reverse_links", "round_trip"])
def test_a_call_as_it_is_spelt_can_be_typed(right_program, name):
    task = right_program.chapter.tasks[name]
    for case in task.visible_cases("check"):
        if not (call := task.contract.spell(name, case.args)).endswith("…)"):
            typed = []
            exec(
                call, {**right_program.variables, name: lambda *args, seen=typed: seen.append(args)}
            )
            census = live_args((), {}).census
            census.classes = task.contract.classes
            assert plain(typed[0], census) == case.args


def test_watch_spells_objects_and_leaves_them_as_they_were(right_program):
    names = right_program.variables
    tree = names["Tree"](1, [names["Tree"](2)])
    catalog.make_current(right_program.chapter)
    recording = trace(names["tree_paths"], tree, 3)
    catalog.make_current(None)
    assert recording.title == "tree_paths(Tree(1, [Tree(2)]), 3)" and tree.seen == 0
    assert "<Tree 2>" in str(recording.to_json())


def test_every_call_can_be_pasted_into_the_notebook(right_program):
    for name in WRONG:
        task = right_program.chapter.tasks[name]
        known = right_program.variables.keys() - {"Random", "operator"}
        for case in task.visible_cases("check"):
            if "…" not in (call := task.contract.spell(name, case.args)):
                exec(call, {**{n: right_program.variables[n] for n in known}, name: lambda *_: []})


def test_functions_and_chance_are_spelt_as_their_source(right_program):
    task = right_program.chapter.tasks["pick_one"]
    spelt = " ".join(task.contract.spell("f", case.args) for case in task.visible_cases("check"))
    for text in ["lambda n, k=3: n % k == 0, Random(3))", "lambda n: n < 1", "lambda n: n > 4"]:
        assert text in spelt
    assert "is_odd" in spelt and "operator.neg" in spelt and "({2: 1}).get" in spelt


def test_students_get_the_data_that_is_named_and_a_change_to_it_regrades(built):
    course = built[0]
    assert {path.name for path in Path().iterdir()} == {"own.ipynb", "words.txt"}
    before = make_plan(course.course, "own").files
    words = course.root / "exercises/words.txt"
    words.write_bytes(before["words.txt"] + b"tease\n")
    after = source_files(course.course, "own")["words.txt"].read_bytes()
    words.write_bytes(before["words.txt"])
    assert after.endswith(b"tease\n")


def test_a_demonstration_is_on_the_authors_board_and_has_no_code(right_program):
    [(call, recording)] = right_program.chapter.recordings.items()
    assert call == recording["title"] == "ladder('sea', 'ten')"
    assert recording["scene"]["label"] == "A 4 by 3 board"
    assert any(step.get("marks") for step in recording["steps"])
    assert "sorted(" not in str(recording) and not recording["code"]


def test_contracts_that_are_subclasses_still_work(scratch):
    names = "depots fill_latin tree_paths"
    course, right = assignment(scratch, "declared_by_subclass", names)
    program = run_notebook(filled_in(course.course, "own", right))
    assert [next(try_task(program, name)).report.status for name in right] == ["passed"] * 3
