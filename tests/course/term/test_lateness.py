import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail_course.course.late_rules import read_late_rules
from backtrail_course.errors import UserError
from backtrail_course.ledger.results import spend
from courses import FIRST

FIFTH = "05-rooks-queens"
POLICY = f"""\
time_zone = "America/Chicago"
penalty_per_day = 25
[due]
{FIRST} = "2026-10-05 23:59"
"""  # 04:59 UTC on the 6th


def policy(term, text):
    term.write("lateness.toml", text)
    return read_late_rules(term.scratch.course)


def marks(term, chapter=FIRST):
    return {student: row["mark"] for student, row in term.table(chapter).items()}


def test_every_way_to_write_a_due_date(term):
    for due in [
        '"2026-10-05 23:59"',
        "2026-10-05",
        "2026-10-05 23:59:00",
        "2026-10-05T23:59:00-05:00",
        '"2026-10-06 5:59 Europe/London"',
        '"2026-10-06 04:59 UTC"',
    ]:
        found = policy(term, f'\ufefftime_zone = "America/Chicago"\r\n[due]\r\n{FIRST} = {due}')
        assert found.due == {FIRST: datetime(2026, 10, 6, 4, 59, tzinfo=UTC)}, due


def test_a_doubtful_file_is_refused_with_its_cause(term):
    for text, cause in {
        'time_zone = "CST"': "'CST' is ambiguous",
        'time_zone = "EST"': "'EST' is ambiguous",
        'time_zone = "America/Chicgo"': "no time zone",
        POLICY.replace("23:59", "23:59 CST"): "'CST' is ambiguous",
        POLICY.replace("23:59", "11:59 PM"): "24-hour",
        POLICY.replace("2026-10-05", "05/10/2026"): "should be like",
        POLICY.replace("10-05 23:59", "11-01 01:30"): "clocks of America/Chicago change",
        POLICY.replace("10-05 23:59", "03-08 02:30"): "clocks of America/Chicago change",
        POLICY.replace("= 25", "= 0.25"): "per cent",
        POLICY.replace("= 25", "= -5"): "from 0 to 100",
        POLICY.replace(FIRST, "01"): "no chapter '01'",
        POLICY + "late_days = 2": "belongs above",
        POLICY.partition("\n")[2]: "no time zone",
        "latedays = 2": "no setting",
    }.items():
        with pytest.raises(UserError, match=cause):
            policy(term, text)


def test_the_template_is_right_with_and_without_its_comment_signs(term):
    template = (term.root / "lateness.toml").read_text()
    default = policy(term, template)
    assert (default.penalty_per_day, default.due) == (0, {})
    text = re.sub(r"(?m)^# (?=\[|\S+ = )", "", template).replace("02-checkers", FIFTH)
    assert policy(term, text).earn == default.earn
    assert policy(term, text).extensions[FIRST]["sample-falls-ill"].days == 3


def test_days_begun_are_charged_from_each_students_own_due_date(term):
    times = {"just": "06 04:59:59", "minute": "06 05:00", "day": "07 04:59", "two": "07 05:00"}
    times |= {"month": "31 00:00", "a.ill": "08 04:00", "excused": "09 05:00"}
    for student, when in times.items():
        term.enter(student, when=f"2026-10-{when}")
    term.enter("no-time")
    extensions = f'[extensions.{FIRST}]\na.ill = 2\nexcused = "2026-10-08 23:59"\n'
    term.write("lateness.toml", POLICY + extensions)
    assert marks(term) == {
        "just": "24",
        "minute": "18",
        "day": "18",
        "two": "12",
        "month": "0",
        "a.ill": "24",
        "excused": "18",
        "no-time": "24",
    }
    assert "no time of hand-in" in term.rows("marks.csv", "student")["no-time"]["remarks"]
    term.write("lateness.toml", POLICY + extensions + "exused = 1")
    with pytest.raises(UserError, match="'exused'"):
        term.table()


def test_an_extension_granted_in_moodle_counts(term):
    roster = term.worksheet((7, "A", "a@example.org", "Wednesday, 7 October 2026, 9:00 AM"))
    granted = '"Submitted - Extension granted until: Wednesday, 7 October 2026, 8:00 AM"'
    term.write(roster.name, roster.read_text("utf-8").replace("Submitted", granted))
    term.write("lateness.toml", POLICY)
    term.collect({"A_7_assignsubmission_file/a.py": ""}, roster)
    term.enter("a")
    assert term.table()["a"]["remarks"] == "1 hour late; 6 points off"


def test_late_days_go_to_the_work_due_first(term):
    due = f'{FIFTH} = "2026-10-01 23:59"\n[earn]\n'
    term.write("lateness.toml", "late_days = 2\n" + POLICY + due)
    term.enter("a", when="2026-10-08 04:00")
    assert marks(term) == {"a": "24"}
    term.enter("a", when="2026-10-03 04:00", chapter=FIFTH)
    assert (marks(term), marks(term, FIFTH)) == ({"a": "18"}, {"a": "10"})


