"""Canvas's back end alone, against a fake Canvas. No live one was tried."""

import logging
import traceback
from datetime import UTC, datetime, timedelta

import pytest

from backtrail_course.errors import UserError
from backtrail_course.lms.interface import Held, NewMark
from backtrail_course.lms.web import canvas_api
from backtrail_course.lms.web.canvas import CanvasSite
from backtrail_course.lms.web.canvas_sending import COMMENT
from backtrail_course.lms.web.session import SiteSession
from course.sync.fake_canvas import (
    ASSIGNMENT,
    COURSE,
    DUE,
    FORBIDDEN,
    NOT_FOUND,
    TEACHER,
    THROTTLED,
    TOKEN,
    running_canvas,
)

DAY = timedelta(days=1)


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setattr(canvas_api, "WAITS", (0, 0))
    with running_canvas() as canvas:
        yield canvas
    assert not any(TOKEN in f"{r.headers}{r.fields}{r.body}" for r in canvas.log if r.is_to_storage)


def site(canvas, token=TOKEN):
    return CanvasSite(SiteSession(canvas.address, token))


def opened(canvas):
    return site(canvas).open(COURSE, ASSIGNMENT)


def handed_in(canvas, *logins):
    return [canvas.hand_in(canvas.enrol(login), f"# {login}") for login in logins]


def new(student, value, page=None, **options):
    return NewMark(str(student.id), value, DUE, False, page or student.login.encode(), **options)


def send(canvas, *marks, meanwhile=lambda: None):
    """Return the marks that arrived, and the notes."""
    lms = opened(canvas)
    lms.marks()
    meanwhile()
    canvas.log.clear()
    return list(lms.send_marks(marks)), " ".join(lms.notes)


def test_the_site_is_known_without_a_token_and_lists_courses_that_one_teaches(canvas):
    assert site(canvas, "").is_here()
    assert site(canvas).courses() == [(COURSE, "Algorithms"), ("32", "Logic")]
    assert site(canvas).assignments(COURSE) == [(ASSIGNMENT, "Week 1: 01 Enumeration")]
    canvas.before = lambda request: (401, {"WWW-Authenticate": "Basic"}, b"")
    assert not site(canvas, "").is_here()


def test_an_address_that_leads_to_canvas_on_another_host_is_named(canvas):
    with running_canvas() as front:
        front.before = lambda request: (302, {"Location": canvas.address + request.path}, b"")
        with pytest.raises(UserError, match=f"Canvas is at {canvas.address}:"):
            site(front, "").is_here()


def test_every_page_is_read_and_only_real_active_students_count(canvas):
    canvas.most_per_page = 2
    for state in ("test", "inactive", "completed"):
        canvas.hand_in(canvas.enrol(state, state=state), "")
    first, *_ = handed_in(canvas, "a", "b", "c", "d")
    canvas.enrol("absent", due=DUE + DAY)
    lms = opened(canvas)
    person, *_, absent = people = lms.people()
    assert [each.login for each in people] == ["a", "b", "c", "d", "absent"]
    assert (person.number, person.account) == (str(first.id),) * 2
    assert (person.name, person.email, person.team) == ("A, Sample", "a@school.example", "")
    assert (person.changed, absent.changed) == (DUE, None)
    assert absent.dates == {"due": DUE + DAY, "extension": None}
    assert len(lms.hand_ins().arrivals) == 4
    column = lms.marks()
    assert (column.key, column.maximum, len(column.held)) == (ASSIGNMENT, 100, 5)


