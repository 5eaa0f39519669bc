from types import SimpleNamespace

import pytest

import backtrail
from backtrail import catalog, checking
from backtrail.core.tasks import Unknown
from backtrail.terminal import check_file
from backtrail.views.cell_output import collected
from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson

POINTS = {"handshakes": {"check": 1.5}, "perms": {"check": 4}, "subsets": {"check": 0}}
BEGIN = f"import backtrail\nbacktrail.begin('01-enumeration', points={POINTS})"
PERMS = source_of(lesson("01-enumeration").exercise("perms"))
BLANK = "def subsets(items):\n    raise NotImplementedError()"
HELPED = PERMS.replace("def perms", "def helper") + "\ndef perms(s):\n    return helper(s)"


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch):
    monkeypatch.setattr(catalog, "_current", None)


def table_after(*cells):
    shell = SimpleNamespace(history_manager=SimpleNamespace(input_hist_raw=cells))
    with collected() as shown:
        exec(f"{cells[0]}\nbacktrail.check_all()", {"get_ipython": lambda: shell})
    return shown[-1]


def test_the_table_gives_each_result_and_the_notebooks_own_points():
    table = table_after(BEGIN, PERMS, "def handshakes(people):\n    return 1 / 0", BLANK)
    assert (table.sheet.earned, table.sheet.possible) == (4, 5.5)
    assert repr(table).split("\n")[:5] == [
        "Exercise    Result         Points",
        "handshakes  not right yet  0 of 1.5",
        "perms       passed         4 of 4",
        "subsets     not started    optional",
        "Points so far: 4 of 5.5",
    ]
    for text in table._repr_mimebundle_().values():
        assert "ZeroDivisionError" in text
        assert "4 of 5.5" in text and "hidden" in text and "written answers" in text


@pytest.mark.parametrize(
    ("names", "total"),
    [([], "4 of 5.5"), (["handshakes"], "0 of 5.5, with 4 not checked"), (["perms"], "4 of 5.5")],
)
def test_the_terminal_gives_the_same_total(names, total, tmp_path, capsys):
    (tmp_path / "work.py").write_text(f"{BEGIN}\n{PERMS}\nbacktrail.check_all()")
    check_file(tmp_path / "work.py", names)
    printed = capsys.readouterr().out
    assert f"Points so far: {total}\n" in printed and printed.count("Points so far") == 1


@pytest.mark.parametrize("later", ["def helper(s):\n    return []", "perms = perms('ab')"])
def test_a_name_reused_after_a_check_keeps_the_points_as_marking_does(later):
    assert table_after(BEGIN, HELPED, later).sheet.earned == 4


@pytest.mark.parametrize("is_file", [True, False])
def test_it_works_outside_a_notebook(is_file, tmp_path):
    (path := tmp_path / "work.py").write_text(f"{BEGIN}\n{PERMS}\nprint(backtrail.check_all())")
    with collected() as shown:
        exec(path.read_text(), {"__file__": str(path)} if is_file else {})
    assert [table.sheet.earned for table in shown] == [4]


def test_an_answer_spoilt_after_its_check_loses_the_points():
    spoilt = "def perms(s):\n    return []"
    assert table_after(BEGIN, PERMS, "backtrail.check(perms)", spoilt).sheet.earned == 0


def test_pruning_points_need_the_main_check_passed(tmp_path, capsys):
    right = source_of(lesson("04-tutorial").exercise("color_map"))
    empty = "if len(args[0]) < 3:\n        return 7\n    return solve(*args)"
    answer = f"{right.replace('def color_map', 'def solve')}\ndef color_map(*args):\n    {empty}"
    points = {"color_map": {"check": 3, "pruning": 2}}
    begin = f"import backtrail\nbacktrail.begin('04-tutorial', points={points})"
    assert [score.earned for score in table_after(begin, answer).sheet.scores] == [0, 0]
    (tmp_path / "work.py").write_text(f"{begin}\n{answer}")
    assert check_file(tmp_path / "work.py", []) == 1
    assert "Points so far: 0 of 5\n" in capsys.readouterr().out
    with pytest.raises(checking.CheckFailed, match="pruning"):
        exec(f"{begin}\n{answer}\nbacktrail.check(color_map, 'pruning')", {})
    assert "need check(color_map) to pass first" in capsys.readouterr().out


def test_it_asks_for_the_first_cell_if_that_has_not_run():
    with pytest.raises(Unknown, match="first code cell"):
        backtrail.check_all()