def test_days_earned_in_the_fifth_chapter_follow_a_later_manual_mark(term):
    term.write("lateness.toml", POLICY)
    for student, share, hour in [("a", 0.8, 20), ("b", 0.5, 16), ("c", 0.5, 20), ("d", 0.49, 16)]:
        term.enter(student, when=f"2026-10-06 {hour}:00")
        term.enter(student, share, chapter=FIFTH)
    assert [row["late days earned"] for row in term.table(FIFTH).values()] == [
        "1",
        "0.5",
        "0.5",
        "0",
    ]
    assert marks(term) == {"a": "24", "b": "24", "c": "18", "d": "18"}
    term.mark_by_hand("d", "doesSatisfyNQueens", 5, chapter=FIFTH)
    term.mark_by_hand("a", "doesSatisfyNQueens", 0, chapter=FIFTH)
    assert marks(term) == {"a": "18", "b": "24", "c": "18", "d": "24"}


@given(st.integers(0, 10_000), st.integers(0, 12))
def test_late_days_are_spent_only_as_far_as_they_help(minutes, halves):
    late, balance = minutes / 1440, halves / 2
    spent, charged = spend(late, balance)
    assert 0 <= spent <= balance and spent + charged >= late
    assert not charged or balance + charged - 1 < late
    assert not spent or spent - 0.5 + charged < late


def test_one_assignment_can_have_rules_of_its_own(term):
    for student, when in {"grace": "06 05:14", "cut": "06 05:15", "day": "07 02:59"}.items():
        term.enter(student, when=f"2026-10-{when}")

    def under(rules):
        term.write("lateness.toml", f"late_days = 2\n{POLICY}[rules.{FIRST}]\n{rules}")
        return [marks(term)[student] for student in ("grace", "cut", "day")]

    assert under("") == ["24", "24", "24"]
    assert under("late_days = 0") == ["18", "18", "18"]
    assert under("late_days = 0.5\npenalty_per_day = 50") == ["24", "24", "12"]
    assert under('cut_off = "15 minutes"') == ["24", "0", "0"]
    assert under('cut_off = "2026-10-06 00:14"') == ["24", "0", "0"]
    row = term.table()["day"]
    assert "after the cut-off of 2026-10-06 00:14 CDT" in row["remarks"]
    assert row["late days spent"] == "0"
    assert under(f"cut_off = 0\n[extensions.{FIRST}]\nday = 1") == ["0", "0", "24"]
    assert under(f'cut_off = "2026-10-06 00:14"\n[extensions.{FIRST}]\nday = 1')[2] == "24"
    for rules, cause in {"cut_off = 15": "15 minutes", "cutoff = 0": "no rule"}.items():
        with pytest.raises(UserError, match=cause):
            under(rules)


def test_an_exam_takes_no_late_days_and_leaves_them_for_other_work(term):
    term.declare_exam()
    term.write("lateness.toml", f'late_days = 1\n{POLICY}{FIFTH} = "2026-10-12"\n[earn]')
    term.enter("late", when="2026-10-07 02:59")
    term.enter("late", when="2026-10-14 02:59", chapter=FIFTH)
    assert marks(term) == {"late": "18"}
    assert term.table(FIFTH)["late"]["penalty"] == "0"


def test_work_that_canvas_calls_late_is_cut_off_only_where_that_is_sure(term):
    term.collect({"late_LATE_71_900_a.py": ""})
    term.enter_all()
    term.write("lateness.toml", f"{POLICY}[rules.{FIRST}]\ncut_off = 0")
    assert marks(term) == {"late": "0"}
    term.write("lateness.toml", f'{POLICY}[rules.{FIRST}]\ncut_off = "1 hour"')
    assert marks(term) == {"late": "18"}
    assert "taken as before the cut-off" in term.table()["late"]["remarks"]


@pytest.mark.parametrize(
    "policy",
    [
        POLICY,
        POLICY.replace("= 25", "= 0").replace(
            "[due]", f"[rules.{FIFTH}]\npenalty_per_day = 9\n[due]"
        ),
    ],
)
def test_late_days_are_not_spent_where_they_save_nothing(term, policy):
    term.write("lateness.toml", f'late_days = 2\n{policy}{FIFTH} = "2026-11-12"\n[earn]')
    term.enter("late", when="2026-10-25 02:59")
    term.enter("late", when="2026-11-14 02:59", chapter=FIFTH)
    assert term.table()["late"]["late days spent"] == "0"
    assert term.table(FIFTH)["late"]["penalty"] == "0"