def test_files_are_fetched_when_read_under_the_students_own_names(canvas):
    again, numbered, linked, _ = handed_in(canvas, "again", "numbered", "linked", "lost")
    before = opened(canvas).hand_ins().arrivals[0].version
    canvas.hand_in(again, "second", DUE + DAY, "my answers.py")
    canvas.files[numbered.files[0]] |= {"shown": "week-1.py", "name": "week-1.py"}
    linked.kind, linked.url = "online_url", "https://code.example/mine"
    arrivals = opened(canvas).hand_ins().arrivals
    assert not any(request.is_to_storage for request in canvas.log)
    assert arrivals[0].version != before and arrivals[0].is_late
    assert [each.read()[0] for each in arrivals[:3]] == [
        {"my answers.py": b"second"},
        {"week-1.py": b"# numbered"},
        {"link.html": b"https://code.example/mine"},
    ]
    canvas.before = lambda request: request.is_to_storage and (200, {}, b"<html>Sign in</html>")
    with pytest.raises(UserError, match="not of its stated size"):
        arrivals[3].read()
    canvas.before = lambda request: NOT_FOUND
    assert arrivals[3].read()[1] == ["refused: Canvas no longer has answers.py"]


@pytest.mark.parametrize(
    ("status", "days", "due", "extension"),
    [
        (None, None, DUE, None),
        ("none", None, DUE, DUE + 3 * DAY),
        ("extended", None, DUE, DUE + 3 * DAY),
        ("late", 1, DUE, DUE + 2 * DAY),
        ("late", 5, DUE - 2 * DAY, None),
    ],
)
def test_a_teachers_word_on_lateness_moves_the_deadline(canvas, status, days, due, extension):
    student = canvas.hand_in(canvas.enrol("late"), "", DUE + 3 * DAY)
    student.status, student.seconds_override = status, days and days * 86400
    assert opened(canvas).people()[0].dates == {"due": due, "extension": extension}


def test_work_called_late_before_it_is_due_keeps_its_deadline(canvas):
    ahead = datetime.now(UTC).replace(microsecond=0) + DAY
    student = canvas.hand_in(canvas.enrol("early", due=ahead), "")
    student.status, student.seconds_override = "late", 60
    assert opened(canvas).people()[0].dates["due"] == ahead


def test_what_is_held_and_what_stands_in_the_way(canvas):
    canvas.percent_a_day = 10
    late, tardy, absent = map(canvas.enrol, ["late", "tardy", "absent"])
    canvas.grade(canvas.hand_in(late, "", DUE + DAY), 83.33)
    canvas.give_missing_mark(tardy), canvas.give_missing_mark(absent)
    canvas.hand_in(tardy, "", DUE + DAY)
    blocked = excused, closed, hidden, void, left = handed_in(canvas, *"abcde")
    canvas.grade(hidden, 5)
    excused.excused, closed.is_closed, hidden.is_posted, void.status = True, True, False, "missing"
    lms = opened(canvas)
    left.state = "inactive"
    column = lms.marks()
    held = list(column.held.values())
    assert column.deducts_lateness and late.score == pytest.approx(73.33)
    assert held[:3] == [Held("83.33", 83.33), Held(), Held("0", 0)]
    causes = ["excused", "period is closed", "would show it", "to Missing", "no longer"]
    for student, cause in zip(blocked, causes, strict=True):
        assert cause in column.held[str(student.id)].obstacle
    for canvas.percent_a_day in (0, None):
        assert not lms.marks().deducts_lateness


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"grading_type": "pass_fail"}, "not marked in points"),
        ({"grading_type": "not_graded", "points_possible": None}, "not marked in points"),
        ({"points_possible": 0.0}, "not marked in points"),
        ({"moderated_grading": True}, "moderator"),
        ({"use_rubric_for_grading": True}, "rubric"),
        ({"published": False}, "not published"),
    ],
)
def test_an_assignment_that_cannot_take_our_marks_is_refused(canvas, settings, cause):
    canvas.settings |= settings
    with pytest.raises(UserError, match=cause):
        opened(canvas).marks()


@pytest.mark.parametrize("by_redirect", [True, False])
def test_a_mark_goes_as_points_with_a_page_and_a_rerun_writes_nothing(canvas, by_redirect):
    canvas.uploads_by_redirect, canvas.settings["grading_type"] = by_redirect, "gpa_scale"
    (student,) = handed_in(canvas, "a")
    mark = new(student, 4)
    assert send(canvas, mark) == ([mark], "")
    assert (student.score, canvas.pages(student)) == (4, [b"a"])
    assert send(canvas, mark) == ([mark], "") and canvas.writes() == []


def test_only_our_own_earlier_page_is_removed(canvas):
    (student,) = handed_in(canvas, "a")
    send(canvas, new(student, 50, b"annotated"))
    student.comments[0]["comment"] += " See me."
    send(canvas, new(student, 50, b"old"))
    name = canvas.files[student.comments[1]["files"][0]]["shown"]
    canvas.comment(student, COMMENT, [name], attempt=1)
    canvas.comment(student, COMMENT, [name], author=student.id, attempt=1)
    canvas.comment(student, "Well done", ["notes.pdf"], author=TEACHER)
    others = [student.comments[0], *student.comments[2:]]
    send(canvas, new(student, 60, b"new"))
    assert student.comments[:-1] == others and canvas.pages(student)[-1] == b"new"


def test_a_resubmission_is_marked_again_though_the_mark_and_page_are_the_same(canvas):
    canvas.percent_a_day = 10
    (student,) = handed_in(canvas, "a")
    send(canvas, mark := new(student, 80))
    canvas.hand_in(student, "", DUE + DAY)
    assert send(canvas, mark)[0] == [mark]
    assert (student.score, student.entered, student.matches) == (70, 80, True)
    assert [each["attempt"] for each in student.comments] == [2]


def test_only_the_page_is_replaced_beside_a_colleagues_mark(canvas):
    (student,) = handed_in(canvas, "a")
    send(canvas, new(student, 80))
    canvas.grade(student, 55)
    assert send(canvas, new(student, 80, b"agrees", is_page_only=True))[0]
    assert (student.score, canvas.pages(student)) == (55, [b"agrees"])
    assert student.grader != TEACHER


def test_whoever_changes_after_the_marks_were_read_is_left_alone(canvas):
    students = marked, excused, again, redo, left, same = handed_in(canvas, *"abcdef")

    def meanwhile():
        canvas.grade(marked, 0), canvas.hand_in(again, "")
        excused.excused, redo.redo, left.state = True, True, "completed"

    sent, notes = send(canvas, *(new(each, 80) for each in students), meanwhile=meanwhile)
    assert sent == [new(same, 80)] and notes.count("not done") == 5
    assert [each.score for each in students] == [0, None, None, None, None, 80]
    assert [each for each in students if each.comments] == [same]
    assert opened(canvas).people()[3].is_reopened


def test_a_mark_or_page_that_does_not_arrive_is_not_called_sent(canvas):
    students = ignored, refused, pageless = handed_in(canvas, *"abc")
    answers = {
        f"PUT mark /submissions/{ignored.id}": (200, {}, {}),
        f"PUT mark /submissions/{refused.id}": FORBIDDEN,
        f"PUT comment /submissions/{pageless.id}": (200, {}, {"submission_comments": []}),
    }
    canvas.before = lambda request: answers.get(str(request))
    sent, notes = send(canvas, *(new(each, 80) for each in students))
    assert sent == [] and not ignored.comments and not refused.comments
    for cause in ("shows no mark after 80.00", "refuses to take the mark", "not show the page"):
        assert cause in notes


def test_marks_that_wait_to_be_posted_are_noted(canvas):
    canvas.settings["post_manually"] = True
    (student,) = handed_in(canvas, "a")
    assert "from 1 student until you choose Post grades" in send(canvas, new(student, 80))[1]
    assert not student.is_posted


def team(canvas, name, *logins):
    members = list(map(canvas.enrol, logins))
    canvas.form_group(name, *members)
    canvas.hand_in(members[-1], f"# {name}")
    return members


def test_a_group_is_a_team_while_it_and_nobody_else_holds_its_hand_in(canvas):
    team(canvas, "Twin", "a", "b"), team(canvas, "Twin", "c", "d")
    _, mover = team(canvas, "Left", "e", "f")
    canvas.form_group("Joined", mover, canvas.enrol("g"))
    canvas.form_group("Idle", canvas.enrol("h"))
    handed_in(canvas, "alone")
    lms = opened(canvas)
    teams = [each.team for each in lms.people()]
    assert teams[0] == teams[1] != teams[2] == teams[3]
    assert teams[4:] == ["", "", "", "Idle", ""]
    assert [each.login for each in lms.people() if each.remarks] == ["e", "f", "g"]
    logins = {each.number: each.login for each in lms.people()}
    owners = [each.team or logins[each.owner] for each in lms.hand_ins().arrivals]
    assert owners == [teams[0], teams[2], "e", "f", "alone"]


def test_a_groups_one_mark_is_entered_once_and_each_member_gets_their_own_page(canvas):
    left, excused, first, second = team(canvas, "Team", "left", "excused", "first", "second")
    left.state, excused.excused = "inactive", True
    assert len(send(canvas, new(second, 80), new(first, 80))[0]) == 2
    assert canvas.tally()["PUT mark /submissions/N"] == 1
    assert list(canvas.scores().values()) == [80, None, 80, 80]
    assert list(map(canvas.pages, canvas.students.values())) == [[], [], [b"first"], [b"second"]]


@pytest.mark.parametrize("partners", ["another", "none", "kept", "kept and inactive", "unseen"])
def test_a_mark_that_would_reach_a_teammate_is_held(canvas, partners):
    first, second = team(canvas, "Team", "first", "second")
    marks = [new(first, 80), *[new(second, 70)] * (partners == "another")]
    if "kept" in partners:
        second.score, second.grader, second.is_posted = 55, 2, True
    if partners in ("kept and inactive", "unseen"):
        second.state = "inactive" if "kept" in partners else "completed"
    sent, notes = send(canvas, *marks)
    assert (sent, canvas.writes()) == ([], []) and "each student individually" in notes
    before = second.score
    canvas.settings["grade_group_students_individually"] = True
    assert send(canvas, *marks)[0] == marks
    assert (first.score, second.score) == (80, 70 if partners == "another" else before)


def test_the_rate_limit_is_waited_out_for_a_while(canvas):
    (student,) = handed_in(canvas, "a")
    turns = iter([THROTTLED, THROTTLED, None, (429, {"Retry-After": 0}, b""), None] * 99)
    canvas.before = lambda request: not request.is_to_storage and next(turns)
    assert opened(canvas).hand_ins().arrivals[0].read()[0] == {"answers.py": b"# a"}
    assert send(canvas, new(student, 80))[0] and canvas.pages(student) == [b"a"]
    canvas.before = lambda request: THROTTLED
    with pytest.raises(UserError, match="no more requests for now"):
        opened(canvas)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {"WWW-Authenticate": "Bearer"}, {"errors": TOKEN}), "may have expired"),
        ((401, {}, {"errors": TOKEN}), "may edit grades"),
        ((403, {}, TOKEN), "may edit grades"),
        ((400, {}, TOKEN), "refuses to list"),
        ((404, {}, TOKEN), "still there"),
        ((502, {}, TOKEN), "try again later"),
        ((200, {}, f"<html>{TOKEN}\n</html>".encode()), "makes no sense"),
        ((200, {"Link": f'</elsewhere/{TOKEN}>; rel="next"'}, []), "makes no sense"),
    ],
)
def test_a_failure_is_one_line_and_neither_it_nor_the_log_has_the_token(
    canvas, caplog, answer, cause
):
    caplog.set_level(logging.DEBUG)
    canvas.before = lambda request: answer
    with pytest.raises(UserError, match=cause) as raised:
        site(canvas).courses()
    assert "\n" not in str(raised.value) and len(canvas.log) == 1
    assert TOKEN[-4:] not in caplog.text + "".join(traceback.format_exception(raised.value))


def test_reading_a_class_of_250_takes_a_dozen_requests(canvas):
    handed_in(canvas, *map(str, range(250)))
    lms = opened(canvas)
    assert len(lms.hand_ins().arrivals) == len(lms.marks().held) == 250
    assert list(lms.send_marks([])) == [] and len(canvas.log) == 12
